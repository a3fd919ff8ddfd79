//! Names the files of a PNG sequence, from a pattern such as `frame_%04d.png`.

use std::path::{Path, PathBuf};

use crate::paths::extension;

/// The name of a PNG with `%d` or `%04d` in it.
pub(super) struct NamePattern {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl NamePattern {
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str().filter(|_| extension(path) == "png")?;
        name.match_indices('%').find_map(|(start, _)| {
            let (digits, after) = name[start + 1..].split_once('d')?;
            // A width without the zero is not taken, since `%20d` is how URLs write a space and a d.
            let digits: u8 = if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse().ok()? };
            Some(Self {
                pattern: path.into(),
                before: name[..start].into(),
                digits: digits.into(),
                after: after.into(),
            })
        })
    }

    pub fn path(&self, number: u64) -> PathBuf {
        let Self { pattern, before, digits, after } = self;
        pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}
