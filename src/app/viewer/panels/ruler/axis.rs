//! The part of a clip that the timeline shows, and the conversion between its time and x on screen.

use egui::{Color32, Painter, Rangef, Rect, Ui};

use crate::app::viewer::selection::Selected;

const MARGIN: f32 = 10.0;
/// The fewest seconds that fill the timeline.
const MIN_SPAN: f32 = 0.1;
/// For each point that the wheel scrolls.
const ZOOM_RATE: f32 = 0.006;

pub struct TimeAxis {
    x_range: Rangef,
    /// The seconds that are in view.
    pub times: Rangef,
    duration: f32,
}

impl TimeAxis {
    pub fn x(&self, time: f32) -> f32 {
        let fraction = if self.times.span() > 0.0 { (time - self.times.min) / self.times.span() } else { 0.0 };
        self.x_range.min + self.x_range.span() * fraction
    }

    /// Within the clip.
    pub fn time(&self, x: f32) -> f32 {
        (self.times.min + (x - self.x_range.min) * self.seconds_per_point()).clamp(0.0, self.duration)
    }

    pub fn seconds_per_point(&self) -> f32 {
        self.times.span() / self.x_range.span().max(1.0)
    }

    /// While zoomed in, a thin bar along the bottom of `area` shows which part of the clip is in view.
    pub fn paint_scroll_position(&self, painter: &Painter, area: Rect) {
        if self.times.span() < self.duration {
            let [left, right] =
                [self.times.min, self.times.max].map(|time| area.left() + area.width() * time / self.duration);
            painter.hline(left - 2.0..=right + 2.0, area.bottom() - 1.0, (2.0, Color32::from_gray(170)));
        }
    }
}

#[derive(Default)]
pub struct TimeView {
    /// None shows the whole clip.
    zoomed: Option<Rangef>,
    /// As of the last frame: the actor and its clip, and the playhead's time.
    clip: (usize, Option<usize>),
    playhead: f32,
}

impl TimeView {
    pub fn is_zoomed(&self) -> bool {
        self.zoomed.is_some()
    }

    pub fn fit(&mut self) {
        self.zoomed = None;
    }

    /// Zooms and pans by the pointer's input to `area`, and follows a playhead that runs out of view.
    pub fn update(&mut self, ui: &Ui, area: Rect, selected: Selected) -> TimeAxis {
        let clip = (selected.selection.actor, selected.player().clip);
        if std::mem::replace(&mut self.clip, clip) != clip {
            self.fit();
        }
        let duration = if selected.duration().is_finite() { selected.duration().max(0.0) } else { 0.0 };
        let whole = Rangef::new(0.0, duration);
        let axis = TimeAxis { x_range: area.x_range().shrink(MARGIN), times: self.zoomed.unwrap_or(whole), duration };
        let (mut start, mut span) = (axis.times.min, axis.times.span());

        let is_hovered = ui.rect_contains_pointer(area);
        let playhead = selected.time();
        ui.input(|input| {
            let pointer = &input.pointer;
            if let Some(point) = pointer.hover_pos().filter(|_| is_hovered) {
                let factor = (-input.smooth_scroll_delta.y * ZOOM_RATE).exp() / input.zoom_delta();
                let zoomed_span = (span * factor).max(MIN_SPAN);
                start += (axis.time(point.x) - start) * (1.0 - zoomed_span / span.max(MIN_SPAN));
                start -= input.smooth_scroll_delta.x * axis.seconds_per_point();
                span = zoomed_span;
            }
            let is_pressed = pointer.press_origin().is_some_and(|point| area.contains(point));
            if is_pressed && (pointer.middle_down() || pointer.secondary_down()) {
                start -= pointer.delta().x * axis.seconds_per_point();
            }
            if playhead != self.playhead && !axis.times.contains(playhead) {
                // A drag past the edge scrolls just as far, and anything else turns a page.
                start = if is_pressed { start.clamp(playhead - span, playhead) } else { playhead - span * 0.1 };
            }
        });
        self.playhead = playhead;
        let start = start.min(duration - span).max(0.0);
        self.zoomed = (span < duration).then(|| Rangef::new(start, start + span));
        TimeAxis { times: self.zoomed.unwrap_or(whole), ..axis }
    }
}
