//! Trims tracks to the part of the file's timeline that a take plays.

use crate::animation::{Interpolation, Keyable};
use crate::model::raw::RawTrack;

/// In seconds.
#[derive(Clone, Copy)]
pub(super) struct TimeRange {
    pub start: f64,
    pub end: f64,
}

impl TimeRange {
    /// Both ends, and even steps between them: about `rate` for each second.
    pub fn times(self, rate: f64) -> impl ExactSizeIterator<Item = f64> {
        let steps = ((self.end - self.start) * rate).round().max(1.0);
        (0..(steps as usize).saturating_add(1))
            .map(move |step| self.start + (self.end - self.start) * step as f64 / steps)
    }

    /// The keys within the range, timed from its start. Where keys lie beyond an end, one is interpolated at that end.
    pub fn track<T: Keyable>(self, keys: impl Iterator<Item = (f64, T)>) -> RawTrack<T> {
        let mut keys: Vec<(f64, T)> = keys.collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first = keys.partition_point(|key| key.0 < self.start);
        let after = keys.partition_point(|key| key.0 <= self.end).max(first);
        // `next` is the index of the first key past `time`.
        let key_at = |time: f64, next: usize| {
            let (from, to) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
            let t = if from.0 < to.0 { (time - from.0) / (to.0 - from.0) } else { 0.0 };
            (time, from.1.interpolate(to.1, t as f32))
        };
        let inside = &keys[first..after];
        let start_key =
            (first > 0 && inside.first().is_none_or(|key| key.0 > self.start)).then(|| key_at(self.start, first));
        let end_key =
            (after < keys.len() && inside.last().is_none_or(|key| key.0 < self.end)).then(|| key_at(self.end, after));
        let all = start_key.into_iter().chain(inside.iter().copied()).chain(end_key);
        RawTrack::new(Interpolation::Linear, all.map(|(time, value)| ((time - self.start) as f32, value)))
    }
}
