//! How many instances and lights there are, how they deform, and how they are drawn.

use egui::{ComboBox, DragValue, Grid, Ui};

use crate::app::values::{MOST_INSTANCES, MOST_LIGHTS};
use crate::app::viewer::Viewer;
use crate::render::{Backend, Posing, View, Weights};
use crate::skinning::Method;

pub const VIEWS: [(View, &str); 4] =
    [(View::Shaded, "Shaded"), (View::Albedo, "Albedo"), (View::Normal, "Normal"), (View::Depth, "Depth")];
const METHODS: [Method; 4] = [Method::Auto, Method::Linear, Method::DualQuaternion, Method::CentresOfRotation];

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::Auto => "As the file asks",
        Method::Linear => "Linear blending",
        Method::DualQuaternion => "Dual quaternions",
        Method::CentresOfRotation => "Centres of rotation",
    }
}

pub fn scene(viewer: &mut Viewer, ui: &mut Ui) {
    Grid::new("scene").show(ui, |ui| {
        if let Some(count) = count(ui, "Instances", viewer.actor().instances.len(), 1..=MOST_INSTANCES) {
            viewer.set_instances(count);
        }
        if let Some(count) = count(ui, "Lights", viewer.show.lamp_count(), 0..=MOST_LIGHTS) {
            viewer.show.set_lamps(count);
        }
        let mut method = viewer.method;
        ui.label("Skinning");
        ComboBox::from_id_salt("method").selected_text(method_name(method)).width(150.0).show_ui(ui, |ui| {
            METHODS.into_iter().for_each(|choice| drop(ui.selectable_value(&mut method, choice, method_name(choice))));
        });
        ui.end_row();
        if method != viewer.method {
            viewer.set_method(method);
        }
        let options = &mut viewer.show.options;
        ui.label("Back end");
        choices(ui, &mut options.backend, &[(Backend::Gpu, "GPU"), (Backend::Cpu, "CPU")]);
        ui.end_row();
        ui.label("Posing");
        choices(ui, &mut options.posing, &[(Posing::Auto, "Auto"), (Posing::Gpu, "GPU"), (Posing::Cpu, "CPU")]);
        ui.end_row();
    });
}

pub fn view(viewer: &mut Viewer, ui: &mut Ui) {
    choices(ui, &mut viewer.show.options.view, &VIEWS);
    Grid::new("view").show(ui, |ui| {
        ui.checkbox(&mut viewer.show.options.joints, "Joints");
        if ui.checkbox(&mut (viewer.show.options.weights != Weights::Hidden), "Weights").changed() {
            viewer.toggle_weights();
        }
        ui.end_row();
        let options = &mut viewer.show.options;
        ui.checkbox(&mut options.shadows, "Shadows");
        ui.checkbox(&mut options.antialias, "Anti-aliasing");
        ui.end_row();
        ui.checkbox(&mut options.background, "Background");
        ui.checkbox(&mut options.level_of_detail, "Levels of detail");
        ui.end_row();
        ui.checkbox(&mut viewer.show.turntable, "Turntable");
        if ui
            .checkbox(&mut viewer.following.is_some(), "Follow")
            .on_hover_text("Keep the instance in view as it travels (C)")
            .changed()
        {
            viewer.toggle_following();
        }
        ui.end_row();
    });
}

/// A row of a grid. The new count, if it was changed.
fn count(ui: &mut Ui, name: &str, old: usize, range: std::ops::RangeInclusive<u32>) -> Option<usize> {
    let mut count = old;
    ui.label(name);
    ui.add(DragValue::new(&mut count).range(range).speed((old as f64 * 0.02).max(0.1)).update_while_editing(false));
    ui.end_row();
    (count != old).then_some(count)
}

fn choices<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        choices.iter().for_each(|&(choice, name)| drop(ui.selectable_value(value, choice, name)));
    });
}
