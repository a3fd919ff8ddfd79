//! The paths in a scene file, which are relative to its folder.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::app::value_parsers::Parsed;

/// The folder of a scene file.
pub struct Folder {
    /// As the file was named.
    named: PathBuf,
    /// Absolute, with links followed.
    real: PathBuf,
    /// Whether only files in it and below may be named.
    confines: bool,
}

impl Folder {
    pub fn of(file: &Path, confines: bool) -> std::io::Result<Self> {
        let named = file.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { real: named.join(".").canonicalize()?, named, confines })
    }

    /// The file that `written` names, with either kind of slashes. It exists.
    pub fn resolve(&self, written: &str) -> Parsed<PathBuf> {
        if written.is_empty() {
            return Err("expected the path of a file".into());
        }
        let path = self.named.join(written.replace('\\', "/"));
        // The nearest that exists, so that the answer says nothing of what there is outside.
        let real = path.ancestors().find_map(|own| own.canonicalize().ok());
        if self.confines && real.is_some_and(|real| !real.starts_with(&self.real)) {
            return Err(format!("{written:?} is outside the scene file's folder"));
        }
        path.metadata().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(path)
    }

    /// What names `file` from here, with forward slashes. On another drive, that is its whole path.
    pub fn relative(&self, file: &Path) -> Parsed<String> {
        // The file's own name stays even if it is a link, since clips are named after it.
        let real = match file.file_name() {
            Some(name) => Self::of(file, false).map(|folder| folder.real.join(name)),
            None => file.canonicalize(),
        };
        let real = real.map_err(|error| format!("cannot find {}: {error}", file.display()))?;
        let shared = real.components().zip(self.real.components()).take_while(|(a, b)| a == b).count();
        let up = self.real.components().skip(shared).map(|_| Component::ParentDir);
        let relative: PathBuf = if shared == 0 { real } else { up.chain(real.components().skip(shared)).collect() };
        let text = relative.to_str().ok_or_else(|| format!("the name of {} is not Unicode", file.display()))?;
        Ok(if text.is_empty() { ".".into() } else { without_verbatim_prefix(text).replace(MAIN_SEPARATOR, "/") })
    }
}

/// Windows gives a canonical path the prefix `\\?\`, which allows no forward slashes and which nobody would write.
fn without_verbatim_prefix(path: &str) -> String {
    match path.strip_prefix(r"\\?\UNC\") {
        Some(on_server) => format!(r"\\{on_server}"),
        None => path.strip_prefix(r"\\?\").unwrap_or(path).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_on_another_drive_or_on_a_server_is_written_plainly() {
        assert_eq!(without_verbatim_prefix(r"\\?\D:\rigs\a.glb"), r"D:\rigs\a.glb");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\server\rigs\a.glb"), r"\\server\rigs\a.glb");
        assert_eq!(without_verbatim_prefix("../a.glb"), "../a.glb");
    }
}
