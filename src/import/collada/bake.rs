//! Turns curves into tracks of straight segments, with as many keys as it takes to follow them.

use std::ops::Range;

use super::curves::{Curve, Side};
use super::document::Document;
use super::transforms::{self, TransformElement};
use crate::animation::Interpolation;
use crate::import::ReadError;
use crate::import::baking::{Value, keys_between, transform_channels};
use crate::math::Transform;
use crate::model::raw::{Channel, RawTrack};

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
    let track = baker.bake(&curves, span, !is_baked)?;
    Ok(transform_channels(node, &track))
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
    Baker { document, sample, key_bytes: 8, keys: Vec::new() }.bake(&[curve], span, true)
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
    fn bake(mut self, curves: &[&Curve], span: &Range<f32>, may_curve: bool) -> Result<RawTrack<T>, ReadError> {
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
                if may_curve {
                    let (last, mut sample) = (self.keys[self.keys.len() - 1], |time| (self.sample)(time, Side::After));
                    for key in keys_between(last, (time, arriving), &mut sample) {
                        self.push(key)?;
                    }
                }
                if may_jump && arriving != value {
                    self.push((time, arriving))?;
                }
            }
            self.push((time, value))?;
        }
        let interpolation = if only_steps { Interpolation::Step } else { Interpolation::Linear };
        Ok(RawTrack::new(interpolation, self.keys.into_iter().map(|(time, value)| (time - span.start, value))))
    }

    fn push(&mut self, key: (f32, T)) -> Result<(), ReadError> {
        self.document.reserve(1, self.key_bytes)?;
        self.keys.push(key);
        Ok(())
    }
}
