//! Saving, which replaces no file unasked.

use std::path::{Path, PathBuf};

use super::Viewer;
use super::files::{Departure, Dialog, Outcome};
use crate::app::commands::is_among;
use crate::app::terminal;
use crate::export::{self, GlbOptions};

const SAVING: &str = "saving";

impl Viewer {
    /// Saves where the model was last saved, or with `ask`, or the first time, asks where.
    pub(super) fn save(&mut self, ask: bool, then: Option<Departure>) {
        let document = &self.documents[self.focus.actor];
        let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
        match document.saved_to.clone() {
            Some(path) if !ask => self.write(path, then),
            path => {
                let path = path.unwrap_or_else(|| document.path.with_file_name(format!("{stem}-edited.glb")));
                self.dialog = Some(Dialog::Save { path: path.to_string_lossy().into(), then });
            }
        }
    }

    /// Asks before it replaces a file that this model was not saved to before.
    pub(super) fn save_to(&mut self, path: &Path, then: Option<Departure>) {
        let path = if path.extension().is_none() { path.with_extension("glb") } else { path.into() };
        if path.exists() && self.documents[self.focus.actor].saved_to.as_ref() != Some(&path) {
            let is_source = self.documents.iter().any(|document| is_among(&path, &document.files));
            self.dialog = Some(Dialog::Overwrite { path, is_source, then });
        } else {
            self.write(path, then);
        }
    }

    pub(super) fn write(&mut self, path: PathBuf, then: Option<Departure>) {
        let (actor, model) = (self.focus.actor, self.actor().deformer().model().clone());
        self.start(SAVING, move |_| {
            let warnings = export::glb(&path, &model, GlbOptions::default())?.warnings;
            Ok(Outcome::Saved { actor, path, model, warnings, then })
        });
    }

    pub(super) fn is_saving(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.progress().doing == SAVING)
    }

    /// Writes each model that has unsaved edits to the current folder, when the window is lost and cannot ask.
    pub(super) fn rescue_edits(&self) {
        for (document, actor) in
            self.documents.iter().zip(&self.show.scene.actors).filter(|(document, _)| document.has_unsaved_edits())
        {
            let path =
                free_name(&format!("{}-rescued", document.path.file_stem().unwrap_or_default().display()), "glb");
            match export::glb(&path, actor.deformer().model(), GlbOptions::default()) {
                Ok(_) => terminal::note(format_args!("the unsaved edits are in {}", path.display())),
                Err(error) => terminal::warn(error),
            }
        }
    }
}

/// The first of `STEM-0001.EXTENSION` and so on that the current folder lacks.
pub fn free_name(stem: &str, extension: &str) -> PathBuf {
    let mut names = (1..).map(|number: u64| PathBuf::from(format!("{stem}-{number:04}.{extension}")));
    let name = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::path::absolute(&name).unwrap_or(name)
}
