//! A loaded model, the files that went into it, and the clips that other files add to it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::error::ImportError;
use crate::model::Model;
use crate::motion::{self, RetargetOptions};

/// One model of [`Importer::load_all`](super::Importer::load_all).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The file or rig folder, as it was named.
    pub path: PathBuf,
    /// The model, with the clips that other files added.
    pub model: Model,
    /// Every file that went into it: buffers, textures and clips too.
    pub files: Vec<PathBuf>,
    /// The other files that added clips to it, in order.
    pub clip_files: Vec<ClipFile>,
}

/// A file that added its clips to a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFile {
    /// The file, as it was named.
    pub path: PathBuf,
    /// The indices that its clips have in the model, in the file's order.
    pub clips: Range<usize>,
}

impl Loaded {
    pub(super) fn new(path: &Path, model: Model, files: Vec<PathBuf>) -> Self {
        Self { path: path.into(), model, files, clip_files: Vec::new() }
    }

    /// Two bare skeletons with no name in common are two things to look at, and neither is a character.
    pub(super) fn is_character_for(&self, source: &Self) -> bool {
        let mut tracks = source.model.clips().iter().flat_map(|clip| &clip.nodes);
        let is_shared = |node| motion::first_joint(&self.model, source.model.skeleton().name(node)).is_some();
        !self.model.meshes().is_empty() || tracks.any(|tracks| is_shared(tracks.node))
    }

    pub(super) fn add_clips_to(&self, model: &mut Model, options: &RetargetOptions) -> Result<(), ImportError> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        motion::add_clips(model, &self.model, &stem, options)
            .map_err(|error| ImportError::of_clips(&self.path, error))?;
        model.outside.data.extend(self.model.outside.data.iter().cloned());
        Ok(())
    }

    pub(super) fn add_clips_of(&mut self, source: &Self, options: &RetargetOptions) -> Result<(), ImportError> {
        let first = self.model.clips().len();
        source.add_clips_to(&mut self.model, options)?;
        self.clip_files.push(ClipFile { path: source.path.clone(), clips: first..self.model.clips().len() });
        self.files.extend_from_slice(&source.files);
        Ok(())
    }
}
