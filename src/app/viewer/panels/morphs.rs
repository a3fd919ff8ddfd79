//! A slider for each name among the morphs, which sets keys when it is moved.

use std::collections::HashMap;

use egui::{Label, Slider, SliderClamping, Ui};

use super::widgets::{list, search_field};
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::PoseChange;
use crate::app::viewer::selection::Selected;
use crate::message::printable;

/// As many as the list shows without scrolling.
const MAX_WITHOUT_SEARCH: usize = 6;
pub const LIST_HEIGHT: f32 = 136.0;

/// The morphs of one name, such as a blink that the face, the lashes and the eyes each have a part in.
struct Group {
    label: String,
    morphs: Vec<usize>,
}

#[derive(Default)]
pub struct MorphSliders {
    search: String,
}

impl MorphSliders {
    pub fn show(&mut self, ui: &mut Ui, selected: Selected, can_edit: bool, actions: &mut Vec<Action>) {
        let mut groups = groups(selected.model().mesh_morph_names());
        if groups.len() > MAX_WITHOUT_SEARCH {
            let (_, query) = search_field(ui, &mut self.search, format!("Search morphs ({})", groups.len()));
            groups.retain(|group| query.matches(&group.label));
        }
        if groups.is_empty() {
            ui.weak("No morph has that in its name.");
            return;
        }
        let weights = selected.pose().morph_weights;
        ui.add_enabled_ui(can_edit, |ui| {
            list(ui, "morphs", LIST_HEIGHT, groups.len(), None, |ui, row| {
                let Group { label, morphs } = &groups[row];
                // Where a clip moves them apart, the slider shows the one that does most.
                let strongest = morphs.iter().map(|&morph| weights[morph]).max_by(|a, b| a.abs().total_cmp(&b.abs()));
                if let Some(weight) = weight_slider(ui, label, strongest.unwrap_or_default()) {
                    actions.extend(morphs.iter().map(|&morph| Action::Pose(PoseChange::MorphWeight(morph, weight))));
                }
            });
        });
    }
}

/// One row of a list. Returns the new weight if it was moved.
pub fn weight_slider(ui: &mut Ui, label: &str, mut weight: f32) -> Option<f32> {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 70.0;
        let slider = Slider::new(&mut weight, 0.0..=1.0).clamping(SliderClamping::Never);
        let is_moved = ui.add(slider.fixed_decimals(2).update_while_editing(false)).changed();
        ui.add(Label::new(printable(label)).truncate());
        is_moved
    });
    row.inner.then_some(weight)
}

/// In the order of their first morphs. A morph without a name is a group of its own.
fn groups(names: &[String]) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut by_name = HashMap::new();
    for (morph, name) in names.iter().enumerate() {
        if name.is_empty() {
            groups.push(Group { label: format!("morph {morph}"), morphs: vec![morph] });
            continue;
        }
        let group = *by_name.entry(name).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Group { label: name.clone(), morphs: Vec::new() });
        }
        groups[group].morphs.push(morph);
    }
    groups
}
