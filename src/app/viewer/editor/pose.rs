//! Previews a pose while it is being dragged, and keys it.

use super::edit::PoseChange;
use super::{EditResult, Editor, expressions, keyframes, require_editable};
use crate::animation::{Clip, NodeId};
use crate::app::viewer::notices::Refusal;
use crate::app::viewer::selection::{Selected, Selection};
use crate::motion::edit::move_limb_in_pose;
use crate::motion::{ClipEdit, KeyEdit};

impl Editor<'_> {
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

    pub(super) fn set_key(&mut self) -> EditResult {
        self.require_no_layers()?;
        let joint = self.selection.joint.ok_or(Refusal("select a joint to set a key"))?;
        let local = self.selected().pose().locals[joint.index()];
        self.edit_at_playhead(|clip, time| keyframes::key_joint(clip, time, joint, local));
        Ok(())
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
