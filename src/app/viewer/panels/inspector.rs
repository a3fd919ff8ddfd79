//! The selected joint's transform and the morph weights, as numbers that set keys when changed.

use egui::{DragValue, Grid, Label, RichText, Slider, Ui};
use glam::{EulerRot, Quat, Vec3};

use super::list;
use crate::app::viewer::Viewer;
use crate::app::viewer::editing::Stroke;
use crate::app::viewer::gizmo::{AXIS_COLORS, Tool};
use crate::import::printable;
use crate::math::Transform;
use crate::render::Weights;

pub fn joint(viewer: &mut Viewer, ui: &mut Ui) {
    let Some(joint) = viewer.focus.joint else {
        ui.weak("Click a joint in the tree, or press J and click its sphere.");
        return;
    };
    ui.add(Label::new(RichText::new(printable(viewer.rig().skeleton().name(joint))).strong()).truncate());
    let local = viewer.pose().locals[joint.index()];
    let mut weights = viewer.show.options.weights == Weights::Selected;
    ui.horizontal(|ui| {
        ui.selectable_value(&mut viewer.panels.tool, Tool::Rotate, "Rotate").on_hover_text("R");
        ui.selectable_value(&mut viewer.panels.tool, Tool::Move, "Move").on_hover_text("T");
        if ui.checkbox(&mut weights, "Weight map").on_hover_text("W").changed() {
            viewer.show.options.weights = if weights { Weights::Selected } else { Weights::Hidden };
        }
    });
    ui.add_enabled_ui(viewer.can_edit(), |ui| {
        Grid::new("transform").spacing([3.0, 3.0]).min_col_width(0.0).show(ui, |ui| transform(viewer, ui, local));
        ui.horizontal(|ui| {
            if ui.button("Set key").on_hover_text("Key the joint as it stands (K)").clicked() {
                viewer.set_key();
            }
            if ui.button("Delete key").on_hover_text("Delete").clicked() {
                viewer.move_keys(viewer.time(), None);
            }
            if ui.button("To rest").clicked() {
                viewer.pose_joint(viewer.rig().skeleton().rest()[joint.index()], Stroke::New);
            }
        });
    });
}

fn transform(viewer: &mut Viewer, ui: &mut Ui, local: Transform) {
    ui.label("");
    for (name, color) in ["X", "Y", "Z"].into_iter().zip(AXIS_COLORS) {
        ui.add_sized([60.0, 12.0], Label::new(RichText::new(name).color(color)));
    }
    ui.end_row();
    let step = f64::from(local.translation.length().max(1e-2)) * 0.01;
    if let Some((translation, stroke)) = vector(viewer, ui, "Place", local.translation, step, 3) {
        viewer.pose_joint(Transform { translation, ..local }, stroke);
    }
    // While one angle is dragged the others must hold still, also where the same turn has other angles.
    let id = ui.scope_id().with("angles");
    let turn = |degrees: Vec3| {
        Quat::from_euler(EulerRot::XYZEx, degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
    };
    let typed =
        ui.data(|data| data.get_temp(id)).filter(|&degrees| turn(degrees).dot(local.rotation).abs() > 1.0 - 1e-6);
    let degrees = typed.unwrap_or_else(|| Vec3::from(local.rotation.to_euler(EulerRot::XYZEx)).map(f32::to_degrees));
    if let Some((degrees, stroke)) = vector(viewer, ui, "Turn", degrees, 0.5, 1) {
        ui.data_mut(|data| data.insert_temp(id, degrees));
        viewer.pose_joint(Transform { rotation: turn(degrees), ..local }, stroke);
    }
    if let Some((scale, stroke)) = vector(viewer, ui, "Scale", local.scale, 0.005, 3) {
        viewer.pose_joint(Transform { scale, ..local }, stroke);
    }
}

/// A row of three numbers. Their new values, if one was changed.
fn vector(
    viewer: &mut Viewer,
    ui: &mut Ui,
    name: &str,
    mut value: Vec3,
    step: f64,
    decimals: usize,
) -> Option<(Vec3, Stroke)> {
    ui.label(name);
    let mut stroke = None;
    for number in value.as_mut() {
        // Adding zero turns a rounded -0 into 0.
        let shown = move |number: f64, _| {
            format!("{:.decimals$}", (number * 10f64.powi(decimals as i32)).round() / 10f64.powi(decimals as i32) + 0.0)
        };
        let response = ui.add_sized(
            [60.0, 18.0],
            DragValue::new(number).speed(step).custom_formatter(shown).update_while_editing(false),
        );
        stroke = stroke.or(viewer.panels.stroke(&response));
        // A number that ran on under the cursor could not be typed over.
        viewer.paused |= response.has_focus();
    }
    ui.end_row();
    stroke.map(|stroke| (value, stroke))
}

pub fn morphs(viewer: &mut Viewer, ui: &mut Ui) {
    let (rig, weights) = (viewer.rig().clone(), viewer.pose().morph_weights);
    ui.add_enabled_ui(viewer.can_edit(), |ui| {
        list(ui, "morphs", 160.0, weights.len(), None, |ui, morph| {
            ui.horizontal(|ui| {
                let mut weight = weights[morph];
                ui.spacing_mut().slider_width = 80.0;
                let response =
                    ui.add(Slider::new(&mut weight, 0.0..=1.0).clamping(egui::SliderClamping::Never).fixed_decimals(2));
                if let Some(stroke) = viewer.panels.stroke(&response).filter(|_| weight.is_finite()) {
                    viewer.key_morph(morph, weight, stroke);
                }
                let name = &rig.morph_names()[morph];
                ui.add(Label::new(if name.is_empty() { format!("morph {morph}") } else { printable(name) }).truncate());
            });
        });
    });
}
