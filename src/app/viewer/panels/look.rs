//! The Look section: the environment, the sun, the background, the exposure, the lens and the turntable's pace.

use egui::{ComboBox, DragValue, Grid, Ui};
use glam::Vec3;

use super::settings::radio_row;
use crate::app::stage::Stage;
use crate::app::value_parsers::{DURATIONS, FIELDS_OF_VIEW, STOPS};
use crate::app::viewer::action::Action;
use crate::app::viewer::files::FileCommand;
use crate::render::{RenderOptions, ToneMap};
use crate::scene::{Background, Look, Sun};

pub fn show(ui: &mut Ui, stage: &Stage, options: &mut RenderOptions, actions: &mut Vec<Action>) {
    let (mut look, mut duration) = (stage.description.look.clone(), stage.period);
    Grid::new("look").show(ui, |ui| {
        row(ui, "Environment", |ui| {
            if ui.selectable_label(look.environment.is_none(), "Studio").clicked() {
                look.environment = None;
            }
            let from_file = ui.selectable_label(look.environment.is_some(), "File...");
            if from_file.on_hover_text("Open a .hdr or .exr file, or drop one on the window").clicked() {
                actions.push(Action::File(FileCommand::ShowOpenDialog));
            }
        });
        row(ui, "Sun", |ui| sun(ui, stage, &mut look));
        row(ui, "Background", |ui| background(ui, &mut look.background));
        row(ui, "Tone map", |ui| {
            radio_row(ui, &mut options.tone_map, &[(ToneMap::Neutral, "Neutral"), (ToneMap::Aces, "ACES")]);
        });
        row(ui, "Exposure", |ui| {
            ui.add(DragValue::new(&mut options.exposure).range(STOPS).speed(0.02).suffix(" stops"));
        });
        row(ui, "Field of view", |ui| {
            let mut degrees = stage.scene.camera.fov_y.to_degrees();
            if ui.add(degrees_field(&mut degrees).range(FIELDS_OF_VIEW).update_while_editing(false)).changed() {
                look.fov_y = Some(degrees.to_radians());
            }
        });
        row(ui, "Duration", |ui| {
            let field = DragValue::new(&mut duration).range(DURATIONS).speed(0.1).suffix(" s");
            ui.add(field.update_while_editing(false)).on_hover_text("Of one turn of the turntable and of the lights");
        });
    });
    if look != stage.description.look {
        actions.push(Action::SetLook(look));
    }
    if duration != stage.period {
        actions.push(Action::SetDuration(duration));
    }
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

fn degrees_field(degrees: &mut f32) -> DragValue<'_> {
    DragValue::new(degrees).speed(0.5).max_decimals(0).suffix("°")
}

fn sun(ui: &mut Ui, stage: &Stage, look: &mut Look) {
    let mut shines = look.sun != Sun::Off;
    if ui.checkbox(&mut shines, "On").changed() {
        look.sun = if shines { Sun::KeyLight } else { Sun::Off };
    }
    if shines {
        let mut angles = if let Sun::At(angles) = look.sun { angles } else { stage.scene.lighting.sun_angles() };
        let azimuth = ui.add(degrees_field(&mut angles.x)).on_hover_text("Azimuth");
        let elevation = ui.add(degrees_field(&mut angles.y).range(-90.0..=90.0)).on_hover_text("Elevation");
        if azimuth.changed() || elevation.changed() {
            look.sun = Sun::At(angles);
        }
    }
}

fn background(ui: &mut Ui, background: &mut Background) {
    let color = if let Background::Color(color) = *background { color } else { Vec3::ONE };
    let choices = [
        (Background::Gradient, "Gradient"),
        (Background::Color(color), "Colour"),
        (Background::Environment, "Environment"),
    ];
    let name = choices.iter().find(|(choice, _)| choice == background).map_or("", |(_, name)| name);
    ComboBox::from_id_salt("background").selected_text(name).width(60.0).show_ui(ui, |ui| {
        for (choice, name) in choices {
            ui.selectable_value(background, choice, name);
        }
    });
    if let Background::Color(color) = background {
        ui.color_edit_button_rgb(color.as_mut());
    }
}
