//! Notices, progress and the list of keys.

use std::time::Duration;

use egui::{Align2, Area, Context, Frame, Grid, Id, ProgressBar, Rect, ScrollArea, Window};

use crate::app::viewer::Viewer;
use crate::app::viewer::keys::BINDINGS;
use crate::import::printable;

const MOUSE: [(&str, &str); 5] = [
    ("Drag", "Orbit"),
    ("Right or Shift+drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Pick an instance or a joint"),
    ("Drop a file", "Open a model, or add its clips"),
];

pub fn show(viewer: &mut Viewer, context: &Context, scene: Rect) {
    // Long enough to read.
    let lifetime = |text: &str| Duration::from_millis(1500 + 40 * text.len() as u64);
    viewer.notice.take_if(|notice| !notice.is_error && notice.since.elapsed() > lifetime(&notice.text));
    // Without the interface, the picture stays clean of all but trouble.
    let notice = viewer.notice.as_ref().filter(|notice| notice.is_error || viewer.panels.visible);
    let progress = viewer.job.as_ref().map(|job| job.progress());
    if notice.is_none() && progress.is_none() {
        return;
    }
    let mut dismissed = false;
    let area = Area::new(Id::unique("messages"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(scene.center_top() + egui::vec2(0.0, 8.0));
    area.interactable(notice.is_some_and(|notice| notice.is_error)).show(context, |ui| {
        ui.set_max_width((scene.width() - 40.0).clamp(100.0, 640.0));
        Frame::popup(ui.style()).show(ui, |ui| {
            if let Some(progress) = progress {
                ui.horizontal(|ui| (ui.spinner(), ui.label(progress.doing)));
                progress.fraction.map(|fraction| ui.add(ProgressBar::new(fraction).desired_width(200.0)));
            }
            match notice {
                Some(notice) if notice.is_error => {
                    ui.colored_label(egui::Color32::from_rgb(255, 130, 120), printable(&notice.text));
                    dismissed = ui.small_button("Dismiss").clicked();
                }
                Some(notice) => {
                    ui.label(printable(&notice.text));
                    context.request_repaint_after(lifetime(&notice.text).saturating_sub(notice.since.elapsed()));
                }
                None => {}
            }
        });
    });
    viewer.notice.take_if(|_| dismissed);
}

pub fn help(viewer: &mut Viewer, context: &Context) {
    let lines: Vec<_> = BINDINGS.iter().map(|binding| (binding.label, binding.help)).chain(MOUSE).collect();
    let room = context.content_rect().size();
    let rows = lines.len().div_ceil(if room.x > 760.0 { 2 } else { 1 });
    let window = Window::new("Keys and mouse").open(&mut viewer.panels.help).collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        ScrollArea::vertical().max_height(room.y - 80.0).show(ui, |ui| {
            Grid::new("keys").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
                for row in 0..rows {
                    for &(keys, help) in lines.iter().skip(row).step_by(rows) {
                        ui.strong(keys);
                        ui.label(help);
                    }
                    ui.end_row();
                }
            });
        });
    });
}
