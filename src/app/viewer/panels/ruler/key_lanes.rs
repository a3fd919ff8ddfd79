//! The lanes of the clip's keys and of the joint's, in which keys are clicked, selected by box and dragged.
//!
//! Keys are found by bisection, so the work follows the lane's width and not the clip's length.

use std::ops::RangeInclusive;

use egui::{Color32, CursorIcon, Id, Rangef, Rect, Shape, pos2, vec2};

use super::lane::Lane;
use crate::animation::Clip;
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{Edit, KeyCommand};
use crate::app::viewer::playback::PlaybackCommand;
use crate::app::viewer::theme::KEY_COLOR;
use crate::motion::edit::{KeySelection, TrackId};

/// How near to a key a press counts, in points.
const HIT_DISTANCE: f32 = 7.0;
/// Keys nearer than this, in points, are drawn as one bar.
const BAR_GAP: f32 = 5.0;

enum Drag {
    /// From this time.
    Box(f32),
    /// Of these keys, held at this time.
    Move(KeySelection, f32),
}

#[derive(Default)]
pub struct KeyLanes {
    /// With the lane that it began in.
    drag: Option<(Id, Drag)>,
}

impl KeyLanes {
    pub fn show(&mut self, clip_lane: &Lane, joint_lane: &Lane, actions: &mut Vec<Action>) {
        let inputs = clip_lane.inputs;
        let editable = inputs.selected.editable_tracks();
        if editable.is_empty() {
            joint_lane.hint("Select a joint to edit its keys");
        }
        let Some(clip) = inputs.selected.clip() else { return };
        let all = LaneKeys { clip, tracks: TrackId::all(clip).collect() };
        let own = LaneKeys { clip, tracks: editable.into_iter().map(|track| (track, track.times(clip))).collect() };

        let selection = inputs.tools.selected_keys.as_ref();
        let is_whole_clip = |keys: &&KeySelection| all.select(keys.times()).as_ref() == Some(keys);
        self.interact(clip_lane, &all, selection.filter(is_whole_clip), actions);
        self.interact(joint_lane, &own, selection, actions);

        let (selection, shift) = match &self.drag {
            Some((_, Drag::Move(keys, held))) => {
                let destination = [clip_lane, joint_lane].into_iter().find_map(|lane| destination(lane, keys, *held));
                (Some(keys), destination.map_or(0.0, |time| time - keys.times().start()))
            }
            _ => (selection, 0.0),
        };
        all.paint(clip_lane, KEY_COLOR.gamma_multiply(0.6), selection.filter(is_whole_clip), shift);
        own.paint(joint_lane, KEY_COLOR, selection, shift);
    }

    fn interact(&mut self, lane: &Lane, keys: &LaneKeys, selection: Option<&KeySelection>, actions: &mut Vec<Action>) {
        if let Some(origin) = lane.drag_origin() {
            self.drag = Some((lane.response.id, keys.start_drag(lane, origin.x, selection)));
        }
        let pointer = lane.pointer();
        if let Some(point) = pointer.filter(|_| lane.response.clicked()) {
            // A click on a key goes exactly to it, even between frames.
            let key = keys.nearest(lane, point.x);
            actions.push(Action::Playback(PlaybackCommand::Seek(key.unwrap_or(lane.frame_at(point.x)))));
            actions.push(Action::SelectKeys(key.and_then(|time| keys.select(time..=time))));
        }
        let Some((_, drag)) = self.drag.as_ref().filter(|(id, _)| *id == lane.response.id) else { return };
        match (drag, pointer) {
            (&Drag::Box(from), Some(point)) => {
                let to = lane.axis.time(point.x);
                let x_range = lane.axis.x(from.min(to))..=lane.axis.x(from.max(to));
                lane.paint_selection_box(Rect::from_x_y_ranges(x_range, lane.rect.y_range()));
                actions.push(Action::SelectKeys(keys.select(from.min(to)..=from.max(to))));
            }
            (Drag::Move(moved, _), _) if lane.response.dragged() => {
                actions.extend((selection != Some(moved)).then(|| Action::SelectKeys(Some(moved.clone()))));
                lane.response.ctx.set_cursor_icon(CursorIcon::Grabbing);
            }
            (Drag::Move(moved, held), _) => {
                let time = destination(lane, moved, *held).filter(|time| (time - moved.times().start()).abs() > 1e-4);
                actions.extend(time.map(|time| Action::Edit(Edit::Keys(KeyCommand::Move(time)))));
            }
            _ => {}
        }
        if !lane.response.dragged() {
            self.drag = None;
        }
    }
}

/// The time to which a drag brings the first of `keys`. The held one goes to a frame, and all stay in the clip.
fn destination(lane: &Lane, keys: &KeySelection, held: f32) -> Option<f32> {
    let (first, last) = keys.times().into_inner();
    let time = lane.frame_at(lane.pointer()?.x) - (held - first);
    Some(time.min(lane.inputs.selected.duration() - (last - first)).max(0.0))
}

