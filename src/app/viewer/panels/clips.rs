//! The model's clips: a list to search and choose from, and buttons to manage it.

use egui::{Button, ComboBox, DragValue, TextEdit, Ui};

use super::{list, row};
use crate::app::viewer::{Focus, Viewer};

pub fn model_chooser(viewer: &mut Viewer, ui: &mut Ui) {
    let (mut actor, name) = (viewer.focus.actor, viewer.documents[viewer.focus.actor].name());
    if viewer.documents.len() == 1 {
        ui.add(egui::Label::new(egui::RichText::new(name).strong()).truncate());
        return;
    }
    ComboBox::from_id_salt("model").selected_text(name).width(ui.available_width()).truncate().show_ui(ui, |ui| {
        viewer
            .documents
            .iter()
            .enumerate()
            .for_each(|(index, document)| drop(ui.selectable_value(&mut actor, index, document.name())));
    });
    if actor != viewer.focus.actor {
        viewer.focus = Focus { actor, ..Focus::default() };
    }
}

pub fn show(viewer: &mut Viewer, ui: &mut Ui, height: f32) {
    let (rig, playing) = (viewer.rig().clone(), viewer.player().clip);
    ui.horizontal(|ui| match viewer.focus.picked {
        true => {
            ui.label(format!("Choose for instance {}", viewer.focus.instance + 1));
            viewer.focus.picked = !ui.small_button("All").on_hover_text("Choose for every instance").clicked();
        }
        false => drop(ui.label("Choose for all instances").on_hover_text("Click an instance to give it its own")),
    });
    let hint = format!("Search clips ({})", rig.clips().len());
    ui.add(TextEdit::singleline(&mut viewer.panels.clip_search).hint_text(hint).desired_width(f32::INFINITY));

    let wanted = viewer.panels.clip_search.trim().to_lowercase();
    let name = |clip: Option<usize>| clip.map_or("Rest pose", |clip| &rig.clips()[clip].name);
    let all = std::iter::once(None).chain((0..rig.clips().len()).map(Some));
    let found: Vec<_> = all.filter(|&clip| name(clip).to_lowercase().contains(&wanted)).collect();
    let shown = Some((viewer.focus.actor, playing));
    let changed = std::mem::replace(&mut viewer.panels.clip_shown, shown) != shown;
    let reveal = found.iter().position(|&clip| changed && clip == playing);
    list(ui, "clips", height, found.len(), reveal, |ui, index| {
        if row(ui, found[index] == playing, name(found[index])).clicked() {
            viewer.play_clip(found[index]);
        }
    });
    ui.add_enabled_ui(viewer.can_edit(), |ui| manage(viewer, ui));
}

fn manage(viewer: &mut Viewer, ui: &mut Ui) {
    let clip = viewer.clip().map(|clip| (clip.name.clone(), clip.duration));
    ui.horizontal(|ui| {
        if ui.button("New").clicked() {
            viewer.add_clip(false);
        }
        if ui.add_enabled(clip.is_some(), Button::new("Duplicate")).clicked() {
            viewer.add_clip(true);
        }
        if ui.add_enabled(clip.is_some(), Button::new("Remove")).clicked() {
            viewer.remove_clip();
        }
    });
    let Some((name, mut duration)) = clip else { return };
    ui.horizontal(|ui| {
        let length = DragValue::new(&mut duration)
            .range(0.0..=1e6)
            .clamp_existing_to_range(false)
            .speed(0.01)
            .max_decimals(2)
            .suffix(" s");
        if let Some(stroke) = viewer.panels.stroke(&ui.add(length).on_hover_text("The clip's length")) {
            viewer.edit_clip(stroke, |clip| clip.duration = duration);
        }
        let mut typed = viewer.panels.clip_name.clone().unwrap_or(name);
        let response =
            ui.add(TextEdit::singleline(&mut typed).id(egui::Id::unique("clip name")).desired_width(f32::INFINITY));
        if response.on_hover_text("The clip's name").changed() {
            viewer.panels.clip_name = Some(typed);
        }
    });
}

/// Gives the clip the name that was typed, as soon as the user turns to anything else. It comes before
/// all widgets, since the click that ends the typing may also choose another clip.
pub fn finish_renaming(viewer: &mut Viewer, ui: &Ui) {
    let has_focus = ui.memory(|memory| memory.has_focus(egui::Id::unique("clip name")));
    let (cancelled, left) = ui.input(|input| (input.key_pressed(egui::Key::Escape), input.pointer.any_pressed()));
    if let Some(typed) = viewer.panels.clip_name.take_if(|_| left || cancelled || !has_focus).filter(|_| !cancelled) {
        viewer.rename_clip(&typed);
    }
}
