//! Compares paths as the file system does.

use std::path::{Path, PathBuf};

/// Whether both exist and are one file, under whatever names.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Whether `file` exists and is one of `files`, under whatever name.
pub fn is_among(file: &Path, files: &[PathBuf]) -> bool {
    file.exists() && files.iter().any(|other| is_same_file(file, other))
}

/// In either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
