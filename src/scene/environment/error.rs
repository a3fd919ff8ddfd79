//! The errors of making an environment.

use std::path::PathBuf;

/// Why there is no environment.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EnvironmentError {
    /// The file is missing, damaged, too large or of another format.
    #[error("cannot read the environment {}: {cause}", .path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The pixels do not fill the picture, or it is empty.
    #[error("an environment of {width}x{height} cannot be made of {pixels} pixels")]
    #[non_exhaustive]
    WrongSize {
        /// As given.
        width: u32,
        /// As given.
        height: u32,
        /// How many there were.
        pixels: usize,
    },
}
