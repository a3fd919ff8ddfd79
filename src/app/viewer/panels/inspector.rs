//! The selected joint's transform, as numbers that set keys when changed.

use egui::{DragValue, Grid, Label, RichText, Ui};
use glam::{EulerRot, Quat, Vec3};

use crate::animation::NodeId;
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{Edit, KeyCommand, PoseChange};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::theme::AXIS_COLORS;
use crate::app::viewer::viewport::GizmoMode;
use crate::math::Transform;
use crate::message::printable;
use crate::render::Weights;

const FIELD_WIDTH: f32 = 52.0;

/// Returns whether a number is being typed.
pub fn joint(
    ui: &mut Ui,
    selected: Selected,
    gizmo_mode: GizmoMode,
    weights: &mut Weights,
    can_edit: bool,
    actions: &mut Vec<Action>,
) -> bool {
    let Some(joint) = selected.selection.joint else {
        ui.weak("Click a joint in the tree, or press J and click its sphere.");
        return false;
    };
    let skeleton = selected.model().skeleton();
    ui.add(Label::new(RichText::new(printable(skeleton.name(joint))).strong()).truncate());
    ui.horizontal(|ui| {
        gizmo_modes(ui, gizmo_mode, actions);
        let mut shows_weights = *weights == Weights::Selected;
        if ui.checkbox(&mut shows_weights, "Weight map").on_hover_text("W").changed() {
            *weights = if shows_weights { Weights::Selected } else { Weights::Hidden };
        }
    });
    let local = selected.pose().locals[joint.index()];
    let mut is_typing = false;
    ui.add_enabled_ui(can_edit, |ui| {
        is_typing = transform(ui, joint, local, actions);
        ui.horizontal(|ui| {
            if ui.button("Set key").on_hover_text("Key the joint as it is shown (K)").clicked() {
                actions.push(Action::Edit(Edit::SetKey));
            }
            if ui.button("Delete key").on_hover_text("Delete").clicked() {
                actions.push(Action::Edit(Edit::Keys(KeyCommand::Delete)));
            }
            if ui.button("To rest").on_hover_text("Key the joint in its rest pose").clicked() {
                actions.extend(PoseChange::to_transform(joint, skeleton.rest()[joint.index()]).map(Action::Pose));
            }
        });
    });
    is_typing
}

pub fn gizmo_modes(ui: &mut Ui, gizmo_mode: GizmoMode, actions: &mut Vec<Action>) {
    for (mode, label, key) in [(GizmoMode::Rotate, "Rotate", "R"), (GizmoMode::Translate, "Translate", "T")] {
        if ui.selectable_label(mode == gizmo_mode, label).on_hover_text(key).clicked() {
            actions.push(Action::SetGizmoMode(mode));
        }
    }
}

/// Returns whether a number is being typed.
pub fn transform(ui: &mut Ui, node: NodeId, local: Transform, actions: &mut Vec<Action>) -> bool {
    let mut is_typing = false;
    let grid = Grid::new("transform").spacing([3.0, 3.0]).min_col_width(0.0);
    grid.show(ui, |ui| transform_rows(ui, node, local, &mut is_typing, actions));
    is_typing
}

fn transform_rows(ui: &mut Ui, joint: NodeId, local: Transform, is_typing: &mut bool, actions: &mut Vec<Action>) {
    ui.label("");
    for (name, color) in ["X", "Y", "Z"].into_iter().zip(AXIS_COLORS) {
        ui.add_sized([FIELD_WIDTH, 12.0], Label::new(RichText::new(name).color(color)));
    }
    ui.end_row();

    let drag_speed = f64::from(local.translation.length().max(1e-2)) * 0.01;
    if let Some(translation) = vector_row(ui, "Translation", local.translation, drag_speed, 3, is_typing) {
        actions.push(Action::Pose(PoseChange::Translation(joint, translation)));
    }

    // One rotation has several sets of Euler angles. The last entered set is kept for as long as it still
    // gives the joint's rotation, so that two angles hold still while the third is dragged.
    let id = ui.scope_id().with("angles");
    let entered: Option<Vec3> = ui.data(|data| data.get_temp(id));
    let degrees = match entered {
        Some(degrees) if rotation_from_degrees(degrees).dot(local.rotation).abs() > 1.0 - 1e-6 => degrees,
        _ => Vec3::from(local.rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees),
    };
    if let Some(degrees) = vector_row(ui, "Rotation", degrees, 0.5, 1, is_typing) {
        ui.data_mut(|data| data.insert_temp(id, degrees));
        actions.push(Action::Pose(PoseChange::Rotation(joint, rotation_from_degrees(degrees))));
    }

    if let Some(scale) = vector_row(ui, "Scale", local.scale, 0.005, 3, is_typing) {
        actions.push(Action::Pose(PoseChange::Scale(joint, scale)));
    }
}

fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZEx, radians.x, radians.y, radians.z)
}

/// A row of three numbers. Returns their new values, if one was changed.
fn vector_row(
    ui: &mut Ui,
    label: &str,
    mut value: Vec3,
    drag_speed: f64,
    decimals: usize,
    is_typing: &mut bool,
) -> Option<Vec3> {
    ui.label(label);
    let mut changed = false;
    for component in value.as_mut() {
        let field = DragValue::new(component)
            .speed(drag_speed)
            .custom_formatter(move |number, _| format_fixed(number, decimals))
            .update_while_editing(false);
        let response = ui.add_sized([FIELD_WIDTH, 18.0], field);
        changed |= response.changed();
        *is_typing |= response.has_focus();
    }
    ui.end_row();
    changed.then_some(value)
}

fn format_fixed(number: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    let rounded = (number * scale).round() / scale;
    // Adding zero turns -0 into 0.
    format!("{:.decimals$}", rounded + 0.0)
}
