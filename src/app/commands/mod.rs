//! The commands that need no display, one to a file.

pub mod check;
pub mod export;
pub mod info;
pub mod pose;
pub mod render;

use std::path::{Path, PathBuf};

use super::Result;

/// Whether `output` is one of `sources`, under whatever name.
pub fn is_among(output: &Path, sources: &[PathBuf]) -> bool {
    output
        .canonicalize()
        .is_ok_and(|output| sources.iter().any(|source| source.canonicalize().is_ok_and(|source| source == output)))
}

/// A name without an extension may be a pipe or a device, and passes.
pub fn require_extension(output: &Path, extension: &str) -> Result<()> {
    if output.extension().is_some_and(|own| !own.eq_ignore_ascii_case(extension)) {
        return Err(format!("cannot write {}: this command writes .{extension} files", output.display()).into());
    }
    Ok(())
}

pub fn spare_sources(output: &Path, sources: &[PathBuf]) -> Result<()> {
    if is_among(output, sources) {
        return Err(format!(
            "cannot write {}: it is one of the files being read; choose another name",
            output.display()
        )
        .into());
    }
    Ok(())
}
