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

impl<'a> FromIterator<&'a Self> for OutsideFiles {
    fn from_iter<I: IntoIterator<Item = &'a Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.data.extend(part.data.iter().cloned());
            all.images.extend(part.images.iter().cloned());
        }
        all
    }
}

impl Model {
    /// The files outside the model's folder that went into it, as absolute paths with links followed.
    ///
    /// An export hands on what they hold. The files that its added clips and its props came from count with their own folders.
    pub fn outside_files(&self) -> impl Iterator<Item = &Path> {
        let paths = self.all_outside().flat_map(|outside| outside.data.union(&outside.images));
        paths.map(PathBuf::as_path).collect::<BTreeSet<_>>().into_iter()
    }

    /// Those of the model itself, and of each of its props.
    pub(crate) fn all_outside(&self) -> impl Iterator<Item = &OutsideFiles> {
        let of_props = self.attachments.iter().map(|attachment| &attachment.prop.contents.outside);
        std::iter::once(&self.outside).chain(of_props)
    }
}
