//! Turns curves into tracks of straight segments, with as many keys as it takes to follow them.

use std::ops::Range;

use glam::Vec3;

use super::curves::{Curve, Side};
use super::document::Document;
use super::transforms::{self, TransformElement};
use crate::animation::Interpolation;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::raw::{Channel, RawTrack};

/// How far a track may stray from its curve: in radians for a rotation, and otherwise as a share of the change.
const TOLERANCE: f32 = 1e-3;
/// Where a segment is compared with its curve. They are uneven, so that whole turns cannot hide between them.
const PROBES: [f32; 3] = [0.211, 0.5, 0.823];
const MIN_SEGMENT_SECONDS: f32 = 1.0 / 240.0;
const MAX_HALVINGS: u32 = 12;

/// A curve, and the values of a transform element that it sets.
pub(super) struct Driver<'c, 'a> {
    pub curve: &'c Curve<'a>,
    pub element: usize,
    pub values: Range<usize>,
}

/// The tracks of a node over `span`, counted from its start.
pub(super) fn node_channels(
    document: &Document,
    node: usize,
    mut elements: Vec<TransformElement>,
    drivers: &[Driver],
    span: &Range<f32>,
) -> Result<[Channel; 3], ReadError> {
    let curves: Vec<&Curve> = drivers.iter().map(|driver| driver.curve).collect();
    let places: Vec<_> = drivers.iter().map(|driver| elements.iter().position(|e| e.index == driver.element)).collect();
    // A matrix that is keyed value by value is baked motion, and is meant to turn from key to key.
    let is_baked = places.iter().all(|place| place.is_some_and(|place| elements[place].is_matrix()));
    let key_bytes = size_of::<Transform>() + elements.len() + drivers.len();
    let sample = |time, side| {
        for (driver, place) in drivers.iter().zip(&places) {
            let Some(place) = *place else { continue };
            let values = &mut elements[place].values;
            match driver.values.len() {
                16 => *values = driver.curve.sample_matrix(time, side),
                _ => driver.curve.sample(time, side, 0, &mut values[driver.values.clone()]),
            }
        }
        Transform::from_affine(transforms::product(&elements))
    };
    let baker = Baker { document, sample, key_bytes, keys: Vec::new() };
    let track = baker.bake(&curves, span, if is_baked { 0 } else { MAX_HALVINGS })?;
    Ok([
        Channel::Translation(node, part(&track, |transform| transform.translation)),
        Channel::Rotation(node, part(&track, |transform| transform.rotation)),
        Channel::Scale(node, part(&track, |transform| transform.scale)),
    ])
}

/// The track of one column of a curve over `span`, counted from its start.
pub(super) fn weight_track(
    document: &Document,
    curve: &Curve,
    column: usize,
    span: &Range<f32>,
) -> Result<RawTrack<f32>, ReadError> {
    let sample = |time, side| {
        let mut weight = [0.0];
        curve.sample(time, side, column, &mut weight);
        weight[0]
    };
    Baker { document, sample, key_bytes: 8, keys: Vec::new() }.bake(&[curve], span, MAX_HALVINGS)
}

fn part<T>(track: &RawTrack<Transform>, pick: fn(&Transform) -> T) -> RawTrack<T> {
    RawTrack::new(track.interpolation, track.times.iter().copied().zip(track.values.iter().map(pick)))
}

trait Value: Copy + PartialEq {
    /// Whether `actual` is off the straight line from `from` to `to`, at this fraction of the way.
    fn strays(from: Self, to: Self, fraction: f32, actual: Self) -> bool;
}

impl Value for f32 {
    fn strays(from: Self, to: Self, fraction: f32, actual: Self) -> bool {
        (from + (to - from) * fraction - actual).abs() > TOLERANCE
    }
}

impl Value for Transform {
    fn strays(from: Self, to: Self, fraction: f32, actual: Self) -> bool {
        let line = from.lerp(to, fraction);
        let is_off = |pick: fn(Self) -> Vec3| {
            let rounding = pick(from).length() * 1e-5;
            pick(line).distance(pick(actual)) > pick(from).distance(pick(to)) * TOLERANCE + rounding
        };
        let angle = 2.0 * (line.rotation.inverse() * actual.rotation).xyz().length();
        angle > TOLERANCE || is_off(|transform| transform.translation) || is_off(|transform| transform.scale)
    }
}

struct Baker<'d, 'a, T, Sample> {
    document: &'d Document<'a>,
    sample: Sample,
    /// What a key counts for against the budget.
    key_bytes: usize,
    keys: Vec<(f32, T)>,
}

impl<T: Value, Sample: FnMut(f32, Side) -> T> Baker<'_, '_, T, Sample> {
    /// Keeps the curves' own keys. Where steps are mixed with other segments, a jump is two keys at one time.
    fn bake(mut self, curves: &[&Curve], span: &Range<f32>, halvings: u32) -> Result<RawTrack<T>, ReadError> {
        self.document.reserve(curves.iter().map(|curve| curve.times.len()).sum(), size_of::<f32>())?;
        let all_times = curves.iter().flat_map(|curve| &curve.times);
        let mut times: Vec<f32> = all_times.map(|time| time.clamp(span.start, span.end)).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        let only_steps = curves.iter().all(|curve| curve.only_steps()) && times.len() > 1;
        for (index, &time) in times.iter().enumerate() {
            let value = (self.sample)(time, Side::After);
            if index > 0 && !only_steps {
                let may_jump = curves.iter().any(|curve| curve.may_jump_at(time));
                let arriving = if may_jump { (self.sample)(time, Side::Before) } else { value };
                self.refine(self.keys[self.keys.len() - 1], (time, arriving), halvings)?;
                if may_jump && arriving != value {
                    self.push((time, arriving))?;
                }
            }
            self.push((time, value))?;
        }
        let interpolation = if only_steps { Interpolation::Step } else { Interpolation::Linear };
        Ok(RawTrack::new(interpolation, self.keys.into_iter().map(|(time, value)| (time - span.start, value))))
    }

    /// Adds the keys that are needed between two others.
    fn refine(&mut self, from: (f32, T), to: (f32, T), halvings: u32) -> Result<(), ReadError> {
        let seconds = to.0 - from.0;
        let time = from.0.midpoint(to.0);
        let mut strays =
            |share: f32| T::strays(from.1, to.1, share, (self.sample)(from.0 + seconds * share, Side::After));
        let can_halve = halvings > 0 && seconds >= 2.0 * MIN_SEGMENT_SECONDS && from.0 < time && time < to.0;
        if can_halve && PROBES.into_iter().any(&mut strays) {
            let middle = (time, (self.sample)(time, Side::After));
            self.refine(from, middle, halvings - 1)?;
            self.push(middle)?;
            self.refine(middle, to, halvings - 1)?;
        }
        Ok(())
    }

    fn push(&mut self, key: (f32, T)) -> Result<(), ReadError> {
        self.document.reserve(1, self.key_bytes)?;
        self.keys.push(key);
        Ok(())
    }
}
