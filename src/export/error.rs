//! The errors of writing a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::message::describe_io;

/// A file that could not be written. It prints as one line, `cannot write PATH: cause`.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
#[non_exhaustive]
pub struct ExportError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong in an export.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system refused.
    #[error("{}", describe_io(.0))]
    Io(#[from] io::Error),
    /// The format cannot hold what it was given.
    #[error("{0}")]
    Unfit(String),
    /// One triangle alone needs more joints than a skin may have.
    #[error(
        "a triangle of mesh {mesh:?} needs {needed} joints, and the limit is {limit} (raise it, or keep fewer influences)"
    )]
    JointBudget {
        /// The mesh's name.
        mesh: String,
        /// The least limit that would do for that mesh.
        needed: usize,
        /// The limit that was asked for.
        limit: usize,
    },
    /// MP4 needs a program that is not installed.
    #[error("MP4 needs ffmpeg, which is not on the PATH (install it, or write a .gif or name_%04d.png)")]
    FfmpegMissing,
    /// ffmpeg ran, and said this.
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> ExportError {
        ExportError { path: path.into(), cause: self }
    }
}
