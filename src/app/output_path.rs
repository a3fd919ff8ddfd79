//! Checks on the path of an output file, made before anything is written.

use std::path::{Path, PathBuf};

use super::error::Result;
use super::paths;

pub fn require_not_source(output: &Path, sources: &[PathBuf]) -> Result<()> {
    if paths::is_among(output, sources) {
        let output = output.display();
        return Err(format!("cannot write {output}: it is one of the files being read; choose another name").into());
    }
    Ok(())
}

/// A name without an extension may be a pipe or a device, and passes.
pub fn require_extension(output: &Path, extension: &str) -> Result<()> {
    if output.extension().is_some() && !paths::has_extension(output, extension) {
        return Err(format!("cannot write {}: this command writes .{extension} files", output.display()).into());
    }
    Ok(())
}

/// The first of `STEM-0001.EXTENSION`, `STEM-0002.EXTENSION` and so on that the current folder lacks.
pub fn first_unused(stem: &str, extension: &str) -> PathBuf {
    let mut names = (1..).map(|number: u64| PathBuf::from(format!("{stem}-{number:04}.{extension}")));
    let name = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::path::absolute(&name).unwrap_or(name)
}
