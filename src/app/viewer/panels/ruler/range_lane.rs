//! The lane in which a range is dragged out and adjusted. It draws how a change eases in and out.

use std::ops::Range;

use egui::{Align2, Color32, CursorIcon, Id, Painter, Rect, Shape, pos2};

use super::lane::{Lane, PLAYHEAD_COLOR, small_text};
use crate::app::viewer::action::Action;
use crate::app::viewer::playback::PlaybackCommand;

/// How near to an end of the range a press takes hold of it, in points.
const END_HIT_DISTANCE: f32 = 6.0;
/// The width that the range's frame numbers need.
const LABEL_WIDTH: f32 = 80.0;

#[derive(Clone, Copy)]
struct Drag {
    lane: Id,
    /// The end that holds still.
    anchor: f32,
    /// Where the playhead was before it began to follow the pointer.
    playhead: f32,
}

#[derive(Default)]
pub struct RangeLane {
    drag: Option<Drag>,
}

impl RangeLane {
    pub fn is_dragged(&self) -> bool {
        self.drag.is_some()
    }

    /// `all_lanes` paints over the whole timeline.
    pub fn show(&mut self, lane: &Lane, all_lanes: &Painter, actions: &mut Vec<Action>) {
        self.drag(lane, true, actions);
        let Some(range) = lane.inputs.selected.selection.range() else {
            return lane.hint("Drag here to select a range");
        };
        if lane.response.hover_pos().is_some_and(|point| opposite_end(lane, point.x).is_some()) {
            lane.response.ctx.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let x_range = lane.axis.x(range.start)..=lane.axis.x(range.end);
        let clicked = lane.pointer().filter(|_| lane.response.clicked());
        if clicked.is_some_and(|point| !x_range.contains(&point.x) && opposite_end(lane, point.x).is_none()) {
            actions.push(Action::SelectRange(None));
        }
        let shaded = Rect::from_x_y_ranges(x_range, all_lanes.clip_rect().y_range());
        all_lanes.rect_filled(shaded, 0.0, PLAYHEAD_COLOR.gamma_multiply(0.12));
        paint(lane, range);
    }

    /// Selects a range by a drag in `lane`. The playhead shows the moving end meanwhile, and is left in the range.
    pub fn drag(&mut self, lane: &Lane, can_grab_ends: bool, actions: &mut Vec<Action>) {
        if let Some(origin) = lane.drag_origin() {
            let anchor = opposite_end(lane, origin.x).filter(|_| can_grab_ends).unwrap_or(lane.frame_at(origin.x));
            self.drag = Some(Drag { lane: lane.response.id, anchor, playhead: lane.inputs.selected.time() });
        }
        let Some(Drag { anchor, playhead, .. }) = self.drag.filter(|drag| drag.lane == lane.response.id) else {
            return;
        };
        if let Some(time) = lane.pointer().map(|point| lane.frame_at(point.x)) {
            let range = anchor.min(time)..anchor.max(time);
            let shown = match (lane.response.dragged(), range.contains(&playhead)) {
                (true, _) => time,
                (false, true) => playhead,
                (false, false) => range.start.midpoint(range.end),
            };
            let shown = lane.inputs.playback.nearest_frame(lane.inputs.selected, shown);
            actions.extend([Action::Playback(PlaybackCommand::Seek(shown)), Action::SelectRange(Some(range))]);
        }
        if !lane.response.dragged() {
            self.drag = None;
        }
    }
}

/// If `x` is on one end of the range, the time of the other.
fn opposite_end(lane: &Lane, x: f32) -> Option<f32> {
    let Range { start, end } = lane.inputs.selected.selection.range()?;
    let [to_start, to_end] = [start, end].map(|time| (lane.axis.x(time) - x).abs());
    (to_start.min(to_end) < END_HIT_DISTANCE).then_some(if to_start < to_end { end } else { start })
}

fn paint(lane: &Lane, times: Range<f32>) {
    let Lane { painter, axis, inputs, .. } = lane;
    let rect = lane.rect.shrink2([0.0, 1.5].into());
    let (range, duration) = (inputs.tools.edit_range(inputs.selected, times), inputs.selected.duration());
    let mut mesh = egui::Mesh::default();
    let columns = (axis.x(0.0).max(rect.left()) as i32..axis.x(duration).min(rect.right()) as i32).map(|x| x as f32);
    for x in columns {
        let top = rect.bottom() - rect.height() * range.weight(axis.time(x + 0.5), duration);
        if top < rect.bottom() {
            let column = Rect::from_min_max(pos2(x, top), pos2(x + 1.0, rect.bottom()));
            mesh.add_colored_rect(column, PLAYHEAD_COLOR.gamma_multiply(0.45));
        }
    }
    painter.add(Shape::mesh(mesh));

    let [left, right] = [range.start, range.end].map(|time| axis.x(time));
    for x in [left, right] {
        painter.vline(x, rect.y_range(), (3.0, Color32::from_gray(225)));
    }
    let [first, last] = [range.start, range.end].map(|time| inputs.playback.frame_at(time));
    let (anchor, x) = match right - left {
        LABEL_WIDTH.. => (Align2::LEFT_CENTER, left.max(rect.left()) + 6.0),
        _ if right + LABEL_WIDTH < rect.right() => (Align2::LEFT_CENTER, right + 6.0),
        _ => (Align2::RIGHT_CENTER, left - 6.0),
    };
    small_text(painter, pos2(x, rect.center().y), anchor, format!("{first} to {last}"), Color32::WHITE);
}
