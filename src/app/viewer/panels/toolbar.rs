//! The controls at the top of the side panels: the file and undo buttons, and the choice of model.

use egui::{Button, ComboBox, Label, RichText, Ui};

use crate::app::viewer::action::Action;
use crate::app::viewer::documents::{Document, Documents};
use crate::app::viewer::editor::Edit;
use crate::app::viewer::files::FileCommand;
use crate::app::viewer::selection::Selection;
use crate::app::viewer::theme::COMMAND_KEY;

pub fn show(ui: &mut Ui, document: &Document, help_open: &mut bool, actions: &mut Vec<Action>) {
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        let mut button = |label: &str, is_enabled: bool, hint: &str, keys: &str| {
            let hint = format!("{hint} ({COMMAND_KEY}+{keys})");
            ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint).clicked()
        };
        if button("Open", true, "Open a model or a scene, or add a file's clips", "O") {
            actions.push(Action::File(FileCommand::ShowOpenDialog));
        }
        if button("Save", true, "Save as GLB", "Shift+S") {
            actions.push(Action::File(FileCommand::ShowSaveDialog));
        }
        if button("Undo", document.can_undo(), "Take the last edit back", "Z") {
            actions.push(Action::Edit(Edit::Undo));
        }
        if button("Redo", document.can_redo(), "Make that edit again", "Shift+Z") {
            actions.push(Action::Edit(Edit::Redo));
        }
        ui.toggle_value(help_open, "Help").on_hover_text("Keyboard and mouse (F1)");
    });
    ui.separator();
}

/// With one model, only its name.
pub fn model_chooser(ui: &mut Ui, documents: &Documents, actor: usize, actions: &mut Vec<Action>) {
    let name = documents[actor].name();
    if documents.len() == 1 {
        ui.add(Label::new(RichText::new(name).strong()).truncate());
        return;
    }
    let mut chosen = actor;
    ComboBox::from_id_salt("model").selected_text(name).width(ui.available_width()).truncate().show_ui(ui, |ui| {
        for (index, document) in documents.iter().enumerate() {
            ui.selectable_value(&mut chosen, index, document.name());
        }
    });
    if chosen != actor {
        actions.push(Action::Select(Selection::of_actor(chosen)));
    }
}
