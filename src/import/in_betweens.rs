//! Plays a blend shape that passes through in-between shapes, with a morph for each shape.

use crate::animation::Interpolation;
use crate::model::raw::{Channel, RawTrack};

/// That of the shape which the blend shape `name` reaches at `weight`.
pub(super) fn morph_name(name: &str, weight: f64) -> String {
    format!("{name} at {:.0}%", weight * 100.0)
}

/// The shapes of one blend shape, the full one included.
pub(super) struct InBetweens {
    /// The weights at which the mesh is exactly one shape, or itself, in rising order.
    stops: Vec<(f32, Option<usize>)>,
}

impl InBetweens {
    /// From the weight at which each shape is reached.
    pub fn new(shape_weights: &[f32]) -> Self {
        let mut stops: Vec<_> = shape_weights.iter().copied().zip((0..).map(Some)).collect();
        stops.push((0.0, None));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { stops }
    }

    /// The track of each shape's morph, given the `(time, weight)` keys of the blend shape.
    pub fn channels(&self, first_morph: usize, keys: &[(f32, f32)]) -> Vec<Channel> {
        let keys = self.with_crossings(keys);
        let channel = |shape| {
            let keys = keys.iter().map(|&(time, weight)| (time, self.shape_weight(shape, weight)));
            Channel::Weight(first_morph + shape, RawTrack::new(Interpolation::Linear, keys))
        };
        (0..self.stops.len() - 1).map(channel).collect()
    }

    /// How much of a shape shows at a weight of the blend shape: it blends between the two nearest stops, and
    /// carries on past the outer ones.
    pub fn shape_weight(&self, shape: usize, weight: f32) -> f32 {
        let next = self.stops.partition_point(|stop| stop.0 <= weight).clamp(1, self.stops.len() - 1);
        let (from, to) = (self.stops[next - 1], self.stops[next]);
        let t = (weight - from.0) / (to.0 - from.0);
        match Some(shape) {
            _ if from.0 == to.0 => 0.0,
            shape if shape == from.1 => 1.0 - t,
            shape if shape == to.1 => t,
            _ => 0.0,
        }
    }

    /// Adds a key wherever the weight passes an inner stop, since the shapes' weights change slope there.
    fn with_crossings(&self, keys: &[(f32, f32)]) -> Vec<(f32, f32)> {
        let inner = self.stops.get(1..self.stops.len() - 1).unwrap_or_default();
        let mut all = keys.to_vec();
        for &[(start, from), (end, to)] in keys.array_windows() {
            let passed = inner.iter().map(|stop| stop.0).filter(|&stop| from.min(to) < stop && stop < from.max(to));
            all.extend(
                passed.filter(|_| start < end).map(|stop| (start + (end - start) * (stop - from) / (to - from), stop)),
            );
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    }
}
