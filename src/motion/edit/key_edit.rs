//! [`KeyEdit`], a change to the keys of one track of a clip.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::animation::{Clip, Keyable, MorphTrack, NodeId, NodeTracks, Track};

/// New keys for a span of a track's time, in place of those that it has there.
#[derive(Clone, Debug, PartialEq)]
pub struct KeySpan<T> {
    times: RangeInclusive<f32>,
    keys: Track<T>,
}

impl<T: Keyable> KeySpan<T> {
    /// The span grows to hold all of `keys`. Their interpolation counts only for a track that is empty.
    pub fn new(times: RangeInclusive<f32>, keys: Track<T>) -> Self {
        let start = keys.times().first().map_or(*times.start(), |first| first.min(*times.start()));
        let end = keys.times().last().map_or(*times.end(), |last| last.max(*times.end()));
        Self { times: start..=end, keys }
    }

    /// The times whose keys are replaced.
    pub fn times(&self) -> &RangeInclusive<f32> {
        &self.times
    }

    /// The new keys; none to delete the old.
    pub fn keys(&self) -> &Track<T> {
        &self.keys
    }

    fn apply(self, track: &mut Track<T>) -> Self {
        let interpolation = if track.is_empty() { self.keys.interpolation } else { track.interpolation };
        let old_keys = track.splice(track.indices_in(&self.times), self.keys);
        track.interpolation = interpolation;
        Self { times: self.times, keys: old_keys }
    }
}

/// Sets or deletes keys in one track of a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyEdit {
    /// Of this node's translation.
    Translation(NodeId, KeySpan<Vec3>),
    /// Of this node's rotation.
    Rotation(NodeId, KeySpan<Quat>),
    /// Of this node's scale.
    Scale(NodeId, KeySpan<Vec3>),
    /// Of the weight of the morph with this index.
    MorphWeight(usize, KeySpan<f32>),
}

impl KeyEdit {
    /// Changes `clip`, and returns the edit that changes it back. A node or a morph is listed in the clip
    /// from its first key until it loses its last.
    pub fn apply(self, clip: &mut Clip) -> Self {
        let inverse = match self {
            Self::Translation(node, span) => Self::Translation(node, span.apply(&mut tracks(clip, node).translation)),
            Self::Rotation(node, span) => Self::Rotation(node, span.apply(&mut tracks(clip, node).rotation)),
            Self::Scale(node, span) => Self::Scale(node, span.apply(&mut tracks(clip, node).scale)),
            Self::MorphWeight(morph, span) => Self::MorphWeight(morph, span.apply(morph_track(clip, morph))),
        };
        clip.nodes.retain(NodeTracks::has_keys);
        clip.morphs.retain(|track| !track.weight.is_empty());
        inverse
    }

    pub(super) fn key_count(&self) -> usize {
        match self {
            Self::Translation(_, span) | Self::Scale(_, span) => span.keys.len(),
            Self::Rotation(_, span) => span.keys.len(),
            Self::MorphWeight(_, span) => span.keys.len(),
        }
    }
}

/// Adds empty tracks if the node has none.
fn tracks(clip: &mut Clip, node: NodeId) -> &mut NodeTracks {
    let index = clip.nodes.iter().position(|tracks| tracks.node == node).unwrap_or_else(|| {
        let index = clip.nodes.partition_point(|tracks| tracks.node < node);
        clip.nodes.insert(index, NodeTracks::new(node));
        index
    });
    &mut clip.nodes[index]
}

/// Adds an empty track if the morph has none.
fn morph_track(clip: &mut Clip, morph: usize) -> &mut Track<f32> {
    let index = clip.morphs.iter().position(|track| track.morph == morph).unwrap_or_else(|| {
        let index = clip.morphs.partition_point(|track| track.morph < morph);
        clip.morphs.insert(index, MorphTrack { morph, weight: Track::default() });
        index
    });
    &mut clip.morphs[index].weight
}
