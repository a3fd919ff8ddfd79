//! The undo history of one model. A step holds only what its edit took away.

use std::collections::VecDeque;

use super::change::Change;
use super::clip_origins::ClipOrigins;
use crate::animation::{Mix, Player};

const MAX_STEPS: usize = 200;
const MIN_STEPS: usize = 3;
/// About a gigabyte, which only removed or replaced clips can reach.
const MAX_KEYS: usize = 50_000_000;

/// The way from one version of a model to the next, or to the one before.
pub struct Step {
    pub change: Change,
    /// Of the clips of the version that it leads to.
    pub origins: ClipOrigins,
    /// The layers that are shown in that version.
    pub mix: Mix,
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
