//! The menus in the viewport's corner: where the scene is seen from, and what is shown with it.

use egui::{Align2, Area, Context, Id, Order, Rect, Ui, vec2};

use crate::app::viewer::action::Action;
use crate::app::viewer::overlays::{Overlay, Overlays};

pub fn show(context: &Context, viewport: Rect, overlays: &Overlays) -> Vec<Action> {
    let mut actions = Vec::new();
    let area = Area::new(Id::unique("viewport menus")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
    area.fixed_pos(viewport.left_bottom() + vec2(8.0, -8.0)).show(context, |ui| {
        ui.horizontal(|ui| {
            ui.menu_button("Overlays", |ui| overlay_menu(ui, overlays, &mut actions));
        });
    });
    actions
}

fn overlay_menu(ui: &mut Ui, overlays: &Overlays, actions: &mut Vec<Action>) {
    for (overlay, label) in [(Overlay::Trails, "Trails"), (Overlay::Contacts, "Foot contacts")] {
        if ui.checkbox(&mut overlays.shows(overlay), label).changed() {
            actions.push(Action::ToggleOverlay(overlay));
        }
    }
}
