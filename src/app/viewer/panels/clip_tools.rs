//! The menu of tools for the clip that plays.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, PopupCloseBehavior, Ui};

use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{ClipTool, Edit};
use crate::app::viewer::selection::Selected;

#[derive(Default)]
pub struct ClipToolsMenu {
    /// The length to retime to, once it has been changed in the open menu.
    seconds: Option<f32>,
}

impl ClipToolsMenu {
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, actions: &mut Vec<Action>) {
        // A click in the field of seconds must leave the menu open.
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (_, menu) = MenuButton::new("Clip tools").config(config).ui(ui, |ui| {
            let tool = self.items(ui, selected);
            if tool.is_some() {
                ui.close();
            }
            tool
        });
        match menu {
            Some(menu) => actions.extend(menu.inner.map(|tool| Action::Edit(Edit::Tool(tool)))),
            None => self.seconds = None,
        }
    }

    fn items(&mut self, ui: &mut Ui, selected: Selected) -> Option<ClipTool> {
        let (mut chosen, mut retimed) = (None, None);
        let trim = ui.add_enabled(selected.selection.range().is_some(), Button::new("Trim to the range"));
        let trim = trim.on_disabled_hover_text("Drag in the Range lane of the timeline first");
        if trim.on_hover_text("Keep only the selected range of the timeline").clicked() {
            chosen = Some(ClipTool::Trim);
        }
        let mut item = |ui: &mut Ui, tool, label: &str, hint: &str| {
            if ui.button(label).on_hover_text(hint).clicked() {
                chosen = Some(tool);
            }
        };
        item(ui, ClipTool::TrimToCycle, "Trim to one cycle", "From the playhead until its pose comes back");
        item(ui, ClipTool::Split, "Split at the playhead", "What comes after it becomes a new clip");
        ui.horizontal(|ui| {
            let seconds = self.seconds.get_or_insert(selected.duration());
            item(ui, ClipTool::Retime(*seconds), "Retime to", "Play the same motion faster or slower");
            // A menu takes the frames off its widgets, and this one must look like a field.
            ui.visuals_mut().widgets.inactive.weak_bg_fill = ui.visuals().extreme_bg_color;
            let field = DragValue::new(seconds).range(0.01..=1e6).clamp_existing_to_range(false);
            let field = ui.add(field.speed(0.01).max_decimals(3).suffix(" s"));
            if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                retimed = Some(ClipTool::Retime(*seconds));
            }
        });
        ui.separator();
        item(ui, ClipTool::Mirror, "Mirror", "Swap left and right");
        item(ui, ClipTool::InPlace, "Put in place", "Take the travel out, and keep the sway and the bounce");
        item(ui, ClipTool::CloseLoop, "Close the loop", "Spread the difference between the last pose and the first");
        chosen.or(retimed)
    }
}
