//! Adds, duplicates, renames and removes clips, and takes in those of other files.

use super::Editor;
use crate::animation::{Clip, Player};
use crate::app::viewer::changes::{ClipOrigins, ImportedClips};
use crate::motion::{ClipEdit, KeyEdit};

const NEW_CLIP_SECONDS: f32 = 2.0;

impl Editor<'_> {
    /// Switches to a version of the model that has gained the clips of other files, and plays the first of them.
    pub fn add_imported_clips(&mut self, imported: ImportedClips) {
        let model = &imported.model;
        self.playback.unfreeze(&mut self.stage.scene);
        let (old_clips, old_findings) = (self.document.model().clips().len(), self.document.model().findings().len());
        let added = model.clips().len().saturating_sub(old_clips);
        let mut summary = vec![format!("clips added: {added}")];
        summary.extend(model.findings().iter().skip(old_findings).map(ToString::to_string));
        self.notices.info(summary.join("; "));

        let played = imported.played.clone();
        self.document.import(imported, self.selected().player());
        self.stage.replace_model(self.selection.actor, self.deformer_reusing(played.as_ref()));
        self.playback.play_clip(&mut self.stage.scene, self.selection, (added > 0).then_some(old_clips));
    }

    /// Takes the clips that a corrected joint map gives. Playback goes on where it is.
    pub fn replace_retargeted_clips(&mut self, edits: Vec<ClipEdit>, origins: ClipOrigins) {
        self.playback.unfreeze(&mut self.stage.scene);
        self.notices.info(format_args!("clips retargeted again: {}", edits.len()));
        self.document.retarget(edits, origins, self.selected().player());
        self.stage.replace_model(self.selection.actor, self.edited_deformer());
    }

    /// Adds a new clip with these keys, and plays it.
    pub(super) fn add_clip(&mut self, keys: Vec<KeyEdit>) {
        let mut clip = Clip { name: self.unique_clip_name("New clip"), duration: NEW_CLIP_SECONDS, ..Clip::default() };
        for edit in keys {
            edit.apply(&mut clip);
        }
        self.playback.unfreeze(&mut self.stage.scene);
        self.edit_clips(vec![ClipEdit::Insert(self.document.model().clips().len(), clip)]);
        self.play_last_clip();
    }

    pub(super) fn duplicate_clip(&mut self) {
        if let Some(original) = self.selected().clip() {
            let name = self.unique_clip_name(&format!("{} copy", original.name));
            self.edit_clip(|clip| vec![ClipEdit::Duplicate(clip, name)]);
            self.play_last_clip();
        }
    }

    pub(super) fn play_last_clip(&mut self) {
        let last = self.document.model().clips().len().checked_sub(1);
        self.playback.play_clip(&mut self.stage.scene, self.selection, last);
    }

    pub(super) fn rename_clip(&mut self, name: &str) {
        if !name.is_empty() && self.selected().clip().is_some_and(|clip| clip.name != name) {
            let name = self.unique_clip_name(name);
            self.edit_clip(|clip| vec![ClipEdit::Rename(clip, name)]);
        }
    }

    pub(super) fn remove_clip(&mut self) {
        self.playback.unfreeze(&mut self.stage.scene);
        let Some(removed) = self.selected().player().clip else { return };
        self.edit_clip(|clip| vec![ClipEdit::Remove(clip)]);
        let last = self.selected().model().clips().len().checked_sub(1);
        // Instances of the removed clip go on to the next one.
        let renumber = |clip: usize| {
            let index = if clip > removed { clip - 1 } else { clip };
            last.map(|last| index.min(last))
        };
        for instance in &mut self.stage.scene.actors[self.selection.actor].instances {
            instance.player = Player { clip: instance.player.clip.and_then(renumber), fade: None, ..instance.player };
        }
    }

    pub(super) fn unique_clip_name(&self, wanted: &str) -> String {
        let clips = self.selected().model().clips();
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.find(|name| clips.iter().all(|clip| clip.name != *name)).unwrap_or_default()
    }
}
