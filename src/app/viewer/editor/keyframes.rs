//! Works out the edits that set keys at one time of a clip.

use std::ops::RangeInclusive;

use crate::animation::{Clip, Key, Keyable, NodeId, NodeTracks, Pose, Track};
use crate::math::Transform;
use crate::motion::{KeyEdit, KeySpan, TIME_TOLERANCE};

/// Keys the translation, rotation and scale of `joint`.
pub fn key_joint(clip: &Clip, time: f32, joint: NodeId, local: Transform) -> Vec<KeyEdit> {
    let empty = NodeTracks::new(joint);
    let tracks = clip.node_tracks(joint).unwrap_or(&empty);
    vec![
        KeyEdit::Translation(joint, set_key(&tracks.translation, time, local.translation)),
        KeyEdit::Rotation(joint, set_key(&tracks.rotation, time, local.rotation.normalize())),
        KeyEdit::Scale(joint, set_key(&tracks.scale, time, local.scale)),
    ]
}

/// Keys each channel in which `edited` differs from `original`, and no other.
pub fn key_differences(clip: &Clip, time: f32, original: &Pose, edited: &Pose) -> Vec<KeyEdit> {
    let mut edits = Vec::new();
    for (index, (old, new)) in original.locals.iter().zip(&edited.locals).enumerate() {
        let differs = [new.translation != old.translation, new.rotation != old.rotation, new.scale != old.scale];
        if differs.contains(&true) {
            let channels = key_joint(clip, time, NodeId(index as u32), *new);
            edits.extend(channels.into_iter().zip(differs).filter_map(|(edit, differs)| differs.then_some(edit)));
        }
    }
    let empty = Track::default();
    for (morph, (&old, &new)) in original.morph_weights.iter().zip(&edited.morph_weights).enumerate() {
        if new != old {
            let track = clip.morph_track(morph).unwrap_or(&empty);
            edits.push(KeyEdit::MorphWeight(morph, set_key(track, time, new)));
        }
    }
    edits
}

/// The times that count as being on the same frame as `time`.
fn frame_at(time: f32) -> RangeInclusive<f32> {
    time - TIME_TOLERANCE..=time + TIME_TOLERANCE
}

/// There are two where the track jumps.
fn keys_at<T: Keyable>(track: &Track<T>, time: f32) -> Vec<Key<T>> {
    track.indices_in(&frame_at(time)).map(|index| track.key(index)).collect()
}

fn span<T: Keyable>(track: &Track<T>, time: f32, keys: Vec<Key<T>>) -> KeySpan<T> {
    KeySpan::new(frame_at(time), Track::from_keys(track.interpolation, keys))
}

/// A key that is already on this frame keeps its time and its tangents.
fn set_key<T: Keyable>(track: &Track<T>, time: f32, value: T) -> KeySpan<T> {
    let mut keys = keys_at(track, time);
    match keys.last_mut() {
        Some(old) => old.value = value.aligned_with(old.value),
        None => keys.push(Key { time, value, tangents: None }),
    }
    span(track, time, keys)
}
