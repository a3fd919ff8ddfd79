//! The box over the viewport that shows a job's progress and the latest notice.

use std::time::Instant;

use egui::{Align2, Area, Color32, Context, Frame, Id, ProgressBar, Rect};

use crate::app::viewer::job::Progress;
use crate::app::viewer::notices::{Notice, Notices};
use crate::message::printable;

const ERROR_COLOR: Color32 = Color32::from_rgb(255, 130, 120);

/// Without `show_info`, a notice shows only if it is an error.
pub fn show(context: &Context, viewport: Rect, notices: &mut Notices, progress: Option<Progress>, show_info: bool) {
    let notice = notices.current().filter(|notice| notice.is_error() || show_info);
    if notice.is_none() && progress.is_none() {
        return;
    }
    let mut dismissed = false;
    let area = Area::new(Id::unique("messages"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(viewport.center_top() + egui::vec2(0.0, 8.0))
        .interactable(notice.is_some_and(Notice::is_error));
    area.show(context, |ui| {
        ui.set_max_width((viewport.width() - 40.0).clamp(100.0, 640.0));
        Frame::popup(ui.style()).show(ui, |ui| {
            if let Some(Progress { task, fraction }) = progress {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label(task);
                });
                if let Some(fraction) = fraction {
                    ui.add(ProgressBar::new(fraction).desired_width(200.0));
                }
            }
            let Some(Notice { text, expires }) = notice else { return };
            match expires {
                Some(expires) => {
                    ui.label(printable(text));
                    context.request_repaint_after(expires.saturating_duration_since(Instant::now()));
                }
                None => {
                    ui.colored_label(ERROR_COLOR, printable(text));
                    dismissed = ui.small_button("Dismiss").clicked();
                }
            }
        });
    });
    if dismissed {
        notices.dismiss();
    }
}
