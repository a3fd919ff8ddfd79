//! The reader of BVH motion capture.

mod hierarchy;
mod motion;
mod tracks;
mod words;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::{ReadError, Reader, Source};
use crate::model::limits;
use crate::model::raw::RawModel;
use words::Words;

pub(super) struct Bvh;

impl Bvh {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.trim_ascii_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case(b"HIERARCHY"))
    }

    /// Reads a file a line at a time, since a long capture's text is larger than its keys.
    ///
    /// None unless it is a readable file that begins with the signature. Any other goes through a [`Source`].
    pub fn stream(path: &Path) -> Option<Result<RawModel, ReadError>> {
        path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= limits::FILE_BYTES)?;
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).ok()?);
        let start = file.fill_buf().ok()?;
        let bom_length = if start.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        if !Self::has_signature(&start[bom_length..]) {
            return None;
        }
        file.consume(bom_length);
        Some(read(&mut file))
    }
}

impl Reader for Bvh {
    fn extensions(&self) -> &[&str] {
        &["bvh"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        read(&mut source.text_bytes())
    }
}

fn read(input: &mut dyn BufRead) -> Result<RawModel, ReadError> {
    let mut words = Words::new(input);
    let (nodes, joints) = hierarchy::read(&mut words)?;
    let mut raw = RawModel { nodes, ..RawModel::default() };
    let clip = motion::read(&mut words, joints, &mut raw.findings)?;
    raw.clips.extend(clip);
    Ok(raw)
}
