//! The joints that move the clicked vertex, with their weights.

use egui::{Label, Ui};

use super::widgets::{list, list_row};
use crate::app::viewer::action::Action;
use crate::app::viewer::selection::{Selected, Selection};
use crate::app::viewer::viewport::PickedVertex;
use crate::message::printable;
use crate::motion::mesh_label;

pub fn show(ui: &mut Ui, selected: Selected, picked: &PickedVertex, actions: &mut Vec<Action>) {
    let (deformer, selection) = (selected.actor.deformer(), selected.selection);
    let model = deformer.model();
    ui.add(Label::new(format!("{} of {}", picked.vertex, printable(mesh_label(model, picked.mesh)))).truncate());
    if deformer.cage().is_some() {
        ui.weak("The cage moves it, and no joint.");
        return;
    }
    let weights = model.vertex_weights(picked.mesh, picked.vertex);
    list(ui, "vertex weights", 130.0, weights.len(), None, |ui, row| {
        let (joint, weight) = weights[row];
        ui.horizontal(|ui| {
            ui.monospace(format!("{weight:.3}"));
            if list_row(ui, selection.joint == Some(joint), model.skeleton().name(joint)).clicked() {
                actions.push(Action::Select(Selection { joint: Some(joint), ..selection }));
            }
        });
    });
}
