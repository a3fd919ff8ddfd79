//! Moves, deletes, copies and pastes the selected keys.

use super::Editor;
use super::edit::KeyCommand;
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::theme::COMMAND_KEY;
use crate::motion::edit::{
    EditError, KeySelection, PlacedKeys, TrackId, copy_keys, delete_keys, move_keys, paste_keys,
};

impl Editor<'_> {
    pub(super) fn apply_to_keys(&mut self, command: KeyCommand) -> Result<(), Refusal> {
        self.playback.unfreeze(&mut self.stage.scene);
        let clip = self.selected().player().clip.ok_or(Refusal("the rest pose has no keys; choose a clip"))?;
        let result = match command {
            KeyCommand::Move(time) => {
                move_keys(self.selected().model(), clip, &self.keys()?, time).map(|placed| self.place(placed))
            }
            KeyCommand::Delete => self.delete(clip, &self.keys()?),
            KeyCommand::Copy => self.copy(clip, &self.keys()?),
            KeyCommand::Cut => {
                let keys = self.keys()?;
                self.copy(clip, &keys).and_then(|()| self.delete(clip, &keys))
            }
            KeyCommand::Paste => {
                let copied = self.tools.copied_keys.as_ref().filter(|(actor, _)| *actor == self.selection.actor);
                let (_, copied) = copied.ok_or(Refusal("no keys of this model have been copied"))?;
                let time = self.playback.pause_for_edit(&mut self.stage.scene, self.selection);
                paste_keys(self.selected().model(), clip, copied, time).map(|placed| self.place(placed))
            }
        };
        if let Err(error) = result {
            self.notices.error(format_args!("cannot edit the keys: {error}"));
        }
        Ok(())
    }

    /// Those that are selected, or else the editable ones at the playhead.
    fn keys(&self) -> Result<KeySelection, Refusal> {
        let (selected, time) = (self.selected(), self.selected().time());
        let at_playhead = || KeySelection::new(selected.clip()?, selected.editable_tracks(), time..=time);
        self.tools.selected_keys.clone().or_else(at_playhead).ok_or(Refusal("no key is selected here"))
    }

    fn delete(&mut self, clip: usize, keys: &KeySelection) -> Result<(), EditError> {
        let edits = delete_keys(self.selected().model(), clip, keys)?;
        self.playback.pause_for_edit(&mut self.stage.scene, self.selection);
        self.edit_clips(edits);
        self.tools.selected_keys = None;
        Ok(())
    }

    fn copy(&mut self, clip: usize, keys: &KeySelection) -> Result<(), EditError> {
        let model = self.selected().model();
        let text = format!("keys copied: {}", keys.key_count(&model.clips()[clip]));
        self.tools.copied_keys = Some((self.selection.actor, copy_keys(model, clip, keys)?));
        self.notices.info(format_args!("{text}; {COMMAND_KEY}+V puts them at the playhead"));
        self.tools.clipboard_text = Some(text);
        Ok(())
    }

    /// The keys stay selected, with the playhead on the first of them.
    fn place(&mut self, PlacedKeys { edits, selection, replaced, .. }: PlacedKeys) {
        let duration = self.selected().duration();
        self.edit_clips(edits);
        self.playback.seek(&mut self.stage.scene, self.selection, *selection.times().start());
        let [first, last] =
            [*selection.times().start(), *selection.times().end()].map(|time| self.playback.frame_at(time));
        let mut remarks = Vec::new();
        if replaced > 0 && first == last {
            remarks.push(format!("the key replaced the one on frame {first}; Undo brings that back"));
        } else if replaced > 0 {
            remarks.push(format!("the keys replaced those on frames {first} to {last}; Undo brings them back"));
        }
        let clip = self.selected().clip().filter(|_| replaced > 0);
        let is_dense = |track: &TrackId| clip.is_some_and(|clip| track.is_dense_at(clip, *selection.times().start()));
        if selection.tracks().iter().any(is_dense) {
            remarks.push("keys are not eased into the motion around them, so look for a pop".into());
        }
        if self.selected().duration() > duration {
            remarks.push(format!("the clip now ends on frame {last}"));
        }
        if !remarks.is_empty() {
            self.notices.info(remarks.join("; "));
        }
        self.tools.selected_keys = Some(selection);
    }
}
