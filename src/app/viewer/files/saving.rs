//! Decides whether a model can be saved at once, or what the user must be asked first.

use std::path::PathBuf;

use super::jobs::SavedFile;
use crate::app::paths;
use crate::app::viewer::dialog::{CloseReason, Conflict, Dialog, PendingSave};
use crate::app::viewer::documents::{Document, Documents};
use crate::export::Glb;

pub enum SaveStep {
    Ask(Dialog),
    Write(PendingSave),
}

/// A wish to save one of the open models.
pub struct SaveRequest<'a> {
    pub documents: &'a Documents,
    pub actor: usize,
    /// The save before, whose warnings need not be asked about again for the same file.
    pub last_save: Option<&'a SavedFile>,
    pub then_close: Option<CloseReason>,
}

impl SaveRequest<'_> {
    /// To where it was last saved; the first time, asks where.
    pub fn save(self) -> SaveStep {
        match self.document().saved_to.clone() {
            Some(path) => self.write_unless_in_conflict(path),
            None => self.ask_where(),
        }
    }

    pub fn ask_where(self) -> SaveStep {
        let document = self.document();
        let name = format!("{}-edited.{}", document.file_stem(), Glb::extension_for(document.model()));
        let path = document.saved_to.clone().unwrap_or_else(|| document.path.with_file_name(name));
        SaveStep::Ask(Dialog::SaveAs {
            path: path.to_string_lossy().into(),
            problem: None,
            then_close: self.then_close,
        })
    }

    /// Asks for another name if this one has another format's extension. A VRM is a GLB.
    pub fn save_as(self, mut path: PathBuf) -> SaveStep {
        let own_extension = Glb::extension_for(self.document().model());
        if path.extension().is_none() {
            path.set_extension(own_extension);
        }
        if paths::has_extension(&path, "glb") || paths::has_extension(&path, own_extension) {
            return self.write_unless_in_conflict(path);
        }
        let extension = path.extension().unwrap_or_default().display();
        let problem = Some(format!("The model is saved as GLB, so its name cannot end in .{extension}."));
        let path = path.with_extension(own_extension).to_string_lossy().into();
        SaveStep::Ask(Dialog::SaveAs { path, problem, then_close: self.then_close })
    }

    pub fn overwrite(self, path: PathBuf) -> SaveStep {
        let is_again = self.document().saved_to.as_ref() == Some(&path);
        let last_save = self.last_save.filter(|last| is_again && last.path == path);
        let warnings = last_save.map(|last| last.warnings.clone()).unwrap_or_default();
        SaveStep::Write(PendingSave { actor: self.actor, path, warnings, then_close: self.then_close })
    }

    fn write_unless_in_conflict(self, path: PathBuf) -> SaveStep {
        let conflict = if self.document().is_changed_on_disk(&path) {
            Conflict::ChangedOnDisk
        } else if !path.exists() || self.document().saved_to.as_ref() == Some(&path) {
            return self.overwrite(path);
        } else if paths::is_among(&path, &self.documents.source_files()) {
            Conflict::IsSource
        } else {
            Conflict::Exists
        };
        SaveStep::Ask(Dialog::ConfirmOverwrite { path, conflict, then_close: self.then_close })
    }

    fn document(&self) -> &Document {
        &self.documents[self.actor]
    }
}
