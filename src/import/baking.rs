//! Follows a curved motion with the straight segments of tracks.

use glam::Vec3;

use crate::math::Transform;
use crate::model::raw::{Channel, RawTrack};

/// How far a track may stray from its curve: in radians for a rotation, and otherwise as a share of the change.
const TOLERANCE: f32 = 1e-3;
/// Where a segment is compared with its curve. They are uneven, so that whole turns cannot hide between them.
const PROBES: [f32; 3] = [0.211, 0.5, 0.823];
const MIN_SEGMENT_SECONDS: f32 = 1.0 / 240.0;
const MAX_HALVINGS: u32 = 12;

pub(super) trait Value: Copy + PartialEq {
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

/// The `(time, value)` keys that a track needs between two others, to follow what `sample` gives.
pub(super) fn keys_between<T: Value>(from: (f32, T), to: (f32, T), sample: &mut impl FnMut(f32) -> T) -> Vec<(f32, T)> {
    let mut keys = Vec::new();
    halve(from, to, MAX_HALVINGS, sample, &mut keys);
    keys
}

fn halve<T: Value>(
    from: (f32, T),
    to: (f32, T),
    halvings: u32,
    sample: &mut impl FnMut(f32) -> T,
    keys: &mut Vec<(f32, T)>,
) {
    let seconds = to.0 - from.0;
    let time = from.0.midpoint(to.0);
    let strays = |share: f32| T::strays(from.1, to.1, share, sample(from.0 + seconds * share));
    let can_halve = halvings > 0 && seconds >= 2.0 * MIN_SEGMENT_SECONDS && from.0 < time && time < to.0;
    if can_halve && PROBES.into_iter().any(strays) {
        let middle = (time, sample(time));
        halve(from, middle, halvings - 1, sample, keys);
        keys.push(middle);
        halve(middle, to, halvings - 1, sample, keys);
    }
}

/// The translation, rotation and scale of a node, from a track of all three.
pub(super) fn transform_channels(node: usize, track: &RawTrack<Transform>) -> [Channel; 3] {
    [
        Channel::Translation(node, part(track, |transform| transform.translation)),
        Channel::Rotation(node, part(track, |transform| transform.rotation)),
        Channel::Scale(node, part(track, |transform| transform.scale)),
    ]
}

fn part<T>(track: &RawTrack<Transform>, pick: fn(&Transform) -> T) -> RawTrack<T> {
    RawTrack::new(track.interpolation, track.times.iter().copied().zip(track.values.iter().map(pick)))
}
