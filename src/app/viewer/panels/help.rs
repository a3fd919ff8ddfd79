//! The help window, which lists the keyboard shortcuts and what the mouse does.

use egui::{Align2, Context, Grid, ScrollArea, Window};

use crate::app::viewer::shortcuts;
use crate::app::viewer::theme::COMMAND_KEY;

const MOUSE: [(&str, &str); 6] = [
    ("Drag", "Orbit"),
    ("Right or Shift+drag", "Pan"),
    ("Wheel", "Zoom to the pointer"),
    ("Click", "Select a joint, or an instance and a vertex"),
    ("On the timeline", "Wheel zooms, right drag pans"),
    ("Drop a file", "Open a model, or add its clips"),
];
const MIN_WIDTH_FOR_TWO_COLUMNS: f32 = 760.0;

pub fn show(context: &Context, open: &mut bool) {
    let screen = context.content_rect().size();
    let window = Window::new("Keyboard and mouse").open(open).collapsible(false).resizable(false);
    window.anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(context, |ui| {
        let lines: Vec<_> = shortcuts::all().iter().map(|line| (line.label, line.help)).chain(MOUSE).collect();
        let columns = if screen.x > MIN_WIDTH_FOR_TWO_COLUMNS { 2 } else { 1 };
        let rows = lines.len().div_ceil(columns);
        let height = screen.y - 80.0;
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            Grid::new("shortcuts").striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
                for row in 0..rows {
                    for &(input, help) in lines.iter().skip(row).step_by(rows) {
                        ui.strong(input.replace("Ctrl", COMMAND_KEY));
                        ui.label(help);
                    }
                    ui.end_row();
                }
            });
        });
    });
}
