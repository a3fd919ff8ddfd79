//! The plot of the selected joint's translation, rotation or scale, in which keys can be selected by box.

use std::sync::{Arc, Weak};

use egui::{Align2, Color32, Pos2, Rangef, Rect, Shape, Ui, pos2, remap, vec2};
use glam::Vec3;

use super::lane::{Lane, round_step, small_text};
use crate::animation::{Clip, NodeId};
use crate::app::viewer::action::Action;
use crate::app::viewer::playback::PlaybackCommand;
use crate::app::viewer::theme::AXIS_COLORS;
use crate::model::Model;
use crate::motion::edit::{Curve, KeySelection, TrackId};

/// Between the lines of the grid, in points.
const MIN_GRID_SPACING: f32 = 24.0;
/// Keys get dots while each has this many points of the width.
const MIN_KEY_SPACING: f32 = 4.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Channel {
    Translation,
    #[default]
    Rotation,
    Scale,
}

impl Channel {
    fn track(self, joint: NodeId) -> TrackId {
        TrackId::of_node(joint)[self as usize]
    }

    /// The least difference that fills the plot's height, so that rounding does not look like motion.
    fn min_span(self) -> f32 {
        if self == Self::Rotation { 2.0 } else { 0.01 }
    }
}

/// A curve, and what it was made from. An edit gives another model.
struct CachedCurve {
    model: Weak<Model>,
    clip: usize,
    track: TrackId,
    curve: Curve,
}

#[derive(Default)]
pub struct CurveView {
    channel: Channel,
    cached: Option<CachedCurve>,
    box_origin: Option<Pos2>,
}

impl CurveView {
    pub fn forget(&mut self) {
        self.cached = None;
    }

    pub fn choose_channel(&mut self, ui: &mut Ui) {
        ui.add_space(6.0);
        ui.spacing_mut().button_padding.x = 2.0;
        let names = [(Channel::Translation, "Translation"), (Channel::Rotation, "Rotation"), (Channel::Scale, "Scale")];
        for (channel, name) in names {
            ui.selectable_value(&mut self.channel, channel, name);
        }
    }

    pub fn show(&mut self, lane: &Lane, actions: &mut Vec<Action>) {
        let selected = lane.inputs.selected;
        let (Some(joint), Some(index), Some(clip)) =
            (selected.selection.joint, selected.player().clip, selected.clip())
        else {
            return lane.hint("Select a clip and a joint to see its curves");
        };
        let (model, track) = (Arc::downgrade(selected.model()), self.channel.track(joint));
        self.cached.take_if(|cached| !cached.model.ptr_eq(&model) || (cached.clip, cached.track) != (index, track));
        if self.cached.is_none() {
            let curve = Curve::new(selected.model(), index, track).ok();
            self.cached = curve.map(|curve| CachedCurve { model, clip: index, track, curve });
        }
        let Some(CachedCurve { curve, .. }) = &self.cached else { return };

        let plot = Plot::new(lane, curve, self.channel);
        plot.paint_grid();
        plot.paint_curves();
        plot.paint_keys(clip, track);
        plot.paint_values(selected.time());

        self.box_origin = lane.drag_origin().or(self.box_origin).filter(|_| lane.pointer().is_some());
        match (self.box_origin, lane.pointer()) {
            (Some(origin), Some(point)) => {
                let rect = Rect::from_two_pos(origin, point);
                lane.paint_selection_box(rect);
                actions.push(Action::SelectKeys(plot.keys_in(clip, track, rect)));
            }
            (None, Some(point)) if lane.response.clicked() => {
                actions.push(Action::Playback(PlaybackCommand::Seek(lane.frame_at(point.x))));
                actions.push(Action::SelectKeys(None));
            }
            _ => {}
        }
    }
}

/// The part of a curve that is in view, fitted to the lane's height.
struct Plot<'a> {
    lane: &'a Lane<'a>,
    curve: &'a Curve,
    channel: Channel,
    /// For each point of the width: its x, and the lowest and highest values there. A one-frame spike stays in it.
    columns: Vec<(f32, Vec3, Vec3)>,
    values: Rangef,
}

