//! The files that a model named outside its own folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Model;

/// Absolute paths, with links followed.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutsideFiles {
    /// Those that hold geometry, materials or clips.
    pub data: BTreeSet<PathBuf>,
    pub images: BTreeSet<PathBuf>,
}

impl Model {
    /// The files outside the model's folder that went into it, as absolute paths with links followed.
    ///
    /// An export hands on what they hold. The files that its added clips came from count with their own folders.
    pub fn outside_files(&self) -> impl Iterator<Item = &Path> {
        self.outside.data.union(&self.outside.images).map(PathBuf::as_path)
    }
}
