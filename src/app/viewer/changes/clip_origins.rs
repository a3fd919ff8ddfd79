//! Remembers which of a model's clips came from other files, so that they can be retargeted again.

use std::path::PathBuf;
use std::sync::Arc;

use super::change::Change;
use crate::app::error::Result;
use crate::import::{ClipFile, Importer};
use crate::motion::{ClipEdit, JointMap, RetargetOptions};

/// A file of clips, and how its joints are paired with the character's.
#[derive(Clone, PartialEq)]
pub struct ClipSource {
    pub path: PathBuf,
    /// None until the user corrects the map that the command line gives.
    pub joint_map: Option<JointMap>,
}

#[derive(Clone, PartialEq)]
pub struct ClipOrigin {
    pub source: Arc<ClipSource>,
    /// Its index in that file.
    pub clip: usize,
    /// Whether its keys have been edited since it was retargeted.
    pub is_edited: bool,
}

/// An entry for each clip of a model.
#[derive(Clone, PartialEq)]
pub struct ClipOrigins(pub Vec<Option<ClipOrigin>>);

impl ClipOrigins {
    pub fn new(clip_count: usize, files: &[ClipFile]) -> Self {
        let mut origins = Self(vec![None; clip_count]);
        origins.add(files, None);
        origins
    }

    pub fn get(&self, clip: usize) -> Option<&ClipOrigin> {
        self.0.get(clip)?.as_ref()
    }

    /// As they are once `change` has been made.
    pub fn after(&self, change: &Change) -> Self {
        let mut origins = self.clone();
        match change {
            Change::Clips(edits) => edits.iter().for_each(|edit| origins.follow(edit)),
            Change::Prop(_) => {}
            Change::Import { files, joint_map, model, shared_clips } => {
                origins.0.resize(shared_clips + model.clips().len(), None);
                origins.add(files, joint_map.as_ref());
            }
        }
        origins
    }

    pub fn mark_edited(&mut self, clip: usize) {
        self.0[clip].iter_mut().for_each(|origin| origin.is_edited = true);
    }

    fn follow(&mut self, edit: &ClipEdit) {
        match *edit {
            ClipEdit::Insert(index, _) => self.0.insert(index, None),
            ClipEdit::Duplicate(index, _) => self.0.push(self.0[index].clone()),
            ClipEdit::Remove(index) => drop(self.0.remove(index)),
            ClipEdit::Keys(index, _) | ClipEdit::Replace(index, _) => self.mark_edited(index),
            ClipEdit::Rename(..) | ClipEdit::SetDuration(..) => {}
        }
    }

    fn add(&mut self, files: &[ClipFile], joint_map: Option<&JointMap>) {
        for file in files {
            let source = Arc::new(ClipSource { path: file.path.clone(), joint_map: joint_map.cloned() });
            for (clip, origin) in self.0.get_mut(file.clips.clone()).into_iter().flatten().enumerate() {
                *origin = Some(ClipOrigin { source: source.clone(), clip, is_edited: false });
            }
        }
    }
}

/// Those of the command line, with `joint_map` in place of its own if there is one.
pub fn retarget_options(importer: &Importer, joint_map: Option<&JointMap>) -> Result<RetargetOptions> {
    let mut options = importer.retarget_options()?;
    if let Some(joint_map) = joint_map {
        options.joint_map = joint_map.clone();
    }
    Ok(options)
}
