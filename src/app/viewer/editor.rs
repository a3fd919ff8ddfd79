//! Applies undoable edits to the selected model's clips, and previews a pose while it is being dragged.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::documents::{Document, Snapshot};
use super::keyframes;
use super::notices::Refusal;
use super::playback::Playback;
use super::selection::{Selected, Selection};
use crate::animation::{Clip, NodeId, Player};
use crate::app::stage::Stage;
use crate::skinning::Deformer;

const NEW_CLIP_SECONDS: f32 = 2.0;

type EditResult = Result<(), Refusal>;

/// One step of the history, or a move through it.
#[derive(Clone)]
pub enum Edit {
    /// Keys the selected joint as it is shown.
    SetKey,
    MoveKeys {
        from: f32,
        to: f32,
    },
    /// Deletes the editable keys at the playhead.
    DeleteKeys,
    NewClip,
    DuplicateClip,
    RenameClip(String),
    SetDuration(f32),
    RemoveClip,
    Undo,
    Redo,
}

/// A new value for one channel of the selected instance's pose.
#[derive(Clone, Copy)]
pub enum PoseChange {
    Translation(NodeId, Vec3),
    Rotation(NodeId, Quat),
    Scale(NodeId, Vec3),
    MorphWeight(usize, f32),
}

/// `is_busy` says whether a background job is running, whose result would replace the edit.
pub fn require_editable(selected: Selected, is_busy: bool) -> EditResult {
    if is_busy {
        return Err(Refusal::BUSY);
    }
    // A cage's clips belong to another file than the model's.
    if selected.actor.deformer().cage().is_some() {
        return Err(Refusal("a cage's clips cannot be edited here"));
    }
    Ok(())
}

/// Borrows what an edit changes, for the length of that edit.
pub struct Editor<'a> {
    pub stage: &'a mut Stage,
    /// Of the selected actor.
    pub document: &'a mut Document,
    pub playback: &'a mut Playback,
    pub selection: Selection,
    pub is_busy: bool,
}

