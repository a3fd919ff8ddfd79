//! One model's files, and the history of its edits.

use std::path::PathBuf;
use std::sync::Arc;

use crate::animation::Player;
use crate::app::role::Role;
use crate::import::printable;
use crate::model::Model;
use crate::skinning::Deformer;

/// Each step keeps a copy of the model's clips, though not of its meshes.
const MOST_STEPS: usize = 200;
/// A model with many keys gets fewer steps, so that its history stays near a gigabyte.
const MOST_KEYS: usize = 50_000_000;

/// A state of the model, and where in which clip the user was when leaving it.
#[derive(Clone)]
pub struct Step {
    pub deformer: Deformer,
    pub player: Player,
}

pub struct Document {
    pub path: PathBuf,
    /// All that was read for it.
    pub files: Vec<PathBuf>,
    /// Where the user has saved it, and need not be asked again.
    pub saved_to: Option<PathBuf>,
    current: Arc<Model>,
    /// The state that is on disk.
    saved: Arc<Model>,
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl Document {
    pub fn new(Role { path, files, deformer }: Role) -> Self {
        let model = deformer.model().clone();
        Self { path, files, saved_to: None, current: model.clone(), saved: model, undo: Vec::new(), redo: Vec::new() }
    }

    pub fn name(&self) -> String {
        printable(&self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy())
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !Arc::ptr_eq(&self.current, &self.saved)
    }

    pub fn mark_saved(&mut self, model: Arc<Model>) {
        self.saved = model;
    }

    /// Notes an edit. With no step `before` it, it is more of the last one, as during a drag.
    pub fn record(&mut self, before: Option<Step>, after: Arc<Model>) {
        self.undo.extend(before);
        let tracks = after.clips().iter().flat_map(|clip| &clip.nodes);
        let keys: usize = tracks.map(|own| own.translation.len() + own.rotation.len() + own.scale.len()).sum();
        self.undo.drain(..self.undo.len().saturating_sub((MOST_KEYS / keys.max(1)).clamp(3, MOST_STEPS)));
        self.redo.clear();
        self.current = after;
    }

    pub fn can_travel(&self, back: bool) -> bool {
        !if back { &self.undo } else { &self.redo }.is_empty()
    }

    /// Undoes or redoes: leaves the state `now`, and gives the one to go to.
    pub fn travel(&mut self, back: bool, now: Deformer) -> Option<Step> {
        let (from, to) = if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        let step = from.pop()?;
        to.push(Step { deformer: now, player: step.player });
        self.current = step.deformer.model().clone();
        Some(step)
    }
}
