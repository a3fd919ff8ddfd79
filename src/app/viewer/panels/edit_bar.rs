//! The timeline's controls for editing: the ease, IK, the pin and the range. Each shows only when it applies.

use egui::{Button, DragValue, Ui};

use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{Edit, EditTools};
use crate::app::viewer::selection::Selected;

/// In seconds.
const MAX_EASE: f32 = 10.0;

pub fn show(ui: &mut Ui, selected: Selected, tools: &EditTools, can_edit: bool, actions: &mut Vec<Action>) {
    let has_range = selected.selection.range().is_some();
    if !has_range && selected.editable_tracks().is_empty() {
        return;
    }
    ui.separator();
    let mut ease = tools.ease;
    let field = DragValue::new(&mut ease).range(0.0..=MAX_EASE).speed(0.005).fixed_decimals(2);
    let help = "How long a change takes to ease in before the range, and out after it";
    if ui.add(field.prefix("Ease ").suffix(" s")).on_hover_text(help).changed() {
        actions.push(Action::SetEase(ease));
    }
    if tools.limb().is_some() {
        let help = "Dragging this joint bends its limb, and stretches no bone";
        if ui.selectable_label(tools.uses_ik, "IK").on_hover_text(help).clicked() {
            actions.push(Action::ToggleIk);
        }
        let pin = ui.add_enabled(has_range && can_edit, Button::new("Pin"));
        let pin = pin.on_hover_text("Hold it, for the whole range, where it is at the playhead");
        if pin.on_disabled_hover_text("Select a range first").clicked() {
            actions.push(Action::Edit(Edit::Pin));
        }
    }
    if has_range && ui.button("Clear range").clicked() {
        actions.push(Action::SelectRange(None));
    }
}
