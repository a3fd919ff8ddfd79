//! The menus in the viewport's corner: where the scene is seen from, and what is shown with it.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Align2, Area, Button, Context, DragValue, Id, Order, PopupCloseBehavior, Rect, Ui, vec2};

use crate::app::viewer::action::Action;
use crate::app::viewer::camera::{Axis, AxisView};
use crate::app::viewer::overlays::{Overlay, Overlays};

const MAX_GHOST_FRAMES: u32 = 120;

pub fn show(
    context: &Context,
    viewport: Rect,
    axis_view: Option<AxisView>,
    wireframe: bool,
    overlays: &Overlays,
) -> Vec<Action> {
    let mut actions = Vec::new();
    let area = Area::new(Id::unique("viewport menus")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
    area.fixed_pos(viewport.left_bottom() + vec2(8.0, -8.0)).show(context, |ui| {
        ui.horizontal(|ui| {
            // It stays open, so that several can be ticked.
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Overlays").config(config).ui(ui, |ui| overlay_menu(ui, wireframe, overlays, &mut actions));
            ui.menu_button(axis_view.map_or("Perspective", AxisView::name), |ui| view_menu(ui, &mut actions));
        });
    });
    actions
}

fn view_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    for (label, key, action) in [
        ("Front", "1", Action::LookAlong(Some(Axis::Front))),
        ("Side", "3", Action::LookAlong(Some(Axis::Side))),
        ("Top", "7", Action::LookAlong(Some(Axis::Top))),
        ("Perspective", "5", Action::LookAlong(None)),
        ("Frame the joint", "F", Action::FrameSelection),
        ("Frame the scene", "Shift+F", Action::FrameScene),
    ] {
        if ui.add(Button::new(label).shortcut_text(key)).clicked() {
            actions.push(action);
        }
    }
}

fn overlay_menu(ui: &mut Ui, wireframe: bool, overlays: &Overlays, actions: &mut Vec<Action>) {
    let overlay = |overlay| (overlays.shows(overlay), Action::ToggleOverlay(overlay));
    for (label, key, (mut is_on, action)) in [
        ("Wireframe", "Z", (wireframe, Action::ToggleWireframe)),
        ("Trails", "L", overlay(Overlay::Trails)),
        ("Foot contacts", "B", overlay(Overlay::Contacts)),
        ("Ghosts", "N", overlay(Overlay::Ghosts)),
    ] {
        if ui.checkbox(&mut is_on, label).on_hover_text(key).changed() {
            actions.push(action);
        }
    }
    let mut frames = overlays.ghosts.frames_apart;
    let field = DragValue::new(&mut frames).range(1..=MAX_GHOST_FRAMES).speed(0.1).suffix(" frames apart");
    if ui.add_enabled(overlays.shows(Overlay::Ghosts), field).changed() {
        actions.push(Action::SetGhostSpacing(frames));
    }
}
