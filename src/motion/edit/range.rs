//! [`EditRange`], the stretch of time over which a change applies and eases out.

use std::ops::Range;

use glam::FloatExt;

use super::error::{EditError, require_finite};
use crate::motion::tracks::{DENSE_GAP, TIME_TOLERANCE};

/// In seconds. An ease of zero still takes this long, so that a track needs no jump.
const MIN_EASE: f32 = 1.0 / 240.0;
/// The most keys that are added between two others, however long the gap.
const MAX_STEPS: f32 = 100_000.0;

/// A stretch of a clip in which a change applies in full. The change eases in before it, and out after it.
///
/// ```
/// use rigview::motion::edit::EditRange;
///
/// let range = EditRange::new(1.0..3.0, 0.5);
/// assert_eq!([0.5, 0.75, 1.0, 3.0, 3.5].map(|time| range.weight(time, 10.0)), [0.0, 0.5, 1.0, 1.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditRange {
    /// In seconds.
    pub start: f32,
    /// It may equal the start, for a change that peaks at one moment.
    pub end: f32,
    /// The seconds that the change takes to come, and to go.
    pub ease: f32,
    /// Whether an ease that passes one end of the clip goes on at the other, which keeps a loop closed.
    pub wraps: bool,
}

/// Where a track's keys are made dense.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fill {
    Eases,
    Everywhere,
}

impl EditRange {
    /// One that does not wrap.
    pub fn new(times: Range<f32>, ease: f32) -> Self {
        Self { start: times.start, end: times.end, ease, wraps: false }
    }

    /// How much of the change applies at `time`, from 0 to 1, in a clip that lasts `duration`.
    pub fn weight(&self, time: f32, duration: f32) -> f32 {
        if self.contains(time) { 1.0 } else { self.eases(time, duration).iter().map(|(weight, _)| weight).sum() }
    }

    pub(super) fn contains(&self, time: f32) -> bool {
        (self.start..=self.end).contains(&time)
    }

    /// For the ease in and the ease out, at a time outside the range: its weight, and the seconds to the range.
    pub(super) fn eases(&self, time: f32, duration: f32) -> [(f32, f32); 2] {
        let ease = self.ease_within(duration);
        [self.start - time, time - self.end].map(|distance| {
            let distance = match distance {
                0.0.. => distance,
                _ if self.wraps => distance + duration,
                _ => f32::INFINITY,
            };
            ((ease - distance).smoothstep(0.0, ease), distance)
        })
    }

    /// In a loop, each ease must be over before it comes round to the range.
    fn ease_within(&self, duration: f32) -> f32 {
        let room = if self.wraps { duration - (self.end - self.start) } else { f32::INFINITY };
        self.ease.min(room).max(MIN_EASE)
    }

    /// The part of it that lies in a clip that lasts `duration`.
    pub(super) fn within(self, duration: f32) -> Result<Self, EditError> {
        require_finite("range", self.start.is_finite() && self.end.is_finite() && self.ease.is_finite())?;
        require_finite("clip's duration", duration.is_finite())?;
        let (start, end) = (self.start.max(0.0), self.end.min(duration));
        if start <= end && self.ease >= 0.0 { Ok(Self { start, end, ..self }) } else { Err(EditError::BadRange) }
    }

    /// The times at which to key the change, in order: those of `tracks`, and more where those are sparse.
    pub(super) fn key_times(&self, tracks: &[&[f32]], duration: f32, fill: Fill) -> Vec<f32> {
        let ease = self.ease_within(duration);
        let (first, last) = (self.start - ease, self.end + ease);
        let mut corners = vec![first.max(0.0), self.start, self.end, last.min(duration)];
        if self.wraps && (first <= 0.0 || last >= duration) {
            corners.extend([0.0, duration, first.rem_euclid(duration), last.rem_euclid(duration)]);
            corners.retain(|time| time.is_finite());
        }
        corners.sort_by(f32::total_cmp);

        let (from, to) = (corners[0] - DENSE_GAP, corners[corners.len() - 1] + DENSE_GAP);
        let mut keys = Vec::new();
        for times in tracks {
            keys.extend(&times[times.partition_point(|&time| time < from)..times.partition_point(|&time| time <= to)]);
        }
        keys.sort_by(f32::total_cmp);
        keys.dedup();

        // Dense keys keep their even spacing.
        corners.retain(|&corner| {
            let next = keys.partition_point(|&time| time < corner);
            let around = &keys[next.saturating_sub(1)..keys.len().min(next + 1)];
            let is_dense = around.len() == 2 && around[1] - around[0] <= DENSE_GAP.min(ease);
            !is_dense && around.iter().all(|time| (time - corner).abs() > TIME_TOLERANCE)
        });
        keys.append(&mut corners);
        keys.sort_by(f32::total_cmp);
        keys.dedup();

        let rate = if fill == Fill::Everywhere { 60.0 } else { 30.0 };
        let mut times = vec![keys[0]];
        for pair in keys.windows(2) {
            let gap = pair[1] - pair[0];
            let weight = self.weight(pair[0] + gap / 2.0, duration);
            if gap > DENSE_GAP && weight > 0.0 && (weight < 1.0 || fill == Fill::Everywhere) {
                let steps = (gap * rate - 0.01).ceil().min(MAX_STEPS);
                times.extend((1..steps as u32).map(|step| pair[0] + gap * step as f32 / steps));
            }
            times.push(pair[1]);
        }
        times.dedup();
        times
    }
}
