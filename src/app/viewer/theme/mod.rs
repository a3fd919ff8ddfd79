//! The egui context, with the interface's colours, spacing, fonts and names of keys.

mod fonts;

use std::sync::Arc;

use egui::{Color32, Context};

use self::fonts::SystemFonts;

/// For X, Y and Z.
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 92, 92), Color32::from_rgb(110, 220, 90), Color32::from_rgb(90, 150, 255)];
/// For what lies before the playhead, and what lies after it.
pub const BEFORE_COLOR: Color32 = Color32::from_rgb(90, 190, 255);
pub const AFTER_COLOR: Color32 = Color32::from_rgb(255, 150, 70);

pub const KEY_COLOR: Color32 = Color32::from_rgb(255, 190, 60);

/// What the keyboard calls the modifier of shortcuts, which is egui's `Modifiers::COMMAND`.
pub const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

pub fn context() -> Context {
    let context = Context::default();
    context.add_font_provider(Arc::new(SystemFonts::default()));
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(24, 27, 34);
        style.visuals.window_fill = Color32::from_rgb(30, 34, 42);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        style.interaction.selectable_labels = false;
        style.spacing.button_padding.x = 5.0;
        style.spacing.item_spacing.x = 6.0;
        style.animation_time = 0.0;
    });
    context
}
