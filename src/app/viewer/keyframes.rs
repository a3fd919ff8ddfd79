//! Sets, moves and deletes the keys of a clip.

use crate::animation::{Clip, Key, Keyable, MorphTrack, NodeId, NodeTracks, Pose, Track};
use crate::math::Transform;

/// Keys closer than this, in seconds, are on one frame.
const TIME_TOLERANCE: f32 = 1e-4;

/// A set of tracks whose keys are moved and deleted together.
#[derive(Clone, Copy)]
pub enum KeyOwner {
    Joint(NodeId),
    Morphs,
}

pub fn is_same_time(a: f32, b: f32) -> bool {
    (a - b).abs() < TIME_TOLERANCE
}

/// The times at which `owner` has a key, in order.
pub fn times(clip: &Clip, owner: KeyOwner) -> Vec<f32> {
    let tracks: Vec<&[f32]> = match owner {
        KeyOwner::Morphs => clip.morphs.iter().map(|track| track.weight.times()).collect(),
        KeyOwner::Joint(joint) => {
            let nodes = clip.nodes.iter().filter(|tracks| tracks.node == joint);
            nodes.flat_map(|node| [node.translation.times(), node.rotation.times(), node.scale.times()]).collect()
        }
    };
    let mut times = tracks.concat();
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// Keys the translation, rotation and scale of `joint`.
pub fn key_joint(clip: &mut Clip, time: f32, joint: NodeId, local: Transform) {
    let tracks = node_tracks(clip, joint);
    set_key(&mut tracks.translation, time, local.translation);
    set_key(&mut tracks.rotation, time, local.rotation.normalize());
    set_key(&mut tracks.scale, time, local.scale);
}

/// Keys each channel in which `edited` differs from `original`, and no other.
pub fn key_differences(clip: &mut Clip, time: f32, original: &Pose, edited: &Pose) {
    for (index, (old, new)) in original.locals.iter().zip(&edited.locals).enumerate() {
        let node = NodeId(index as u32);
        if new.translation != old.translation {
            set_key(&mut node_tracks(clip, node).translation, time, new.translation);
        }
        if new.rotation != old.rotation {
            set_key(&mut node_tracks(clip, node).rotation, time, new.rotation.normalize());
        }
        if new.scale != old.scale {
            set_key(&mut node_tracks(clip, node).scale, time, new.scale);
        }
    }
    for (morph, (&old, &new)) in original.morph_weights.iter().zip(&edited.morph_weights).enumerate() {
        if new != old {
            set_key(morph_track(clip, morph), time, new);
        }
    }
}

/// Moves the keys that `owner` has at `from` to another time, in place of any there. With no `to`, deletes them.
pub fn move_keys(clip: &mut Clip, owner: KeyOwner, from: f32, to: Option<f32>) {
    match owner {
        KeyOwner::Joint(joint) => {
            let tracks = node_tracks(clip, joint);
            move_key(&mut tracks.translation, from, to);
            move_key(&mut tracks.rotation, from, to);
            move_key(&mut tracks.scale, from, to);
        }
        KeyOwner::Morphs => {
            for track in &mut clip.morphs {
                move_key(&mut track.weight, from, to);
            }
        }
    }
}

/// Adds empty tracks if the node has none.
fn node_tracks(clip: &mut Clip, node: NodeId) -> &mut NodeTracks {
    let index = clip.nodes.iter().position(|tracks| tracks.node == node).unwrap_or(clip.nodes.len());
    if index == clip.nodes.len() {
        clip.nodes.push(NodeTracks::new(node));
    }
    &mut clip.nodes[index]
}

/// Adds an empty track if the morph has none.
fn morph_track(clip: &mut Clip, morph: usize) -> &mut Track<f32> {
    let index = clip.morphs.iter().position(|track| track.morph == morph).unwrap_or(clip.morphs.len());
    if index == clip.morphs.len() {
        clip.morphs.push(MorphTrack { morph, weight: Track::default() });
    }
    &mut clip.morphs[index].weight
}

fn remove_key_at<T: Keyable>(track: &mut Track<T>, time: f32) -> Option<Key<T>> {
    let index = track.times().iter().rposition(|&key_time| is_same_time(key_time, time))?;
    track.remove(index)
}

/// A key that is already on this frame keeps its time and its tangents.
fn set_key<T: Keyable>(track: &mut Track<T>, time: f32, value: T) {
    let key = match remove_key_at(track, time) {
        Some(old) => Key { value: value.aligned_with(old.value), ..old },
        None => Key { time, value, tangents: None },
    };
    track.insert(key);
}

fn move_key<T: Keyable>(track: &mut Track<T>, from: f32, to: Option<f32>) {
    let Some(key) = remove_key_at(track, from) else { return };
    if let Some(time) = to {
        remove_key_at(track, time);
        track.insert(Key { time, ..key });
    }
}
