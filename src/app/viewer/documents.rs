//! The open models as documents: their files, their undo history, and whether they are saved.

use std::ops::{Index, IndexMut};
use std::path::PathBuf;
use std::sync::Arc;

use crate::animation::Player;
use crate::app::loading::LoadedModel;
use crate::app::{output_path, terminal};
use crate::export::{self, GlbOptions};
use crate::import::printable;
use crate::model::Model;
use crate::skinning::Deformer;

/// Each step keeps a copy of the model's clips, though not of its meshes.
const MAX_UNDO_STEPS: usize = 200;
const MIN_UNDO_STEPS: usize = 3;
/// A model with many keys gets fewer steps, so that its history stays near a gigabyte.
const MAX_KEYS_IN_HISTORY: usize = 50_000_000;

/// A version of a model, and the clip and time at which it was edited.
#[derive(Clone)]
pub struct Snapshot {
    pub deformer: Deformer,
    pub player: Player,
}

pub struct Document {
    pub path: PathBuf,
    /// Every file that was read for it.
    pub source_files: Vec<PathBuf>,
    /// Where the user has saved it, and need not be asked again.
    pub saved_to: Option<PathBuf>,
    is_demo: bool,
    current: Arc<Model>,
    /// The version that is on disk.
    saved: Arc<Model>,
    undo_stack: Vec<Snapshot>,
    redo_stack: Vec<Snapshot>,
}

impl Document {
    fn new(LoadedModel { path, source_files, deformer, is_demo }: LoadedModel) -> Self {
        Self {
            path,
            source_files,
            saved_to: None,
            is_demo,
            current: deformer.model().clone(),
            saved: deformer.model().clone(),
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
        }
    }

    pub fn name(&self) -> String {
        printable(&self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy())
    }

    pub fn file_stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// With all its edits.
    pub fn model(&self) -> &Arc<Model> {
        &self.current
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !Arc::ptr_eq(&self.current, &self.saved)
    }

    pub fn mark_saved(&mut self, model: Arc<Model>) {
        self.saved = model;
    }

    /// Adds an edit to the history.
    pub fn record(&mut self, before: Snapshot, after: Arc<Model>) {
        let nodes = after.clips().iter().flat_map(|clip| &clip.nodes);
        let keys: usize = nodes.map(|node| node.translation.len() + node.rotation.len() + node.scale.len()).sum();
        let max_steps = (MAX_KEYS_IN_HISTORY / keys.max(1)).clamp(MIN_UNDO_STEPS, MAX_UNDO_STEPS);
        self.undo_stack.push(before);
        let excess = self.undo_stack.len().saturating_sub(max_steps);
        self.undo_stack.drain(..excess);
        self.redo_stack.clear();
        self.current = after;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Keeps `current` for a redo, and returns the version before it.
    pub fn undo(&mut self, current: Deformer) -> Option<Snapshot> {
        let previous = self.undo_stack.pop()?;
        self.redo_stack.push(Snapshot { deformer: current, player: previous.player });
        self.current = previous.deformer.model().clone();
        Some(previous)
    }

    /// Keeps `current` for an undo, and returns the version after it.
    pub fn redo(&mut self, current: Deformer) -> Option<Snapshot> {
        let next = self.redo_stack.pop()?;
        self.undo_stack.push(Snapshot { deformer: current, player: next.player });
        self.current = next.deformer.model().clone();
        Some(next)
    }
}

/// One document for each actor of the scene, with the same index.
pub struct Documents(Vec<Document>);

impl Documents {
    pub fn new(models: Vec<LoadedModel>) -> Self {
        Self(models.into_iter().map(Document::new).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.iter()
    }

    pub fn first_unsaved(&self) -> Option<usize> {
        self.iter().position(Document::has_unsaved_edits)
    }

    pub fn source_files(&self) -> Vec<PathBuf> {
        self.iter().flat_map(|document| document.source_files.clone()).collect()
    }

    pub fn window_title(&self) -> String {
        let names: Vec<String> = self.iter().map(Document::name).collect();
        let subject = if self.iter().all(|document| document.is_demo) { "demo".into() } else { names.join(", ") };
        let unsaved_mark = if self.first_unsaved().is_some() { "*" } else { "" };
        format!("{unsaved_mark}{subject} - rigview")
    }

    /// Writes each model that has unsaved edits to the current folder, for when the window is lost and cannot ask.
    pub fn rescue_unsaved(&self) {
        for document in self.iter().filter(|document| document.has_unsaved_edits()) {
            let path = output_path::first_unused(&format!("{}-rescued", document.file_stem()), "glb");
            match export::glb(&path, document.model(), GlbOptions::default()) {
                Ok(_) => terminal::note(format_args!("the unsaved edits are in {}", path.display())),
                Err(error) => terminal::warn(error),
            }
        }
    }
}

impl Index<usize> for Documents {
    type Output = Document;

    fn index(&self, actor: usize) -> &Document {
        &self.0[actor]
    }
}

impl IndexMut<usize> for Documents {
    fn index_mut(&mut self, actor: usize) -> &mut Document {
        &mut self.0[actor]
    }
}