impl<'a> Plot<'a> {
    fn new(lane: &'a Lane<'a>, curve: &'a Curve, channel: Channel) -> Self {
        let axis = lane.axis;
        let [left, right] = [axis.times.min, axis.times.max].map(|time| axis.x(time).round() as i32);
        let column = |x: i32| {
            let x = x as f32;
            let [start, end] = [x - 0.5, x + 0.5].map(|x| curve.times.partition_point(|&time| time < axis.time(x)));
            let middle = curve.at(axis.time(x));
            let within = curve.values[start..end.max(start)].iter();
            let (low, high) = within.fold((middle, middle), |(low, high), &value| (low.min(value), high.max(value)));
            (x, low, high)
        };
        let columns: Vec<_> = (left..=right).map(column).collect();
        let low = columns.iter().map(|(_, low, _)| low.min_element()).fold(f32::INFINITY, f32::min);
        let high = columns.iter().map(|(_, _, high)| high.max_element()).fold(f32::NEG_INFINITY, f32::max);
        let values = Rangef::point(low.midpoint(high)).expand((high - low).max(channel.min_span()) / 2.0);
        Self { lane, curve, channel, columns, values }
    }

    fn y(&self, value: f32) -> f32 {
        remap(value, self.values, self.lane.rect.bottom() - 8.0..=self.lane.rect.top() + 18.0)
    }

    fn paint_grid(&self) {
        let Lane { rect, painter, .. } = self.lane;
        let step = round_step(self.values.span() * MIN_GRID_SPACING / (rect.height() - 26.0).max(1.0));
        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let lines = (self.values.min / step).ceil() as i32..=(self.values.max / step).floor() as i32;
        for value in lines.take(50).map(|line| line as f32 * step) {
            painter.hline(rect.x_range(), self.y(value), (1.0, Color32::from_gray(if value == 0.0 { 60 } else { 32 })));
            let position = pos2(rect.left() + 14.0, self.y(value));
            small_text(painter, position, Align2::LEFT_BOTTOM, format!("{value:.decimals$}"), Color32::from_gray(130));
        }
    }

    fn paint_curves(&self) {
        for (component, color) in AXIS_COLORS.into_iter().enumerate() {
            let mut line = Vec::with_capacity(self.columns.len());
            for &(x, low, high) in &self.columns {
                let (top, bottom) = (self.y(high[component]), self.y(low[component]));
                line.push(pos2(x, top.midpoint(bottom)));
                if bottom - top > 1.5 {
                    self.lane.painter.vline(x, top..=bottom, (1.0, color));
                }
            }
            self.lane.painter.add(Shape::line(line, (1.3, color)));
        }
    }

    /// The times of the track's keys between two places on screen.
    fn key_times<'c>(&self, clip: &'c Clip, track: TrackId, x_range: Rangef) -> &'c [f32] {
        let (times, axis) = (track.times(clip), self.lane.axis);
        let from_start = &times[times.partition_point(|&time| axis.x(time) < x_range.min)..];
        &from_start[..from_start.partition_point(|&time| axis.x(time) <= x_range.max)]
    }

    fn key_points(&self, time: f32) -> [Pos2; 3] {
        self.curve.at(time).to_array().map(|value| pos2(self.lane.axis.x(time), self.y(value)))
    }

    fn paint_keys(&self, clip: &Clip, track: TrackId) {
        let Lane { rect, painter, inputs, .. } = self.lane;
        let times = self.key_times(clip, track, rect.x_range());
        if times.len() as f32 * MIN_KEY_SPACING > rect.width() {
            return;
        }
        let selection = inputs.tools.selected_keys.as_ref().filter(|keys| keys.tracks().contains(&track));
        for &time in times {
            let is_selected = selection.is_some_and(|keys| keys.times().contains(&time));
            for (point, color) in self.key_points(time).into_iter().zip(AXIS_COLORS) {
                painter.circle_filled(point, 2.2, if is_selected { Color32::WHITE } else { color });
            }
        }
    }

    /// From the first key that has a dot in `rect` to the last. A key holds all three components.
    fn keys_in(&self, clip: &Clip, track: TrackId, rect: Rect) -> Option<KeySelection> {
        let times = self.key_times(clip, track, rect.x_range());
        let is_inside = |time: &&f32| self.key_points(**time).iter().any(|point| rect.contains(*point));
        KeySelection::new(clip, [track], *times.iter().find(is_inside)?..=*times.iter().rfind(is_inside)?)
    }

    fn paint_values(&self, time: f32) {
        let (value, corner) = (self.curve.at(time), self.lane.rect.right_top() + vec2(-220.0, 3.0));
        for (component, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let text = match self.channel {
                Channel::Rotation => format!("{name} {:.1}°", value[component]),
                _ => format!("{name} {:.3}", value[component]),
            };
            let position = corner + vec2(72.0 * component as f32, 0.0);
            small_text(&self.lane.painter, position, Align2::LEFT_TOP, text, AXIS_COLORS[component]);
        }
    }
}
