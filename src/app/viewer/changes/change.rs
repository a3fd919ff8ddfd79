//! A change to an open model, which gives the change that undoes it.

use super::prop_edit::PropEdit;
use crate::animation::Clip;
use crate::import::ClipFile;
use crate::model::Model;
use crate::motion::{ClipEdit, JointMap};

pub enum Change {
    /// Each names its clip by the index that it has before the first of them.
    Clips(Vec<ClipEdit>),
    Prop(PropEdit),
    /// Adds the clips of files, or takes them out again. They may bring nodes and findings along.
    Import {
        files: Vec<ClipFile>,
        joint_map: Option<JointMap>,
        /// Without its first `shared_clips` clips, which are those of the model that it replaces.
        model: Box<Model>,
        shared_clips: usize,
    },
}

impl Change {
    /// The change from `old` to `new`, which has gained the clips of `files`.
    pub fn import(files: Vec<ClipFile>, joint_map: Option<JointMap>, old: &Model, mut new: Model) -> Self {
        let shared_clips = if new.clips().starts_with(old.clips()) { old.clips().len() } else { 0 };
        new.clips_mut().drain(..shared_clips);
        Self::Import { files, joint_map, model: Box::new(new), shared_clips }
    }

    /// Returns the change that undoes it.
    pub fn apply(self, current: &mut Model) -> Self {
        match self {
            Self::Clips(edits) => {
                let mut inverses: Vec<_> = edits.into_iter().map(|edit| edit.apply_to(current)).collect();
                inverses.reverse();
                Self::Clips(inverses)
            }
            Self::Prop(edit) => Self::Prop(edit.apply(current)),
            Self::Import { files, joint_map, mut model, shared_clips } => {
                model.clips_mut().splice(..0, current.clips_mut().drain(..shared_clips));
                std::mem::swap(current, &mut model);
                Self::Import { files, joint_map, model, shared_clips }
            }
        }
    }

    pub fn key_count(&self) -> usize {
        match self {
            Self::Clips(edits) => edits.iter().map(ClipEdit::key_count).sum(),
            Self::Prop(_) => 0,
            Self::Import { model, .. } => model.clips().iter().map(Clip::key_count).sum(),
        }
    }
}
