//! The selected prop's offset, and the list of a model's props and meshes.

use std::collections::HashMap;

use egui::{Button, Checkbox, Label, RichText, Ui};

use super::inspector;
use super::widgets::{list, list_row};
use crate::animation::NodeId;
use crate::app::viewer::action::Action;
use crate::app::viewer::changes::{PropEdit, attachment_index};
use crate::app::viewer::editor::{Edit, PoseChange};
use crate::app::viewer::files::FileCommand;
use crate::app::viewer::selection::{Selected, Selection};
use crate::app::viewer::viewport::GizmoMode;
use crate::math::Transform;
use crate::message::printable;
use crate::model::Model;

/// For the selected joint.
pub fn attach_button(ui: &mut Ui, actions: &mut Vec<Action>) {
    if ui.button("Attach a prop...").on_hover_text("Put another file's model on this joint").clicked() {
        actions.push(Action::File(FileCommand::ShowAttachDialog));
    }
}

/// Returns whether a number is being typed.
pub fn offset(
    ui: &mut Ui,
    selected: Selected,
    node: NodeId,
    gizmo_mode: GizmoMode,
    can_edit: bool,
    actions: &mut Vec<Action>,
) -> bool {
    let (model, skeleton) = (selected.model(), selected.model().skeleton());
    let attachment = attachment_index(model, node).map(|index| &model.attachments()[index]);
    let joint = attachment.map(|attachment| attachment.joint).or(skeleton.parent(node));
    let place = joint.map(|joint| format!(" on {}", skeleton.name(joint))).unwrap_or_default();
    ui.add(Label::new(RichText::new(printable(&format!("{}{place}", skeleton.name(node)))).strong()).truncate());
    ui.horizontal(|ui| inspector::gizmo_modes(ui, gizmo_mode, actions));
    let mut is_typing = false;
    ui.add_enabled_ui(can_edit, |ui| {
        is_typing = inspector::transform(ui, node, selected.pose().locals[node.index()], actions);
        ui.horizontal(|ui| {
            if ui.button("Reset").on_hover_text("Put it at the joint, unturned and at its own size").clicked() {
                actions.extend(PoseChange::to_transform(node, Transform::IDENTITY).map(Action::Pose));
            }
            if attachment.is_some() && ui.button("Detach").on_hover_text("Take the prop off (Delete)").clicked() {
                actions.push(Action::Edit(Edit::Prop(PropEdit::Detach(node))));
            }
        });
    });
    is_typing
}

/// A row for each prop, and then one for each name among the model's own meshes.
pub fn meshes(ui: &mut Ui, selected: Selected, can_edit: bool, actions: &mut Vec<Action>) {
    let model = selected.actor.deformer().model();
    let (attachments, groups) = (model.attachments(), groups(model));
    ui.add_enabled_ui(can_edit, |ui| {
        list(ui, "meshes", 230.0, attachments.len() + groups.len(), None, |ui, row| {
            ui.horizontal(|ui| match attachments.get(row) {
                Some(attachment) => {
                    if ui.add(Button::new("×").small()).on_hover_text("Detach").clicked() {
                        actions.push(Action::Edit(Edit::Prop(PropEdit::Detach(attachment.node))));
                    }
                    prop_row(ui, selected, attachment.node, attachment.prop.name(), actions);
                }
                None => mesh_row(ui, selected, model, &groups[row - attachments.len()], actions),
            });
        });
    });
}

/// The indices of the model's own meshes, together where they have one label.
fn groups(model: &Model) -> Vec<Vec<usize>> {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for mesh in 0..model.own_meshes().len() {
        let place = *places.entry(model.own_mesh_label(mesh)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(mesh);
    }
    groups
}

fn mesh_row(ui: &mut Ui, selected: Selected, model: &Model, group: &[usize], actions: &mut Vec<Action>) {
    let mut is_shown = group.iter().any(|mesh| !model.hidden_meshes().contains(mesh));
    if ui.add(Checkbox::without_text(&mut is_shown)).on_hover_text("A hidden mesh is not saved").changed() {
        let mut hidden = model.hidden_meshes().clone();
        group.iter().for_each(|&mesh| _ = if is_shown { hidden.remove(&mesh) } else { hidden.insert(mesh) });
        actions.push(Action::Edit(Edit::Prop(PropEdit::Hide(hidden))));
    }
    let label = model.own_mesh_label(group[0]);
    match model.own_mesh_node(group[0]).filter(|&node| is_shown && model.is_prop(node)) {
        Some(node) => prop_row(ui, selected, node, label, actions),
        None => {
            ui.add_space(ui.spacing().button_padding.x);
            let text = RichText::new(if label.is_empty() { "(no name)".into() } else { printable(label) });
            ui.add(Label::new(if is_shown { text } else { text.weak() }).truncate());
        }
    }
}

fn prop_row(ui: &mut Ui, selected: Selected, node: NodeId, label: &str, actions: &mut Vec<Action>) {
    let is_selected = selected.prop() == Some(node);
    if list_row(ui, is_selected, label).on_hover_text("Select, to move it").clicked() {
        let node = Some(node).filter(|_| !is_selected);
        actions.push(Action::Select(Selection { joint: node, prop: node, ..selected.selection }));
    }
}
