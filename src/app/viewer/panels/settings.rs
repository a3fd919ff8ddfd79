//! The Scene and View sections: the numbers of instances and lights, the skinning method and the render options.

use std::ops::RangeInclusive;

use egui::{Checkbox, ComboBox, DragValue, Grid, Ui};

use crate::app::stage::Stage;
use crate::app::value_parsers::{MAX_INSTANCES, MAX_LIGHTS};
use crate::app::viewer::action::Action;
use crate::app::viewer::display_modes::{METHODS, VIEWS, method_name, toggle_weights};
use crate::app::viewer::files::FileCommand;
use crate::render::{Antialiasing, Backend, Posing, RenderOptions, Weights};
use crate::skinning::Method;

pub fn scene(
    ui: &mut Ui,
    instances: usize,
    stage: &Stage,
    method: Method,
    options: &mut RenderOptions,
    actions: &mut Vec<Action>,
) {
    Grid::new("scene").show(ui, |ui| {
        actions.extend(count_row(ui, "Instances", instances, 1..=MAX_INSTANCES).map(Action::SetInstanceCount));
        actions.extend(count_row(ui, "Lights", stage.light_count(), 0..=MAX_LIGHTS).map(Action::SetLightCount));
        let mut chosen = method;
        ui.label("Skinning");
        ComboBox::from_id_salt("method").selected_text(method_name(method)).width(150.0).show_ui(ui, |ui| {
            for choice in METHODS {
                ui.selectable_value(&mut chosen, choice, method_name(choice));
            }
        });
        ui.end_row();
        if chosen != method {
            actions.push(Action::SetMethod(chosen));
        }
        ui.label("Back end");
        radio_row(ui, &mut options.backend, &[(Backend::Gpu, "GPU"), (Backend::Cpu, "CPU")]);
        ui.end_row();
        ui.label("Posing");
        radio_row(ui, &mut options.posing, &[(Posing::Auto, "Auto"), (Posing::Gpu, "GPU"), (Posing::Cpu, "CPU")]);
        ui.end_row();
        let mut wanders = stage.description.wander;
        if ui.checkbox(&mut wanders, "Wander").on_hover_text("Mingle, and walk about (V)").changed() {
            actions.push(Action::ToggleWander);
        }
        if ui.button("Save scene...").on_hover_text("As a scene file, which names the models' files").clicked() {
            actions.push(Action::File(FileCommand::ShowSaveSceneDialog));
        }
        ui.end_row();
    });
}

pub fn view(
    ui: &mut Ui,
    options: &mut RenderOptions,
    mut turntable: bool,
    mut follow: bool,
    actions: &mut Vec<Action>,
) {
    radio_row(ui, &mut options.view, &VIEWS);
    Grid::new("view").show(ui, |ui| {
        ui.checkbox(&mut options.joints, "Joints");
        let mut shows_weights = options.weights != Weights::Hidden;
        if ui.checkbox(&mut shows_weights, "Weights").changed() {
            toggle_weights(&mut options.weights);
        }
        ui.end_row();
        ui.checkbox(&mut options.shadows, "Shadows");
        ui.checkbox(&mut options.antialias, "Anti-aliasing");
        ui.end_row();
        ui.checkbox(&mut options.background, "Background");
        ui.checkbox(&mut options.level_of_detail, "Levels of detail");
        ui.end_row();
        ui.checkbox(&mut options.occlusion, "Occlusion");
        let mut supersamples = options.antialiasing == Antialiasing::Supersampling;
        ui.add_enabled(options.antialias, Checkbox::new(&mut supersamples, "Supersampling"))
            .on_hover_text("Four samples for each pixel: finer than filtered edges, and up to four times slower");
        options.antialiasing = if supersamples { Antialiasing::Supersampling } else { Antialiasing::EdgeFilter };
        ui.end_row();
        if ui.checkbox(&mut turntable, "Turntable").changed() {
            actions.push(Action::ToggleTurntable);
        }
        if ui.checkbox(&mut follow, "Follow").on_hover_text("Keep the instance in view as it moves (C)").changed() {
            actions.push(Action::ToggleFollow);
        }
        ui.end_row();
    });
}

/// A row of a grid. Returns the new count, if it was changed.
fn count_row(ui: &mut Ui, label: &str, old: usize, range: RangeInclusive<u32>) -> Option<usize> {
    let mut count = old;
    ui.label(label);
    ui.add(DragValue::new(&mut count).range(range).speed((old as f64 * 0.02).max(0.1)).update_while_editing(false));
    ui.end_row();
    (count != old).then_some(count)
}

pub fn radio_row<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(choice, label) in choices {
            ui.selectable_value(value, choice, label);
        }
    });
}
