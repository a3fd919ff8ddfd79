//! One frame of the interface, from egui's input to what the renderer draws.

use egui::{Context, FullOutput, RawInput};
use glam::{UVec2, Vec2};

use super::{Viewer, panels};
use crate::gpu::Area;

pub fn context() -> Context {
    let context = Context::default();
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = egui::Color32::from_rgb(24, 27, 34);
        style.visuals.window_fill = egui::Color32::from_rgb(30, 34, 42);
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(185);
        style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(210);
        style.interaction.selectable_labels = false;
        style.spacing.button_padding.x = 5.0;
        style.spacing.item_spacing.x = 6.0;
        style.animation_time = 0.0;
    });
    context
}

impl Viewer {
    /// Lets `seconds` pass and handles `input`. Gives egui's output, and the part of the window left to the scene.
    pub(super) fn interact(&mut self, context: &Context, mut input: RawInput, seconds: f64) -> (FullOutput, Area) {
        self.dropped.extend(input.dropped_files.drain(..).map(|file| file.path().to_owned()));
        self.poll();
        if !context.text_edit_focused() {
            self.take_keys(&mut input.events);
        }
        self.settle_focus();
        self.advance(seconds);

        let mut rect = egui::Rect::NOTHING;
        let output = context.run_ui(input, |ui| {
            panels::show(self, ui);
            rect = ui.available_rect_before_wrap();
            self.viewport(ui, rect);
            panels::overlays(self, ui, rect);
        });
        self.settle_focus();

        let pixel = |point: egui::Pos2| (Vec2::new(point.x, point.y) * output.pixels_per_point).round().as_uvec2();
        let scene_area =
            Area { corner: pixel(rect.min), size: pixel(rect.max).saturating_sub(pixel(rect.min)).max(UVec2::ONE) };
        if std::mem::replace(&mut self.view_size, scene_area.size) != scene_area.size && self.keeps_frame {
            self.frame();
        }
        (output, scene_area)
    }
}
