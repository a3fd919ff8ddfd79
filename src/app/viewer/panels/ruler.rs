//! The timeline's ruler: frame numbers and key marks to scrub along, over a lane of keys that can be dragged.

use egui::{Align2, Color32, FontId, Id, Painter, Rangef, Rect, Sense, Shape, Ui, pos2, vec2};

use crate::app::viewer::action::Action;
use crate::app::viewer::editor::Edit;
use crate::app::viewer::overlays::contacts::{self, Footfall};
use crate::app::viewer::playback::{Playback, PlaybackCommand};
use crate::app::viewer::selection::Selected;

const HEIGHT: f32 = 46.0;
const KEY_LANE_HEIGHT: f32 = 17.0;
const MARGIN: f32 = 10.0;
/// How near to a key a press counts, in points.
const KEY_HIT_DISTANCE: f32 = 7.0;
/// Between frame numbers, in points.
const MIN_TICK_SPACING: f32 = 55.0;
const MAX_TICKS: f32 = 200.0;
const KEY_COLOR: Color32 = Color32::from_rgb(255, 190, 60);
const PLAYHEAD_COLOR: Color32 = Color32::from_rgb(90, 170, 255);

/// Converts between a clip's time and x on screen.
struct TimeAxis {
    x_range: Rangef,
    duration: f32,
}

impl TimeAxis {
    fn x(&self, time: f32) -> f32 {
        let fraction = if self.duration > 0.0 { time / self.duration } else { 0.0 };
        self.x_range.min + self.x_range.span() * fraction
    }

    fn time(&self, x: f32) -> f32 {
        ((x - self.x_range.min) / self.x_range.span()).clamp(0.0, 1.0) * self.duration
    }

    /// The x of each of `times` that is in the clip, without those nearer than `min_gap` to the one before.
    fn thinned_positions(&self, times: &[f32], min_gap: f32) -> Vec<f32> {
        let in_clip = times.iter().filter(|time| (0.0..=self.duration).contains(*time));
        let mut positions: Vec<f32> = in_clip.map(|&time| self.x(time)).collect();
        positions.dedup_by(|next, kept| *next - *kept < min_gap);
        positions
    }

    fn key_at(&self, times: &[f32], x: f32) -> Option<f32> {
        let distance = |time: f32| (self.x(time) - x).abs();
        let near = times.iter().copied().filter(|&time| distance(time) < KEY_HIT_DISTANCE);
        near.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }
}

#[derive(Default)]
pub struct Ruler {
    /// The time of the key that is being dragged.
    dragged_key: Option<f32>,
}

