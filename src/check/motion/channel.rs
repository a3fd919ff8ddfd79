//! A joint's rotation or translation as changes between times, so that one rule serves for both.

use glam::{Affine3A, Quat, Vec3};

use super::body::Body;
use super::finding::Size;
use crate::animation::{Clip, Interpolation, Key, Keyable, NodeId, Track};

/// A translation of this share of the body's size counts as one degree. It is 5 mm for a person.
const SIZE_FOR_DEGREE: f32 = 0.003;
/// In seconds. Keys this near together are frames.
const MAX_FRAME: f32 = 0.105;
const USUAL_FRAME: f32 = 1.0 / 30.0;
/// Fewer keys say nothing of a clip's frame rate.
const MIN_BAKED_KEYS: usize = 6;

pub(super) struct Channel {
    pub node: NodeId,
    values: Values,
}

enum Values {
    Rotation(Track<Quat>),
    /// With what takes a change to upright axes and to degrees.
    Translation(Track<Vec3>, Affine3A),
}

impl Channel {
    /// Those that change, of the nodes that move something drawn.
    pub fn all(body: &Body, clip: &Clip) -> Vec<Self> {
        let shown = || clip.nodes.iter().filter(|tracks| body.drawn_below.get(tracks.node.index()) > Some(&0));
        // A clip that only steps is meant to, as in blocking or stop motion.
        let keeps_steps = shown().any(|tracks| interpolates(&tracks.rotation) || interpolates(&tracks.translation));
        let mut channels = Vec::new();
        for tracks in shown() {
            let node = tracks.node;
            if tracks.rotation.varies() {
                channels.push(Self { node, values: Values::Rotation(without_steps(&tracks.rotation, keeps_steps)) });
            }
            if tracks.translation.varies() {
                let parent = body.model.skeleton().parent(node);
                let upright_from_parent = parent.map_or(body.upright_from_model, |parent| body.rest[parent.index()]);
                let scale = Affine3A::from_scale(Vec3::splat((SIZE_FOR_DEGREE * body.size).recip()));
                let track = without_steps(&tracks.translation, keeps_steps);
                channels.push(Self { node, values: Values::Translation(track, scale * upright_from_parent) });
            }
        }
        channels
    }

    pub fn is_rotation(&self) -> bool {
        matches!(self.values, Values::Rotation(_))
    }

    pub fn times(&self) -> &[f32] {
        match &self.values {
            Values::Rotation(track) => track.times(),
            Values::Translation(track, _) => track.times(),
        }
    }

    /// In degrees, or in the distances that count as degrees.
    pub fn change(&self, from: f32, to: f32) -> Vec3 {
        match &self.values {
            Values::Rotation(track) => {
                let [from, to] = [from, to].map(|time| track.sample(time).unwrap_or_default());
                turn(from, to)
            }
            Values::Translation(track, to_degrees) => {
                let [from, to] = [from, to].map(|time| track.sample(time).unwrap_or_default());
                to_degrees.transform_vector3(to - from)
            }
        }
    }

    /// The length of a [`change`](Self::change), in its true unit.
    pub fn size(&self, body: &Body, degrees: f32) -> Size {
        if self.is_rotation() { Size::Degrees(degrees) } else { Size::from_metres(degrees * metres_for_degree(body)) }
    }
}

pub(super) fn metres_for_degree(body: &Body) -> f32 {
    SIZE_FOR_DEGREE * body.size
}

/// The seconds from one frame to the next, going by the channel with the most keys.
pub(super) fn frame_seconds(channels: &[Channel]) -> f32 {
    let times = channels.iter().map(Channel::times).max_by_key(|times| times.len()).unwrap_or_default();
    let mut gaps: Vec<f32> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
    gaps.sort_by(f32::total_cmp);
    let median = gaps.get(gaps.len() / 2).copied();
    median.filter(|&gap| gap <= MAX_FRAME && times.len() >= MIN_BAKED_KEYS).unwrap_or(USUAL_FRAME)
}

/// The shortest rotation from one to the other, as its axis times its degrees.
pub(super) fn turn(from: Quat, to: Quat) -> Vec3 {
    let rotation = to.aligned_with(from) * from.inverse();
    let angle = 2.0 * rotation.xyz().length().atan2(rotation.w);
    rotation.xyz().normalize_or_zero() * angle.to_degrees()
}

pub(super) fn distance_to_segment(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let along = (point - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
    point.distance(start.lerp(end, along.clamp(0.0, 1.0)))
}

fn interpolates<T: Keyable + PartialEq>(track: &Track<T>) -> bool {
    track.interpolation != Interpolation::Step && track.varies()
}

/// Steps from frame to frame become lines. With `keeps_steps`, a step after a hold becomes two keys at one time.
fn without_steps<T: Keyable>(track: &Track<T>, keeps_steps: bool) -> Track<T> {
    if track.interpolation != Interpolation::Step {
        return track.clone();
    }
    let mut keys: Vec<Key<T>> = Vec::new();
    for key in track.keys() {
        let held = keys.last().filter(|last| keeps_steps && key.time - last.time > MAX_FRAME).copied();
        keys.extend(held.map(|held| Key { time: key.time, ..held }));
        keys.push(key);
    }
    Track::from_keys(Interpolation::Linear, keys)
}