/// The tracks that one lane shows, each with the times of its keys.
struct LaneKeys<'a> {
    clip: &'a Clip,
    tracks: Vec<(TrackId, &'a [f32])>,
}

impl LaneKeys<'_> {
    fn select(&self, times: RangeInclusive<f32>) -> Option<KeySelection> {
        KeySelection::new(self.clip, self.tracks.iter().map(|(track, _)| *track), times)
    }

    /// A press on selected keys, or on one that stands alone, moves them. Any other draws a box.
    fn start_drag(&self, lane: &Lane, x: f32, selection: Option<&KeySelection>) -> Drag {
        let (time, key) = (lane.axis.time(x), self.nearest(lane, x));
        let moved = match (selection, key) {
            _ if !lane.inputs.can_edit => None,
            (Some(keys), Some(key)) if keys.times().contains(&key) => Some(Drag::Move(keys.clone(), key)),
            (_, Some(key)) if self.stands_alone(lane, key) => self.select(key..=key).map(|keys| Drag::Move(keys, key)),
            _ => None,
        };
        moved.unwrap_or(Drag::Box(time))
    }

    /// Whether there is room beside the key at `time` to begin a box. One frame of a capture never stands alone.
    fn stands_alone(&self, lane: &Lane, time: f32) -> bool {
        if self.tracks.iter().any(|(track, _)| track.is_dense_at(self.clip, time)) {
            return false;
        }
        let room = 3.0 * HIT_DISTANCE * lane.axis.seconds_per_point();
        self.select(time - room..=time + room).is_some_and(|near| near.times().end() - near.times().start() < 2e-4)
    }

    /// The time of the key under `x`.
    fn nearest(&self, lane: &Lane, x: f32) -> Option<f32> {
        let time = lane.axis.time(x);
        let neighbours = self.tracks.iter().flat_map(|(_, times)| {
            let next = times.partition_point(|&key| key < time);
            &times[next.saturating_sub(1)..times.len().min(next + 1)]
        });
        let nearest = neighbours.copied().min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs()));
        nearest.filter(|&key| (lane.axis.x(key) - x).abs() < HIT_DISTANCE)
    }

    /// The selected keys are painted over the others, `shift` seconds later.
    fn paint(&self, lane: &Lane, color: Color32, selection: Option<&KeySelection>, shift: f32) {
        let in_view = Rangef::new(lane.axis.time(lane.rect.left()), lane.axis.time(lane.rect.right()));
        let tracks: Vec<_> = self.tracks.iter().map(|(_, times)| *times).collect();
        paint_marks(lane, &marks(lane, &tracks, in_view), 0.0, color);
        if let Some(keys) = selection {
            let selected = self.tracks.iter().filter(|(track, _)| keys.tracks().binary_search(track).is_ok());
            let tracks: Vec<_> = selected.map(|(_, times)| *times).collect();
            let times =
                Rangef::new(keys.times().start().max(in_view.min - shift), keys.times().end().min(in_view.max - shift));
            paint_marks(lane, &marks(lane, &tracks, times), shift, Color32::WHITE);
        }
    }
}

/// The keys of `tracks` at `times`: each alone, or a run of them that are too close to tell apart.
fn marks(lane: &Lane, tracks: &[&[f32]], times: Rangef) -> Vec<Rangef> {
    let (gap, end) = (BAR_GAP * lane.axis.seconds_per_point(), times.max + 1e-4);
    let first_after = |time: f32| {
        let keys = tracks.iter().filter_map(|keys| keys.get(keys.partition_point(|&key| key <= time)));
        keys.copied().reduce(f32::min).filter(|&key| key <= end)
    };
    // Any track's last key within the gap will do, as long as it gets on.
    let close_after = |time: f32| {
        let last = |keys: &&[f32]| keys[..keys.partition_point(|&key| key <= end.min(time + gap))].last().copied();
        tracks.iter().filter_map(last).find(|&key| key > time)
    };
    let mut marks = Vec::new();
    let mut next = first_after(times.min - 1e-4);
    while let Some(start) = next {
        let last = std::iter::successors(Some(start), |&time| close_after(time)).last().unwrap_or(start);
        marks.push(Rangef::new(start, last));
        next = first_after(last);
    }
    marks
}

fn paint_marks(lane: &Lane, marks: &[Rangef], shift: f32, color: Color32) {
    let (y, half_height) = (lane.rect.center().y - 0.5, lane.rect.height() / 2.0 - 3.0);
    for mark in marks {
        let [left, right] = [mark.min, mark.max].map(|time| pos2(lane.axis.x(time + shift), y));
        let (up, out) = (vec2(0.0, -half_height), vec2(half_height * 0.8, 0.0));
        let mut corners = vec![left - up, left - out, left + up, right + up, right + out, right - up];
        if right.x - left.x < 0.5 {
            corners = vec![left - up, left - out, left + up, left + out];
        }
        lane.painter.add(Shape::convex_polygon(corners, color, (1.0, Color32::BLACK)));
    }
}