impl Ruler {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        selected: Selected,
        playback: &Playback,
        footfalls: &[Footfall],
        can_edit: bool,
        actions: &mut Vec<Action>,
    ) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
        let response = ui.interact(rect, Id::unique("ruler"), Sense::CLICK | Sense::DRAG);
        let axis = TimeAxis { x_range: rect.x_range().shrink(MARGIN), duration: selected.duration() };
        let (frame_lane, key_lane) = rect.split_top_bottom_at_y(rect.bottom() - KEY_LANE_HEIGHT);
        let keys = selected.editable_key_times();

        let pointer = response.interact_pointer_pos();
        let pressed_at = ui.input(|input| input.pointer.press_origin()).or(pointer);
        let pressed_in_lane = pressed_at.filter(|&point| key_lane.contains(point));
        let pressed_key = pressed_in_lane.and_then(|point| axis.key_at(keys.as_ref()?, point.x));
        if response.drag_started() && can_edit {
            self.dragged_key = pressed_key;
        }
        let pointer_time = pointer.map(|point| playback.nearest_frame(selected, axis.time(point.x)));
        let mut playhead = selected.time();
        match (self.dragged_key, pointer_time) {
            (Some(from), Some(to)) if response.drag_stopped() && from != to => {
                actions.push(Action::Edit(Edit::MoveKeys { from, to }));
            }
            (None, Some(time)) if ui.input(|input| input.modifiers.shift) => {
                let anchor = pressed_at.map_or(time, |point| playback.nearest_frame(selected, axis.time(point.x)));
                actions.push(Action::SelectRange(Some(anchor.min(time)..anchor.max(time))));
            }
            (None, Some(time)) => {
                // A click on a key goes exactly to it, even between frames.
                playhead = if response.dragged() { time } else { pressed_key.unwrap_or(time) };
                actions.push(Action::Playback(PlaybackCommand::Seek(playhead)));
            }
            _ => {}
        }
        if !response.dragged() {
            self.dragged_key = None;
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
        if let Some(range) = selected.selection.range() {
            let area = Rect::from_x_y_ranges(axis.x(range.start)..=axis.x(range.end), rect.y_range());
            painter.rect_filled(area, 0.0, PLAYHEAD_COLOR.gamma_multiply(0.25));
        }
        paint_frame_numbers(&painter, frame_lane, &axis, playback.frame_rate as f32);
        let mark_range = frame_lane.bottom() - 7.0..=frame_lane.bottom() - 1.0;
        for x in axis.thinned_positions(&selected.clip_key_times(), 3.0) {
            painter.vline(x, mark_range.clone(), (1.0, KEY_COLOR.gamma_multiply(0.65)));
        }
        contacts::paint_on_timeline(&painter, key_lane, footfalls, |time| axis.x(time));
        paint_key_lane(&painter, key_lane, &axis, keys.as_deref());
        if let Some(time) = pointer_time.filter(|_| self.dragged_key.is_some()) {
            paint_key(&painter, key_lane, axis.x(time), Color32::WHITE);
        }
        painter.vline(axis.x(playhead), rect.y_range(), (2.0, PLAYHEAD_COLOR));
    }
}

fn paint_frame_numbers(painter: &Painter, lane: Rect, axis: &TimeAxis, frame_rate: f32) {
    let frames = axis.duration * frame_rate;
    let step = round_step((frames * MIN_TICK_SPACING / axis.x_range.span().max(1.0)).max(1.0));
    let last_tick = ((frames + 1e-3) / step).min(MAX_TICKS) as u32;
    for tick in 0..=last_tick {
        let frame = tick as f32 * step;
        let x = axis.x(frame / frame_rate);
        painter.vline(x, lane.top()..=lane.top() + 16.0, (1.0, Color32::from_gray(70)));
        let (anchor, offset) =
            if x > lane.right() - 40.0 { (Align2::RIGHT_TOP, -4.0) } else { (Align2::LEFT_TOP, 4.0) };
        let position = pos2(x + offset, lane.top() + 2.0);
        painter.text(position, anchor, frame.to_string(), FontId::proportional(11.0), Color32::from_gray(160));
    }
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `min_step`.
fn round_step(min_step: f32) -> f32 {
    let power_of_ten = 10f32.powf(min_step.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power_of_ten);
    steps.into_iter().find(|&step| step >= min_step).unwrap_or(10.0 * power_of_ten)
}

fn paint_key_lane(painter: &Painter, lane: Rect, axis: &TimeAxis, keys: Option<&[f32]>) {
    painter.hline(lane.x_range(), lane.top(), (1.0, Color32::from_gray(45)));
    let Some(keys) = keys else {
        let position = lane.left_center() + vec2(MARGIN + 6.0, 0.0);
        let hint = "Select a joint to edit its keys";
        painter.text(position, Align2::LEFT_CENTER, hint, FontId::proportional(11.0), Color32::from_gray(120));
        return;
    };
    for x in axis.thinned_positions(keys, 5.0) {
        paint_key(painter, lane, x, KEY_COLOR);
    }
}

fn paint_key(painter: &Painter, lane: Rect, x: f32, color: Color32) {
    let centre = pos2(x, lane.center().y);
    let diamond = [vec2(0.0, -5.5), vec2(4.5, 0.0), vec2(0.0, 5.5), vec2(-4.5, 0.0)].map(|offset| centre + offset);
    painter.add(Shape::convex_polygon(diamond.into(), color, (1.0, Color32::BLACK)));
}
