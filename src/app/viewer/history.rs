//! The undo history of one model. A step holds only what its edit took away.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::animation::Player;
use crate::model::Model;
use crate::motion::ClipEdit;
use crate::motion::clip_edit::key_count;

const MAX_STEPS: usize = 200;
const MIN_STEPS: usize = 3;
/// About a gigabyte, which only removed or replaced clips can reach.
const MAX_KEYS: usize = 50_000_000;

pub enum Change {
    /// Each names its clip by the index that it has before the first of them.
    Clips(Vec<ClipEdit>),
    /// Adds the clips of files, or takes them out again. They may bring nodes and findings along.
    Import {
        files: Vec<PathBuf>,
        /// Without its first `shared_clips` clips, which are those of the model that it replaces.
        model: Box<Model>,
        shared_clips: usize,
    },
}

impl Change {
    /// The change from `old` to `new`, which has gained the clips of `files`.
    pub fn import(files: Vec<PathBuf>, old: &Model, mut new: Model) -> Self {
        let shared_clips = if new.clips().starts_with(old.clips()) { old.clips().len() } else { 0 };
        new.clips_mut().drain(..shared_clips);
        Self::Import { files, model: Box::new(new), shared_clips }
    }

    /// Returns the change that undoes it.
    pub fn apply(self, current: &mut Model) -> Self {
        match self {
            Self::Clips(edits) => {
                let mut inverses: Vec<_> = edits.into_iter().map(|edit| edit.apply_to(current)).collect();
                inverses.reverse();
                Self::Clips(inverses)
            }
            Self::Import { files, mut model, shared_clips } => {
                model.clips_mut().splice(..0, current.clips_mut().drain(..shared_clips));
                std::mem::swap(current, &mut model);
                Self::Import { files, model, shared_clips }
            }
        }
    }

    fn key_count(&self) -> usize {
        match self {
            Self::Clips(edits) => edits.iter().map(ClipEdit::key_count).sum(),
            Self::Import { model, .. } => model.clips().iter().map(key_count).sum(),
        }
    }
}

/// The way from one version of a model to the next, or to the one before.
pub struct Step {
    pub change: Change,
    /// The number of the version that it leads to.
    pub revision: u64,
    /// The clip and time at which the edit was made.
    pub player: Player,
}

#[derive(Default)]
pub struct History {
    /// The oldest first.
    pub undo: VecDeque<Step>,
    pub redo: Vec<Step>,
}

impl History {
    /// Adds the step that undoes a new edit, and forgets the oldest beyond the limits.
    pub fn push(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push_back(step);
        while self.undo.len() > MAX_STEPS || (self.undo.len() > MIN_STEPS && self.key_count() > MAX_KEYS) {
            self.undo.pop_front();
        }
    }

    pub fn key_count(&self) -> usize {
        self.undo.iter().chain(&self.redo).map(|step| step.change.key_count()).sum()
    }
}