impl Editor<'_> {
    pub fn apply(&mut self, edit: Edit) -> EditResult {
        require_editable(self.selected(), self.is_busy)?;
        match edit {
            Edit::SetKey => self.set_key()?,
            Edit::MoveKeys { from, to } => self.move_keys(from, Some(to))?,
            Edit::DeleteKeys => self.move_keys(self.selected().time(), None)?,
            Edit::NewClip => self.add_clip(empty_clip()),
            Edit::DuplicateClip => self.duplicate_clip(),
            Edit::RenameClip(name) => self.rename_clip(name.trim()),
            Edit::SetDuration(duration) => self.edit_clip(|clip| clip.duration = duration),
            Edit::RemoveClip => self.remove_clip(),
            Edit::Undo => self.restore(Document::undo).ok_or(Refusal("nothing to undo"))?,
            Edit::Redo => self.restore(Document::redo).ok_or(Refusal("nothing to redo"))?,
        }
        Ok(())
    }

    /// Shows `change` on the selected instance, and leaves the clips alone until [`commit_pose`](Self::commit_pose).
    pub fn preview_pose(&mut self, change: PoseChange) -> EditResult {
        require_editable(self.selected(), self.is_busy)?;
        let Selection { actor, instance, .. } = self.selection;
        // A freeze lasts until the commit, since the change is relative to the pose that it shows.
        if self.selected().actor.pose(instance).is_none() && self.playback.freeze().is_none() {
            self.playback.pause_for_edit(&mut self.stage.scene, self.selection);
        }
        let mut pose = self.selected().pose();
        match change {
            PoseChange::Translation(joint, value) if value.is_finite() => {
                pose.locals[joint.index()].translation = value
            }
            PoseChange::Rotation(joint, value) if value.is_finite() => pose.locals[joint.index()].rotation = value,
            PoseChange::Scale(joint, value) if value.is_finite() => pose.locals[joint.index()].scale = value,
            PoseChange::MorphWeight(morph, value) if value.is_finite() => pose.morph_weights[morph] = value,
            _ => return Ok(()),
        }
        self.stage.scene.actors[actor].set_pose(instance, &pose);
        Ok(())
    }

    /// Ends the preview, if there is one, and keys what it changed as one edit.
    pub fn commit_pose(&mut self) {
        let Selection { actor, instance, .. } = self.selection;
        let actor = &mut self.stage.scene.actors[actor];
        let Some(edited) = actor.pose(instance).cloned() else { return };
        actor.clear_pose(instance);
        let original = self.selected().pose();
        if edited != original {
            self.edit_at_playhead(|clip, time| keyframes::key_differences(clip, time, &original, &edited));
        }
    }

    /// Switches to a version of the model that has gained the clips of `files`, and plays the first of them.
    /// They are on disk, so there is no more to save than before. Returns a line that says what was added.
    pub fn add_imported_clips(&mut self, deformer: Deformer, files: &[PathBuf]) -> String {
        self.playback.unfreeze(&mut self.stage.scene);
        let (old, new) = (self.selected().model().clone(), deformer.model().clone());
        if !self.document.has_unsaved_edits() {
            self.document.mark_saved(new.clone());
        }
        self.document.record(self.snapshot(), new.clone());
        self.document.source_files.extend_from_slice(files);
        self.stage.replace_model(self.selection.actor, deformer);
        let added = new.clips().len().saturating_sub(old.clips().len());
        self.playback.play_clip(&mut self.stage.scene, self.selection, (added > 0).then_some(old.clips().len()));

        let mut summary = vec![format!("clips added: {added}")];
        summary.extend(new.findings().iter().skip(old.findings().len()).map(ToString::to_string));
        summary.join("; ")
    }

    fn selected(&self) -> Selected<'_> {
        self.selection.resolve(&self.stage.scene)
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { deformer: self.selected().actor.deformer().clone(), player: self.selected().player() }
    }

    fn set_key(&mut self) -> EditResult {
        let joint = self.selection.joint.ok_or(Refusal("select a joint to set a key"))?;
        let local = self.selected().pose().locals[joint.index()];
        self.edit_at_playhead(|clip, time| keyframes::key_joint(clip, time, joint, local));
        Ok(())
    }

    /// With no `to`, deletes the keys.
    fn move_keys(&mut self, from: f32, to: Option<f32>) -> EditResult {
        let times = self.selected().editable_key_times().unwrap_or_default();
        let has_key = times.iter().any(|&time| keyframes::is_same_time(time, from));
        let owner = self.selected().key_owner().filter(|_| has_key).ok_or(Refusal("no key is selected here"))?;
        self.edit_clip(|clip| keyframes::move_keys(clip, owner, from, to));
        self.playback.seek(&mut self.stage.scene, self.selection, to.unwrap_or(from));
        Ok(())
    }

    /// Adds `clip` under a name that no other has, and plays it.
    fn add_clip(&mut self, mut clip: Clip) {
        self.playback.unfreeze(&mut self.stage.scene);
        clip.name = self.unique_clip_name(&clip.name);
        let index = self.selected().model().clips().len();
        self.edit_clips(|clips| clips.push(clip));
        self.playback.play_clip(&mut self.stage.scene, self.selection, Some(index));
    }

    fn duplicate_clip(&mut self) {
        if let Some(original) = self.selected().clip() {
            let copy = Clip { name: format!("{} copy", original.name), ..original.clone() };
            self.add_clip(copy);
        }
    }

    fn rename_clip(&mut self, name: &str) {
        if !name.is_empty() && self.selected().clip().is_some_and(|clip| clip.name != name) {
            let name = self.unique_clip_name(name);
            self.edit_clip(|clip| clip.name = name);
        }
    }

    fn remove_clip(&mut self) {
        self.playback.unfreeze(&mut self.stage.scene);
        let Some(removed) = self.selected().player().clip else { return };
        self.edit_clips(|clips| drop(clips.remove(removed)));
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

    /// Takes one `step` through the history, and goes to the clip and time of that edit. None if there is no step.
    fn restore(&mut self, step: fn(&mut Document, Deformer) -> Option<Snapshot>) -> Option<()> {
        self.playback.unfreeze(&mut self.stage.scene);
        let current = self.selected().actor.deformer().clone();
        let Snapshot { deformer, player } = step(self.document, current.clone())?;
        // The skinning method is not part of the history.
        let deformer = current.with_edits(deformer.model().clone()).unwrap_or(deformer);
        self.stage.replace_model(self.selection.actor, deformer);
        if player.clip.is_none_or(|clip| clip < self.selected().model().clips().len()) {
            let selected_player = self.selection.player_mut(&mut self.stage.scene);
            selected_player.clip = player.clip;
            selected_player.time = player.time;
        }
        Some(())
    }

    /// Pauses, and gives `change` the clip and the playhead's time. In the rest pose, that is a new clip.
    fn edit_at_playhead(&mut self, change: impl FnOnce(&mut Clip, f32)) {
        let is_at_rest = self.selected().clip().is_none();
        let time = self.playback.pause_for_edit(&mut self.stage.scene, self.selection);
        if is_at_rest {
            let mut clip = empty_clip();
            change(&mut clip, time);
            self.add_clip(clip);
        } else {
            self.edit_clip(|clip| change(clip, time));
        }
    }

    /// Does nothing in the rest pose.
    fn edit_clip(&mut self, change: impl FnOnce(&mut Clip)) {
        self.playback.unfreeze(&mut self.stage.scene);
        let selected = self.selected();
        if let Some(index) = selected.player().clip.filter(|_| selected.clip().is_some()) {
            self.edit_clips(|clips| change(&mut clips[index]));
        }
    }

    /// Changes a copy of the model, records that as one step, and shows it.
    fn edit_clips(&mut self, change: impl FnOnce(&mut Vec<Clip>)) {
        let before = self.snapshot();
        let mut model = (**before.deformer.model()).clone();
        change(model.clips_mut());
        let deformer = before.deformer.with_edits(Arc::new(model)).expect("a clone of a model shares its meshes");
        self.document.record(before, deformer.model().clone());
        self.stage.scene.actors[self.selection.actor].set_deformer(deformer);
    }

    fn unique_clip_name(&self, wanted: &str) -> String {
        let clips = self.selected().model().clips();
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.find(|name| clips.iter().all(|clip| clip.name != *name)).unwrap_or_default()
    }
}

fn empty_clip() -> Clip {
    Clip { name: "New clip".into(), duration: NEW_CLIP_SECONDS, ..Clip::default() }
}
