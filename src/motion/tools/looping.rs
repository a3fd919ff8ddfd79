//! Makes a clip end in the pose that it starts in.

use glam::{Quat, Vec3};

use super::timing::with_end_keys;
use super::travel::MotionExtractor;
use crate::animation::{Clip, Interpolation, Key, Keyable, Track};
use crate::motion::tracks::{Channel, duration_of};

/// Spreads the difference between the last pose and the first evenly over the clip. The first pose stays.
///
/// A clip that [travels](super::RootMotion::travels) still does, and ends in its first pose at its new place. A
/// stepped track, such as one that hides a mesh, only has its last key changed.
///
/// ```
/// use rigview::motion::{MotionExtractor, close_loop, trim};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let open = trim(&model.clips()[0], 0.0..1.0)?;
/// let closed = close_loop(&MotionExtractor::new(&model), &open);
/// let rotation = &closed.nodes[0].rotation;
/// assert!(rotation.sample(1.0).unwrap().angle_between(rotation.sample(0.0).unwrap()) < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn close_loop(extractor: &MotionExtractor, clip: &Clip) -> Clip {
    let root_motion = extractor.root_motion(clip);
    if !root_motion.travels() {
        return close_tracks(clip);
    }
    extractor.with_root_motion(&close_tracks(&extractor.without(clip, &root_motion)), &root_motion)
}

pub(super) fn close_tracks(clip: &Clip) -> Clip {
    let mut closed = with_end_keys(clip);
    if duration_of(clip) == 0.0 {
        return closed;
    }
    for tracks in &mut closed.nodes {
        close(&mut tracks.translation, add_share::<Vec3>);
        close(&mut tracks.rotation, rotate_by_share);
        close(&mut tracks.scale, add_share::<Vec3>);
    }
    for track in &mut closed.morphs {
        // A weight that went below zero would turn its shape inside out.
        let weights = track.weight.values().iter().copied();
        let (low, high) = (weights.clone().fold(f32::INFINITY, f32::min), weights.fold(f32::NEG_INFINITY, f32::max));
        close(&mut track.weight, |key, ends, duration| {
            let key = add_share(key, ends, duration);
            Key { value: key.value.max(low).min(high), ..key }
        });
    }
    closed
}

/// `correct` is given a key, the first and the last value, and the duration.
fn close<T: Channel>(track: &mut Track<T>, correct: impl Fn(Key<T>, [T; 2], f32) -> Key<T>) {
    let duration = track.end();
    let (Some(first), Some(last)) = (track.sample(0.0), track.sample(duration)) else { return };
    if last.is_near(first) {
        return;
    }
    if track.interpolation == Interpolation::Step {
        track.insert((duration, first));
    } else {
        *track = Track::from_keys(track.interpolation, track.keys().map(|key| correct(key, [first, last], duration)));
    }
}

fn add_share<T: Keyable>(key: Key<T>, [first, last]: [T; 2], duration: f32) -> Key<T> {
    let rate = (first + last * -1.0) * duration.recip();
    let tangents = key.tangents.map(|tangents| tangents.map(|tangent| tangent + rate));
    Key { time: key.time, value: key.value + rate * key.time, tangents }
}

fn rotate_by_share(key: Key<Quat>, [first, last]: [Quat; 2], duration: f32) -> Key<Quat> {
    let rate = (last.conjugate() * first.aligned_with(last)).normalized().to_scaled_axis() / duration;
    let correction = Quat::from_scaled_axis(rate * key.time);
    let value = key.value * correction;
    // The product rule. Tangents are no unit quaternions, which the product does not need.
    let turning = value * Quat::from_vec4((rate / 2.0).extend(0.0));
    let tangents = key.tangents.map(|tangents| tangents.map(|tangent| tangent * correction + turning));
    Key { time: key.time, value: value.normalized(), tangents }
}

/// Whether all joints end turned about as they start.
pub(crate) fn is_loop(clip: &Clip) -> bool {
    /// In radians.
    const MAX_LOOP_GAP: f32 = 0.1;
    let mut ends = clip.nodes.iter().filter_map(|own| own.rotation.sample(0.0).zip(own.rotation.sample(clip.duration)));
    ends.all(|(first, last)| first.angle_between(last) < MAX_LOOP_GAP)
}
