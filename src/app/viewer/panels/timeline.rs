//! The transport across the foot of the window.

use egui::{Button, DragValue, Shape, Stroke, Ui, vec2};

use super::ruler;
use crate::animation::Wrap;
use crate::app::viewer::Viewer;

pub fn show(viewer: &mut Viewer, ui: &mut Ui) {
    ui.add_space(5.0);
    ui.horizontal_wrapped(|ui| {
        transport(viewer, ui);
        let (time, rate, duration) =
            (viewer.time(), viewer.args.stage.frame_rate, viewer.clip().map_or(0.0, |clip| clip.duration));
        let [frame, last] = [time, duration].map(|seconds| (f64::from(seconds) * rate).round());
        let (digits, whole) = (last.to_string().len(), format!("{duration:.2}"));
        ui.monospace(format!(" {time:>0$.2} / {whole} s   frame {frame:>digits$} / {last} ", whole.len()));
        manner(viewer, ui);
        if let Some(hold) = &viewer.hold {
            ui.colored_label(ui.visuals().warn_fg_color, if hold.at_rest { "Rest pose (A)" } else { "Last frame (A)" });
        }
    });
    ruler::show(viewer, ui);
    ui.add_space(3.0);
}

fn transport(viewer: &mut Viewer, ui: &mut Ui) {
    use Mark::{Back, Bar, Forth};
    if button(ui, &[Bar, Back, Back], "Previous key (Shift+Left)") {
        viewer.step_key(false);
    }
    if button(ui, &[Back, Bar], "Previous frame (Left)") {
        viewer.step_frame(false);
    }
    if button(ui, if viewer.is_playing() { &[Bar, Bar] } else { &[Forth] }, "Pause or play (Space)") {
        viewer.toggle_pause();
    }
    if button(ui, &[Bar, Forth], "Next frame (Right)") {
        viewer.step_frame(true);
    }
    if button(ui, &[Forth, Forth, Bar], "Next key (Shift+Right)") {
        viewer.step_key(true);
    }
}

/// The symbols are painted, since the built-in fonts lack them.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Back,
    Forth,
    Bar,
}

fn button(ui: &mut Ui, marks: &[Mark], hint: &str) -> bool {
    let response = ui.add(Button::new("").min_size(vec2(30.0, 20.0)));
    let color = ui.style().interact(&response).fg_stroke.color;
    let width = |mark: &Mark| if *mark == Mark::Bar { 4.5 } else { 7.5 };
    let mut left = response.rect.center() - vec2(marks.iter().map(width).sum::<f32>() / 2.0, 0.0);
    for mark in marks {
        let corners: &[(f32, f32)] = match mark {
            Mark::Back => &[(0.0, 0.0), (7.5, -5.0), (7.5, 5.0)],
            Mark::Forth => &[(0.0, -5.0), (7.5, 0.0), (0.0, 5.0)],
            Mark::Bar => &[(1.0, -5.0), (3.5, -5.0), (3.5, 5.0), (1.0, 5.0)],
        };
        ui.painter().add(Shape::convex_polygon(
            corners.iter().map(|&(x, y)| left + vec2(x, y)).collect(),
            color,
            Stroke::NONE,
        ));
        left.x += width(mark);
    }
    response.on_hover_text(hint).clicked()
}

fn manner(viewer: &mut Viewer, ui: &mut Ui) {
    let player = viewer.player();
    let (mut pace, mut reverse, mut wrap) = (player.speed.abs(), player.speed.is_sign_negative(), player.wrap);
    ui.separator();
    ui.label("Speed");
    ui.add(
        DragValue::new(&mut pace)
            .range(0.0..=100.0)
            .clamp_existing_to_range(false)
            .speed(0.01)
            .max_decimals(2)
            .suffix("x"),
    );
    ui.toggle_value(&mut reverse, "Reverse");
    ui.separator();
    for (choice, name) in [(Wrap::Loop, "Loop"), (Wrap::Once, "Once"), (Wrap::PingPong, "Ping-pong")] {
        ui.selectable_value(&mut wrap, choice, name);
    }
    let speed = if reverse { -pace } else { pace };
    if (speed.to_bits(), wrap) != (player.speed.to_bits(), player.wrap) {
        viewer.set_manner(speed, wrap);
    }
}
