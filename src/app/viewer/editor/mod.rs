//! Applies undoable edits to the selected model's clips, and previews a pose while it is being dragged.

mod clip_tools;
mod expressions;
mod keyframes;
mod keys;
mod layers;
mod props;
mod ranges;
mod tools;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub use self::clip_tools::ClipTool;
pub use self::layers::MixEdit;
pub use self::tools::{EditTools, KeyCommand};
use super::changes::{ClipOrigins, ImportedClips, PropEdit, attachment_index};
use super::documents::Document;
use super::notices::{Notices, Refusal};
use super::playback::Playback;
use super::selection::{Selected, Selection};
use crate::animation::{Clip, NodeId, Player};
use crate::app::stage::Stage;
use crate::app::vrm_baking;
use crate::model::Model;
use crate::motion::edit::move_limb_in_pose;
use crate::motion::{ClipEdit, KeyEdit};
use crate::skinning::{Deformer, Method, Technique};

const NEW_CLIP_SECONDS: f32 = 2.0;

type EditResult = Result<(), Refusal>;

/// One step of the history, or a move through it.
#[derive(Clone)]
pub enum Edit {
    /// Keys the selected joint as it is shown.
    SetKey,
    Keys(KeyCommand),
    /// Holds the selected hand or foot across the range.
    Pin,
    Prop(PropEdit),
    NewClip,
    DuplicateClip,
    RenameClip(String),
    SetDuration(f32),
    RemoveClip,
    Tool(ClipTool),
    Mix(MixEdit),
    Undo,
    Redo,
}

/// A change to the selected instance's pose.
#[derive(Clone, Copy)]
pub enum PoseChange {
    Translation(NodeId, Vec3),
    Rotation(NodeId, Quat),
    Scale(NodeId, Vec3),
    MorphWeight(usize, f32),
    /// Moves the selected hand or foot by so much more, in model space, and bends its limb.
    LimbStep(Vec3),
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

/// Keys would be made, but something else would turn the joint.
fn require_keyable_rotation(selected: Selected, joint: NodeId) -> EditResult {
    if selected.model().spring_joints().any(|own| own == joint) {
        return Err(Refusal("a spring turns this joint; start with --no-springs to key it"));
    }
    if selected.model().constrained_nodes().any(|own| own == joint) {
        return Err(Refusal("a constraint turns this joint"));
    }
    Ok(())
}

/// Borrows what an edit changes, for the length of that edit.
pub struct Editor<'a> {
    pub stage: &'a mut Stage,
    /// Of the selected actor.
    pub document: &'a mut Document,
    pub playback: &'a mut Playback,
    pub notices: &'a mut Notices,
    pub tools: &'a mut EditTools,
    pub selection: Selection,
    pub is_busy: bool,
}

