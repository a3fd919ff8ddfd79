//! Adds the clips of other files to a copy of an open model.

use std::path::PathBuf;
use std::sync::Arc;

use super::clip_origins::retarget_options;
use crate::app::error::Result;
use crate::import::{Cause, ClipFile, ImportError, Importer};
use crate::model::Model;
use crate::motion::JointMap;

pub struct ImportedClips {
    pub model: Model,
    /// The same with its springs simulated, if the job has done that.
    pub played: Option<Arc<Model>>,
    /// Those that added their clips.
    pub files: Vec<ClipFile>,
    /// The user's own, if that was used.
    pub joint_map: Option<JointMap>,
    /// Of the other files.
    pub failures: Vec<ImportError>,
}

impl ImportedClips {
    pub fn new(model: &Model, paths: Vec<PathBuf>, importer: &Importer, joint_map: Option<JointMap>) -> Result<Self> {
        let importer = importer.clone().with_retarget_options(retarget_options(importer, joint_map.as_ref())?);
        let (mut latest, mut files, mut failures) = (None, Vec::new(), Vec::new());
        for path in paths {
            let before = latest.as_ref().unwrap_or(model);
            match importer.add_clips(before, &path) {
                Ok(after) => {
                    files.push(ClipFile { path, clips: before.clips().len()..after.clips().len() });
                    latest = Some(after);
                }
                Err(error) => failures.push(error),
            }
        }
        Ok(Self { model: latest.unwrap_or_else(|| model.clone()), played: None, files, joint_map, failures })
    }

    /// The files that a reload can add again by itself.
    pub fn reloadable_files(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().filter(|_| self.joint_map.is_none()).map(|file| file.path.clone())
    }
}

/// Whether the file was read, and only a joint map is lacking.
pub fn lacks_joint_map(error: &ImportError) -> bool {
    matches!(error.cause, Cause::NoMatchingJoints { .. } | Cause::Retarget(_))
}
