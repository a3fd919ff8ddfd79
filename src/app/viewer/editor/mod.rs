//! Applies undoable edits to the selected model's clips. Each file here adds one kind of edit.

mod clip_tools;
mod clips;
mod edit;
mod expressions;
mod keyframes;
mod keys;
mod layers;
mod pose;
mod props;
mod ranges;
mod tools;

use std::sync::Arc;

pub use self::edit::{ClipTool, Edit, KeyCommand, MixEdit, PoseChange};
pub use self::tools::EditTools;
use super::changes::{PropEdit, attachment_index};
use super::documents::Document;
use super::notices::{Notices, Refusal};
use super::playback::Playback;
use super::selection::{Selected, Selection};
use crate::animation::Player;
use crate::app::stage::Stage;
use crate::app::vrm_baking;
use crate::model::Model;
use crate::motion::ClipEdit;
use crate::skinning::{Deformer, Method, Technique};

type EditResult = Result<(), Refusal>;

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
}
