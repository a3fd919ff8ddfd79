//! The lane of frame numbers, along which the playhead is dragged.

use egui::{Align2, Color32, pos2};

use super::lane::{Lane, round_step, small_text};
use crate::app::viewer::action::Action;
use crate::app::viewer::playback::PlaybackCommand;

/// Between frame numbers, in points.
const MIN_TICK_SPACING: f32 = 55.0;
const MAX_TICKS: usize = 200;

pub fn scrub(lane: &Lane, actions: &mut Vec<Action>) {
    actions.extend(lane.pointer().map(|point| Action::Playback(PlaybackCommand::Seek(lane.frame_at(point.x)))));
}

pub fn paint(lane: &Lane) {
    let Lane { rect, painter, axis, .. } = lane;
    let frame_rate = lane.inputs.playback.frame_rate as f32;
    let step = round_step((axis.seconds_per_point() * frame_rate * MIN_TICK_SPACING).max(1.0));
    let tick_at = |time: f32| ((time * frame_rate + 1e-3) / step) as u32;
    for tick in (tick_at(axis.times.min)..=tick_at(axis.times.max)).take(MAX_TICKS) {
        let frame = tick as f32 * step;
        let x = axis.x(frame / frame_rate);
        if x < rect.left() {
            continue;
        }
        painter.vline(x, rect.y_range(), (1.0, Color32::from_gray(70)));
        let (anchor, offset) =
            if x > rect.right() - 40.0 { (Align2::RIGHT_TOP, -4.0) } else { (Align2::LEFT_TOP, 4.0) };
        small_text(painter, pos2(x + offset, rect.top() + 2.0), anchor, frame, Color32::from_gray(160));
    }
}
