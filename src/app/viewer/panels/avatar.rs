//! The sections of a VRM avatar: a slider for each expression, and its author and licence.

use egui::{Label, RichText, Ui};

use super::morphs::{LIST_HEIGHT, weight_slider};
use super::widgets::list;
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::PoseChange;
use crate::app::viewer::selection::Selected;
use crate::message::printable;
use crate::model::vrm::Override;
use crate::model::{Expression, Model, VrmMeta};

/// Those whose sliders can change the face.
pub fn effective_expressions(model: &Model) -> Vec<&Expression> {
    let all = model.expressions().iter();
    let some_bind = all.clone().any(|expression| !expression.binds.is_empty());
    all.filter(|own| !own.binds.is_empty() || (some_bind && own.overrides != [Override::None; 3])).collect()
}

pub fn expressions(ui: &mut Ui, selected: Selected, can_edit: bool, actions: &mut Vec<Action>) {
    let (expressions, weights) = (effective_expressions(selected.model()), selected.pose().morph_weights);
    ui.add_enabled_ui(can_edit, |ui| {
        list(ui, "expressions", LIST_HEIGHT, expressions.len(), None, |ui, row| {
            let Expression { name, morph, .. } = expressions[row];
            let weight = weight_slider(ui, name, weights[*morph]);
            actions.extend(weight.map(|weight| Action::Pose(PoseChange::MorphWeight(*morph, weight))));
        });
    });
}

pub fn credits(ui: &mut Ui, meta: &VrmMeta) {
    let row = |ui: &mut Ui, label: &str, text: &str| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(label).weak());
            // Text that is cut short shows whole under the pointer.
            ui.add(Label::new(printable(text)).truncate());
        });
    };
    meta.credits().for_each(|(label, text)| row(ui, label, &text));
    if !meta.permissions.is_empty() {
        ui.collapsing("Permissions", |ui| {
            for (key, text) in &meta.permissions {
                ui.add(Label::new(format!("{key}: {}", printable(text))).wrap());
            }
        });
    }
}
