//! The timeline's transport controls: its buttons, the time, the speed and the wrap mode.

use egui::{Button, DragValue, Shape, Stroke, Ui, vec2};

use crate::animation::{Player, Wrap};
use crate::app::viewer::action::Action;
use crate::app::viewer::playback::{Direction, Playback, PlaybackCommand, PoseOverride};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::theme::KEY_COLOR;

/// A part of a button's icon. Icons are painted, since the built-in fonts lack them.
#[derive(Clone, Copy, PartialEq)]
enum IconPart {
    Left,
    Right,
    Bar,
    Key,
}

pub fn show(ui: &mut Ui, selected: Selected, playback: &Playback, actions: &mut Vec<Action>) {
    transport_buttons(ui, playback.is_playing(), actions);
    ui.monospace(time_label(selected.time(), selected.duration(), playback));
    speed_and_wrap(ui, selected.player(), actions);
    if let Some(freeze) = playback.freeze() {
        let label = if freeze == PoseOverride::RestPose { "Rest pose (A)" } else { "Last frame (A)" };
        ui.colored_label(ui.visuals().warn_fg_color, label);
    }
}

/// Padded, so that its width stays the same as time runs.
fn time_label(time: f32, duration: f32, playback: &Playback) -> String {
    let (frame, last_frame) = (playback.frame_at(time), playback.frame_at(duration).to_string());
    let duration = format!("{duration:.2}");
    let (time_width, frame_width) = (duration.len(), last_frame.len());
    format!(" {time:>time_width$.2} / {duration} s   frame {frame:>frame_width$} / {last_frame} ")
}

fn transport_buttons(ui: &mut Ui, is_playing: bool, actions: &mut Vec<Action>) {
    use IconPart::{Bar, Key, Left, Right};
    let buttons: [(&[IconPart], _, _); 7] = [
        (&[Bar, Left, Left], "First frame (Home)", PlaybackCommand::Seek(0.0)),
        (&[Key, Left], "Previous key (Shift+Left)", PlaybackCommand::StepKey(Direction::Backward)),
        (&[Left, Bar], "Previous frame (Left)", PlaybackCommand::StepFrame(Direction::Backward)),
        (if is_playing { &[Bar, Bar] } else { &[Right] }, "Pause or play (Space)", PlaybackCommand::TogglePause),
        (&[Bar, Right], "Next frame (Right)", PlaybackCommand::StepFrame(Direction::Forward)),
        (&[Right, Key], "Next key (Shift+Right)", PlaybackCommand::StepKey(Direction::Forward)),
        (&[Right, Right, Bar], "Last frame (End)", PlaybackCommand::Seek(f32::MAX)),
    ];
    for (icon, tooltip, command) in buttons {
        if icon_button(ui, icon).on_hover_text(tooltip).clicked() {
            actions.push(Action::Playback(command));
        }
    }
}

fn icon_button(ui: &mut Ui, icon: &[IconPart]) -> egui::Response {
    let response = ui.add(Button::new("").min_size(vec2(30.0, 20.0)));
    let color = ui.style().interact(&response).fg_stroke.color;
    let width = |part: &IconPart| match part {
        IconPart::Bar => 4.5,
        IconPart::Key => 10.0,
        IconPart::Left | IconPart::Right => 7.5,
    };
    let mut origin = response.rect.center() - vec2(icon.iter().map(width).sum::<f32>() / 2.0, 0.0);
    for part in icon {
        let corners: &[(f32, f32)] = match part {
            IconPart::Left => &[(0.0, 0.0), (7.5, -5.0), (7.5, 5.0)],
            IconPart::Right => &[(0.0, -5.0), (7.5, 0.0), (0.0, 5.0)],
            IconPart::Bar => &[(1.0, -5.0), (3.5, -5.0), (3.5, 5.0), (1.0, 5.0)],
            IconPart::Key => &[(1.0, 0.0), (5.0, -5.0), (9.0, 0.0), (5.0, 5.0)],
        };
        let points = corners.iter().map(|&(x, y)| origin + vec2(x, y)).collect();
        let color = if *part == IconPart::Key { KEY_COLOR } else { color };
        ui.painter().add(Shape::convex_polygon(points, color, Stroke::NONE));
        origin.x += width(part);
    }
    response
}

fn speed_and_wrap(ui: &mut Ui, player: Player, actions: &mut Vec<Action>) {
    let mut magnitude = player.speed.abs();
    let mut reverse = player.speed.is_sign_negative();
    let mut wrap = player.wrap;
    ui.separator();
    ui.label("Speed");
    let field = DragValue::new(&mut magnitude).range(0.0..=100.0).clamp_existing_to_range(false);
    ui.add(field.speed(0.01).max_decimals(2).suffix("x"));
    ui.toggle_value(&mut reverse, "Reverse");
    ui.separator();
    for (choice, name) in [(Wrap::Loop, "Loop"), (Wrap::Once, "Once"), (Wrap::PingPong, "Ping-pong")] {
        ui.selectable_value(&mut wrap, choice, name);
    }
    let speed = if reverse { -magnitude } else { magnitude };
    // By bits, since a speed of zero can be reversed too.
    if speed.to_bits() != player.speed.to_bits() || wrap != player.wrap {
        actions.push(Action::Playback(PlaybackCommand::SetSpeedAndWrap(speed, wrap)));
    }
}
