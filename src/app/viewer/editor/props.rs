//! Attaches, moves and detaches the selected model's props, and hides its meshes.

use super::Editor;
use crate::animation::{NodeId, Pose};
use crate::app::viewer::changes::{LoadedProp, PropEdit};
use crate::math::Transform;

impl Editor<'_> {
    /// Returns the prop's node.
    pub fn attach(&mut self, LoadedProp { prop, files, joint }: LoadedProp) -> Option<NodeId> {
        let index = self.document.model().attachments().len();
        self.edit_prop(PropEdit::Attach { index, prop, joint, offset: Transform::IDENTITY });
        let attachment = self.document.model().attachments().get(index)?.clone();
        self.document.source_files.extend(files);
        let mut summary = vec![format!("attached {}", attachment.prop.name())];
        summary.extend(attachment.prop.findings().iter().map(ToString::to_string));
        self.notices.info(summary.join("; "));
        Some(attachment.node)
    }

    /// Makes `edit` as one step of the history, and shows the result.
    pub(super) fn edit_prop(&mut self, edit: PropEdit) {
        if let Err(error) = edit.check(self.document.model()) {
            return self.notices.error(error);
        }
        self.playback.unfreeze(&mut self.stage.scene);
        self.document.edit_prop(edit, self.selected().player());
        self.stage.replace_model(self.selection.actor, self.edited_deformer());
    }

    /// If a drag has moved the selected prop, makes that its offset in place of a key, and returns true.
    pub(super) fn commit_prop(&mut self, original: &Pose, edited: &Pose) -> bool {
        let is_moved = |node: &NodeId| edited.locals[node.index()] != original.locals[node.index()];
        let Some(node) = self.selected().prop().filter(is_moved) else { return false };
        self.edit_prop(PropEdit::Move(node, edited.locals[node.index()]));
        true
    }
}
