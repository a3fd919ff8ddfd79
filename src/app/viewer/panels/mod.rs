//! The timeline and the side panels. They take their room from the scene, and so never cover it.

mod clips;
mod dialogs;
mod display;
mod inspector;
mod joints;
mod messages;
mod reports;
mod ruler;
mod timeline;

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{CollapsingHeader, Id, Panel, Rect, Response, ScrollArea, Ui};

pub use self::display::{VIEWS, method_name};
use super::Viewer;
use super::editing::Stroke;
use super::files::Dialog;
use super::fonts::Fonts;
use super::gizmo::{Grab, Tool};
use super::job::Job;
use crate::animation::NodeId;

/// In a narrower window, the side panels would leave too little for the scene.
const ROOM_FOR_TWO: f32 = 860.0;
const ROOM_FOR_ONE: f32 = 560.0;

/// What the interface remembers from frame to frame.
#[derive(Default)]
pub struct State {
    pub visible: bool,
    pub help: bool,
    pub tool: Tool,
    pub grab: Option<Grab>,
    /// Whether the tree is to scroll to the selected joint.
    pub reveal_joint: bool,
    pub fonts: Fonts,
    folded: HashSet<(usize, NodeId)>,
    pub clip_search: String,
    /// The clip that the list last scrolled to.
    clip_shown: Option<(usize, Option<usize>)>,
    /// The clip's name while it is being typed.
    clip_name: Option<String>,
    /// The time of the key that is being dragged.
    dragged_key: Option<f32>,
    /// The widget whose drag or typing has made an edit, of which its next is more.
    editing: Option<Id>,
    /// The system's file chooser, while it is open.
    chooser: Option<Job<Option<PathBuf>>>,
}

impl State {
    pub fn new(visible: bool) -> Self {
        Self { visible, ..Self::default() }
    }

    /// Whether a widget has changed its value, and if so, as a new edit or as more of its last.
    fn stroke(&mut self, response: &Response) -> Option<Stroke> {
        let continues = self.editing == Some(response.id);
        let goes_on = (response.dragged() || response.has_focus()) && (continues || response.changed());
        if goes_on || continues {
            self.editing = goes_on.then_some(response.id);
        }
        response.changed().then_some(if continues { Stroke::Continued } else { Stroke::New })
    }
}

pub fn show(viewer: &mut Viewer, ui: &mut Ui) {
    clips::finish_renaming(viewer, ui);
    if !viewer.panels.visible {
        return;
    }
    let (name, model) = (viewer.documents[viewer.focus.actor].name(), viewer.rig().clone());
    viewer.panels.fonts.cover(ui.ctx(), &name, &model);
    let width = ui.available_width();
    Panel::bottom("timeline").resizable(false).show(ui, |ui| timeline::show(viewer, ui));
    if width >= ROOM_FOR_TWO {
        Panel::left("rig")
            .default_size(220.0)
            .size_range(180.0..=width * 0.3)
            .show(ui, |ui| rig(viewer, ui, ui.available_height()));
    }
    if width >= ROOM_FOR_ONE {
        Panel::right("tools").default_size(250.0).size_range(250.0..=(width * 0.3).max(250.0)).show(ui, |ui| {
            let height = ui.available_height();
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                toolbar(viewer, ui);
                if width < ROOM_FOR_TWO {
                    section(ui, "Clips and joints", true, |ui| rig(viewer, ui, height));
                }
                tools(viewer, ui);
            });
        });
    }
}

/// What shows over the scene, and only when there is cause.
pub fn overlays(viewer: &mut Viewer, ui: &mut Ui, scene: Rect) {
    messages::show(viewer, ui.ctx(), scene);
    messages::help(viewer, ui.ctx());
    dialogs::show(viewer, ui.ctx());
}

fn rig(viewer: &mut Viewer, ui: &mut Ui, height: f32) {
    let top = ui.cursor().top();
    ui.add_space(6.0);
    clips::model_chooser(viewer, ui);
    clips::show(viewer, ui, height * 0.32);
    ui.separator();
    joints::show(viewer, ui, (height - (ui.cursor().top() - top) - 28.0).max(60.0));
}

fn toolbar(viewer: &mut Viewer, ui: &mut Ui) {
    ui.add_space(6.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Open").on_hover_text("Open a model, or add a file's clips (Ctrl+O)").clicked() {
            viewer.dialog = Some(Dialog::Open { path: String::new() });
        }
        if ui.button("Save").on_hover_text("Save as GLB (Ctrl+Shift+S)").clicked() {
            viewer.save(true, None);
        }
        for (label, back) in [("Undo", true), ("Redo", false)] {
            if ui.add_enabled(viewer.documents[viewer.focus.actor].can_travel(back), egui::Button::new(label)).clicked()
            {
                viewer.travel(back);
            }
        }
        ui.toggle_value(&mut viewer.panels.help, "Keys").on_hover_text("F1");
    });
    ui.separator();
}

fn tools(viewer: &mut Viewer, ui: &mut Ui) {
    section(ui, "Joint", true, |ui| inspector::joint(viewer, ui));
    if !viewer.rig().morph_names().is_empty() {
        section(ui, "Morphs", true, |ui| inspector::morphs(viewer, ui));
    }
    section(ui, "Scene", true, |ui| display::scene(viewer, ui));
    section(ui, "View", true, |ui| display::view(viewer, ui));
    let findings = viewer.actor().deformer().model().findings().len();
    CollapsingHeader::new(format!("Findings ({findings})"))
        .id_salt("findings")
        .show(ui, |ui| reports::findings(viewer, ui));
    section(ui, "Timings", false, |ui| reports::timings(viewer, ui));
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(title).default_open(open).show_unindented(ui, contents);
    ui.add_space(4.0);
}

/// A row of a list, as wide as the list, with its text cut short where it must be.
fn row(ui: &mut Ui, selected: bool, text: &str) -> Response {
    let text = if text.is_empty() { "(no name)".into() } else { crate::import::printable(text) };
    let button = egui::Button::selectable(selected, (text, egui::Atom::grow())).truncate();
    ui.add(button.min_size(egui::vec2(ui.available_width(), ui.spacing().interact_size.y)))
}

/// Rows of one height, of which only those in sight are made. `reveal` scrolls one into sight.
fn list(
    ui: &mut Ui,
    name: &str,
    height: f32,
    count: usize,
    reveal: Option<usize>,
    mut each: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let step = ui.spacing().interact_size.y + 1.0;
        let area = ScrollArea::vertical().id_salt(name).max_height(height).auto_shrink([false, true]).animated(false);
        area.show_rows(ui, step - 1.0, count, |ui, rows| {
            if let Some(index) = reveal {
                let top = ui.cursor().top() + (index as f32 - rows.start as f32) * step;
                ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top - step..=top + 2.0 * step), None);
            }
            rows.for_each(|index| each(ui, index));
        });
    });
}
