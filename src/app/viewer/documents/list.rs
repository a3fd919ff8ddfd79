//! The open models, as one document for each actor.

use std::ops::{Index, IndexMut};
use std::path::PathBuf;

use super::document::Document;
use crate::app::loading::LoadedModel;
use crate::app::viewer::recovery::{RecoveryFolder, RecoveryLog};
use crate::app::{output_path, terminal};
use crate::export::Glb;

/// One document for each actor of the scene, with the same index.
pub struct Documents(Vec<Document>);

impl Documents {
    pub fn new(models: Vec<LoadedModel>, recovery_folder: &RecoveryFolder) -> Self {
        Self(models.into_iter().map(|model| Document::new(model, recovery_folder)).collect())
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

    /// For when the user has given up the unsaved edits.
    pub fn delete_recovery_files(&mut self) {
        self.recovery_logs().for_each(RecoveryLog::clear);
    }

    pub fn take_recovery_error(&mut self) -> Option<std::io::Error> {
        self.recovery_logs().find_map(RecoveryLog::take_error)
    }

    fn recovery_logs(&mut self) -> impl Iterator<Item = &mut RecoveryLog> {
        self.0.iter_mut().filter_map(|document| document.recovery.as_mut())
    }

    /// Writes each model that has unsaved edits to the current folder, for when the window is lost and cannot ask.
    pub fn rescue_unsaved(&self) {
        for document in self.iter().filter(|document| document.has_unsaved_edits()) {
            let stem = format!("{}-rescued", document.file_stem());
            let path = output_path::first_unused(&stem, Glb::extension_for(document.model()));
            match document.rescue(&path) {
                Ok(()) => terminal::note(format_args!("the unsaved edits are in {}", path.display())),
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
