//! The model's clips: a list to search and choose from, and controls to add, remove, rename and resize them.

use egui::{Button, DragValue, Id, Key, TextEdit, Ui};

use super::widgets::{list, list_row};
use crate::animation::Clip;
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::Edit;
use crate::app::viewer::playback::PlaybackCommand;
use crate::app::viewer::selection::{Selected, Selection};

const NAME_FIELD: &str = "clip name";

#[derive(Default)]
pub struct ClipList {
    search: String,
    /// The number of clips in the last frame.
    clip_count: usize,
    /// The actor and clip that the list last scrolled to, and its height then.
    scrolled_to: Option<(usize, Option<usize>, f32)>,
    /// The clip's name while it is being typed.
    typed_name: Option<String>,
    /// The clip's duration while it is being dragged.
    dragged_duration: Option<f32>,
}

impl ClipList {
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, can_edit: bool, height: f32, actions: &mut Vec<Action>) {
        let clips = selected.model().clips();
        // A search would hide a clip that has just been added.
        if clips.len() > self.clip_count {
            self.search.clear();
        }
        self.clip_count = clips.len();
        ui.horizontal(|ui| target_label(ui, selected.selection, actions));
        let hint = format!("Search clips ({})", clips.len());
        ui.add(TextEdit::singleline(&mut self.search).hint_text(hint).desired_width(f32::INFINITY));

        let query = self.search.trim().to_lowercase();
        let name = |clip: Option<usize>| clip.map_or("Rest pose", |clip| &clips[clip].name);
        let all = std::iter::once(None).chain((0..clips.len()).map(Some));
        let rows: Vec<_> = all.filter(|&clip| name(clip).to_lowercase().contains(&query)).collect();

        let playing = selected.player().clip;
        let current = (selected.selection.actor, playing, height);
        let has_changed = self.scrolled_to.replace(current) != Some(current);
        let scroll_to = if has_changed { rows.iter().position(|&clip| clip == playing) } else { None };
        list(ui, "clips", height, rows.len(), scroll_to, |ui, index| {
            let clip = rows[index];
            if list_row(ui, clip == playing, name(clip)).clicked() {
                actions.push(Action::Playback(PlaybackCommand::PlayClip(clip)));
            }
        });
        ui.add_enabled_ui(can_edit, |ui| {
            ui.horizontal(|ui| buttons(ui, selected.clip().is_some(), actions));
            if let Some(clip) = selected.clip() {
                ui.horizontal(|ui| {
                    self.duration_field(ui, clip, actions);
                    self.name_field(ui, clip);
                });
            }
        });
    }

    /// Renames the clip as soon as the user turns from the name's field to anything else. Call it before
    /// any widget, since the click that ends the typing may also choose another clip.
    pub fn finish_renaming(&mut self, ui: &Ui) -> Option<Action> {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.typed_name = None;
        }
        let has_focus = ui.memory(|memory| memory.has_focus(Id::unique(NAME_FIELD)));
        if has_focus && !ui.input(|input| input.pointer.any_pressed()) {
            return None;
        }
        self.typed_name.take().map(|name| Action::Edit(Edit::RenameClip(name)))
    }

    /// A drag edits the clip once, when it ends.
    fn duration_field(&mut self, ui: &mut Ui, clip: &Clip, actions: &mut Vec<Action>) {
        let mut duration = self.dragged_duration.take().unwrap_or(clip.duration);
        let field = DragValue::new(&mut duration)
            .range(0.0..=1e6)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .speed(0.01)
            .max_decimals(2)
            .suffix(" s");
        let response = ui.add(field).on_hover_text("The clip's duration");
        if response.dragged() {
            self.dragged_duration = Some(duration);
        } else if (response.changed() || response.drag_stopped()) && duration != clip.duration {
            actions.push(Action::Edit(Edit::SetDuration(duration)));
        }
    }

    fn name_field(&mut self, ui: &mut Ui, clip: &Clip) {
        let mut name = self.typed_name.clone().unwrap_or_else(|| clip.name.clone());
        let field = TextEdit::singleline(&mut name).id(Id::unique(NAME_FIELD)).desired_width(f32::INFINITY);
        if ui.add(field).on_hover_text("The clip's name").changed() {
            self.typed_name = Some(name);
        }
    }
}

/// Says which instances a chosen clip goes to.
fn target_label(ui: &mut Ui, selection: Selection, actions: &mut Vec<Action>) {
    if !selection.is_picked {
        ui.label("Choose for all instances").on_hover_text("Click an instance to give it its own");
        return;
    }
    ui.label(format!("Choose for instance {}", selection.instance + 1));
    if ui.small_button("All").on_hover_text("Choose for every instance").clicked() {
        actions.push(Action::Select(Selection { is_picked: false, ..selection }));
    }
}

fn buttons(ui: &mut Ui, has_clip: bool, actions: &mut Vec<Action>) {
    if ui.button("New").clicked() {
        actions.push(Action::Edit(Edit::NewClip));
    }
    if ui.add_enabled(has_clip, Button::new("Duplicate")).clicked() {
        actions.push(Action::Edit(Edit::DuplicateClip));
    }
    if ui.add_enabled(has_clip, Button::new("Remove")).clicked() {
        actions.push(Action::Edit(Edit::RemoveClip));
    }
}