impl Editor<'_> {
    pub fn apply(&mut self, edit: Edit) -> EditResult {
        require_editable(self.selected(), self.is_busy)?;
        let prop = self.selected().prop();
        let attached = prop.filter(|&node| attachment_index(self.document.model(), node).is_some());
        let attached = attached.filter(|_| self.tools.selected_keys.is_none());
        match edit {
            Edit::Keys(KeyCommand::Delete) if let Some(node) = attached => self.edit_prop(PropEdit::Detach(node)),
            Edit::SetKey if prop.is_some() => return Err(Refusal("a prop has one offset for all clips, and no keys")),
            Edit::SetKey => self.set_key()?,
            Edit::Keys(KeyCommand::Copy) => self.apply_to_keys(KeyCommand::Copy)?,
            Edit::Keys(command) => self.require_no_layers().and_then(|()| self.apply_to_keys(command))?,
            Edit::Pin => self.require_no_layers().and_then(|()| self.pin_limb())?,
            Edit::Prop(edit) => self.edit_prop(edit),
            Edit::NewClip => self.add_clip(Vec::new()),
            Edit::DuplicateClip => self.duplicate_clip(),
            Edit::RenameClip(name) => self.rename_clip(name.trim()),
            Edit::SetDuration(duration) => self.edit_clip(|clip| vec![ClipEdit::SetDuration(clip, duration)]),
            Edit::RemoveClip => self.remove_clip(),
            Edit::Tool(tool) => self.apply_clip_tool(tool)?,
            Edit::Mix(edit) => self.edit_mix(edit)?,
            Edit::Undo => self.restore(Document::undo).ok_or(Refusal("nothing to undo"))?,
            Edit::Redo => self.restore(Document::redo).ok_or(Refusal("nothing to redo"))?,
        }
        Ok(())
    }

    /// Shows `change` on the selected instance, and leaves the clips alone until [`commit_pose`](Self::commit_pose).
    pub fn preview_pose(&mut self, change: PoseChange) -> EditResult {
        require_editable(self.selected(), self.is_busy)?;
        // A prop's offset is no key.
        if self.selected().prop().is_none() || matches!(change, PoseChange::MorphWeight(..)) {
            self.require_no_layers()?;
        }
        if let PoseChange::Rotation(joint, _) = change {
            require_keyable_rotation(self.selected(), joint)?;
        }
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
            PoseChange::MorphWeight(morph, value) if value.is_finite() => {
                expressions::set_shown_weight(self.selected().model(), &mut pose, morph, value)
            }
            PoseChange::LimbStep(step) if step.is_finite() => {
                // Solved from the clip's own pose each time, as the edit will be.
                self.stage.scene.actors[actor].clear_pose(instance);
                pose = self.selected().pose();
                let offset = *self.tools.limb_offset.insert(self.tools.limb_offset.unwrap_or_default() + step);
                let limb = self.tools.limb().ok_or(Refusal("select a hand or a foot"))?;
                move_limb_in_pose(self.selected().model(), &mut pose, limb, offset)
                    .map_err(|_| Refusal("this limb cannot be bent"))?;
            }
            _ => return Ok(()),
        }
        self.stage.scene.actors[actor].set_pose(instance, &pose);
        Ok(())
    }

    /// Ends the preview, if there is one, and keys what it changed as one edit.
    pub fn commit_pose(&mut self) {
        let Selection { actor, instance, .. } = self.selection;
        let actor = &mut self.stage.scene.actors[actor];
        let Some(mut edited) = actor.pose(instance).cloned() else { return };
        actor.clear_pose(instance);
        let mut original = self.selected().pose();
        expressions::remove_expression_shares(self.selected().model(), &mut original, &mut edited);
        if edited != original && !self.commit_prop(&original, &edited) && !self.edit_across_range(&original, &edited) {
            self.edit_at_playhead(|clip, time| keyframes::key_differences(clip, time, &original, &edited));
        }
        self.tools.limb_offset = None;
    }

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

    fn selected(&self) -> Selected<'_> {
        self.selection.resolve(&self.stage.scene)
    }

    /// The actor's skinning method, for the document's model. Dual quaternions stand in for centres of rotation that
    /// must be found again.
    fn edited_deformer(&self) -> Deformer {
        self.deformer_reusing(None)
    }

    /// The same, with the simulated clips of `played` in place of the actor's.
    fn deformer_reusing(&self, played: Option<&Arc<Model>>) -> Deformer {
        let deformer = self.selected().actor.deformer();
        let model = vrm_baking::for_playing(self.document.model(), played.or(Some(deformer.model())));
        match deformer.technique() {
            Technique::Centres(_) if !model.shares_meshes_with(deformer.model()) => {
                Deformer::new(model, Method::DualQuaternion)
            }
            _ => deformer.with_model(model),
        }
    }

    fn set_key(&mut self) -> EditResult {
        self.require_no_layers()?;
        let joint = self.selection.joint.ok_or(Refusal("select a joint to set a key"))?;
        let local = self.selected().pose().locals[joint.index()];
        self.edit_at_playhead(|clip, time| keyframes::key_joint(clip, time, joint, local));
        Ok(())
    }

    /// Adds a new clip with these keys, and plays it.
    fn add_clip(&mut self, keys: Vec<KeyEdit>) {
        let mut clip = Clip { name: self.unique_clip_name("New clip"), duration: NEW_CLIP_SECONDS, ..Clip::default() };
        for edit in keys {
            edit.apply(&mut clip);
        }
        self.playback.unfreeze(&mut self.stage.scene);
        self.edit_clips(vec![ClipEdit::Insert(self.document.model().clips().len(), clip)]);
        self.play_last_clip();
    }

    fn duplicate_clip(&mut self) {
        if let Some(original) = self.selected().clip() {
            let name = self.unique_clip_name(&format!("{} copy", original.name));
            self.edit_clip(|clip| vec![ClipEdit::Duplicate(clip, name)]);
            self.play_last_clip();
        }
    }

    fn play_last_clip(&mut self) {
        let last = self.document.model().clips().len().checked_sub(1);
        self.playback.play_clip(&mut self.stage.scene, self.selection, last);
    }

    fn rename_clip(&mut self, name: &str) {
        if !name.is_empty() && self.selected().clip().is_some_and(|clip| clip.name != name) {
            let name = self.unique_clip_name(name);
            self.edit_clip(|clip| vec![ClipEdit::Rename(clip, name)]);
        }
    }

    fn remove_clip(&mut self) {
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

    /// Takes one `step` through the history, and goes to the clip and time of that edit. None if there is no step.
    fn restore(&mut self, step: fn(&mut Document) -> Option<Player>) -> Option<()> {
        self.playback.unfreeze(&mut self.stage.scene);
        let player = step(self.document)?;
        self.tools.selected_keys = None;
        self.stage.replace_model(self.selection.actor, self.edited_deformer());
        if player.clip.is_none_or(|clip| clip < self.selected().model().clips().len()) {
            let selected_player = self.selection.player_mut(&mut self.stage.scene);
            selected_player.clip = player.clip;
            selected_player.time = player.time;
        }
        Some(())
    }

    /// Pauses, and gives `keys` the clip and the playhead's time. In the rest pose, that is a new clip.
    fn edit_at_playhead(&mut self, keys: impl FnOnce(&Clip, f32) -> Vec<KeyEdit>) {
        let is_at_rest = self.selected().clip().is_none();
        let time = self.playback.pause_for_edit(&mut self.stage.scene, self.selection);
        match self.selected().clip().filter(|_| !is_at_rest) {
            Some(clip) => self.edit_keys(keys(clip, time)),
            None => self.add_clip(keys(&Clip::default(), time)),
        }
    }

    fn edit_keys(&mut self, edits: Vec<KeyEdit>) {
        self.edit_clip(|clip| edits.into_iter().map(|edit| ClipEdit::Keys(clip, edit)).collect());
    }

    /// `edits` is given the index of the clip that plays. Does nothing in the rest pose.
    fn edit_clip(&mut self, edits: impl FnOnce(usize) -> Vec<ClipEdit>) {
        self.playback.unfreeze(&mut self.stage.scene);
        let selected = self.selected();
        if let Some(index) = selected.player().clip.filter(|_| selected.clip().is_some()) {
            self.edit_clips(edits(index));
        }
    }

    /// Makes `edits` as one step of the history, and shows the result.
    fn edit_clips(&mut self, edits: Vec<ClipEdit>) {
        self.document.edit(edits, self.selected().player());
        let deformer = self.edited_deformer();
        self.stage.scene.actors[self.selection.actor].set_deformer(deformer);
    }

    fn unique_clip_name(&self, wanted: &str) -> String {
        let clips = self.selected().model().clips();
        let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted} {number}")));
        names.find(|name| clips.iter().all(|clip| clip.name != *name)).unwrap_or_default()
    }
}
