//! Carries out the commands of the Retargeting tab.

use super::Viewer;
use crate::app::viewer::dialog::Dialog;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::retargeting::{RetargetCommand, Subject};

impl Viewer {
    /// The file whose skeleton is to be painted beside the character.
    pub fn shown_source(&self) -> Option<Subject<'_>> {
        let subject = self.retargeting.subject(self.selected(), &self.documents[self.selection.actor])?;
        (self.retargeting.shows_source_skeleton && subject.origin.is_some()).then_some(subject)
    }

    pub(super) fn retarget(&mut self, command: RetargetCommand) -> Result<(), Refusal> {
        let (selected, document) = (self.selection.resolve(&self.stage.scene), &self.documents[self.selection.actor]);
        let pairs = self.retargeting.pairs(selected, document).ok_or(Refusal::BUSY);
        match command {
            RetargetCommand::ToggleSourceSkeleton => self.retargeting.shows_source_skeleton ^= true,
            RetargetCommand::GiveUp => {
                self.retargeting.set_unpaired(None);
                self.notices.dismiss();
            }
            RetargetCommand::SetPair(pair, joint) => {
                let correction = self.retargeting.correction((pair, joint), selected, document, self.files.importer());
                self.files.start_correction(self.selection.actor, correction.ok_or(Refusal::BUSY)?)?;
            }
            RetargetCommand::ShowSaveDialog => {
                let source = pairs?.source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let path = document.path.with_file_name(format!("{}-{source}.toml", document.file_stem()));
                self.files.dialog = Some(Dialog::SaveMap { path: path.to_string_lossy().into() });
            }
            RetargetCommand::SaveMap { path, overwrite } => {
                self.files.save_map(pairs?, document.model().clone(), path, overwrite)?;
            }
        }
        Ok(())
    }
}
