//! A named set of tracks that moves a skeleton and its morph weights.

use glam::{Quat, Vec3};

use super::{Interpolation, NodeId, Pose, Track};
use crate::math::Transform;

/// The tracks of one node. What an empty track would move stays at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct NodeTracks {
    /// The node that they move.
    pub node: NodeId,
    /// Relative to the parent.
    pub translation: Track<Vec3>,
    /// Relative to the parent.
    pub rotation: Track<Quat>,
    /// Along the node's own axes.
    pub scale: Track<Vec3>,
}

impl NodeTracks {
    /// Empty tracks for `node`.
    pub fn new(node: NodeId) -> Self {
        Self { node, translation: Track::default(), rotation: Track::default(), scale: Track::default() }
    }

    /// Whether any of the three has a key.
    pub(crate) fn has_keys(&self) -> bool {
        !(self.translation.is_empty() && self.rotation.is_empty() && self.scale.is_empty())
    }

    /// The node's transform at `time`. What has no keys is taken from `rest`.
    #[inline]
    pub(crate) fn sample(&self, time: f32, rest: Transform) -> Transform {
        Transform {
            translation: self.translation.sample(time).unwrap_or(rest.translation),
            rotation: self.rotation.sample(time).unwrap_or(rest.rotation),
            scale: self.scale.sample(time).unwrap_or(rest.scale),
        }
    }
}

/// The track of one morph weight.
#[derive(Clone, Debug, PartialEq)]
pub struct MorphTrack {
    /// An index into [`Pose::morph_weights`].
    pub morph: usize,
    /// The weight over time.
    pub weight: Track<f32>,
}

/// One action, such as a walk. Its time starts at 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// What `--clip` calls it.
    pub name: String,
    /// In seconds. A clip whose duration is negative or NaN stays at time 0.
    pub duration: f32,
    /// The nodes that it moves.
    pub nodes: Vec<NodeTracks>,
    /// The morph weights that it moves.
    pub morphs: Vec<MorphTrack>,
}

impl Clip {
    /// Sets `pose` to the clip at `time`. Whatever the clip does not key is taken from `rest`;
    /// tracks for nodes or morphs that `rest` lacks are skipped.
    pub fn sample(&self, time: f32, rest: &Pose, pose: &mut Pose) {
        pose.copy_from(rest);
        for tracks in &self.nodes {
            if let Some(local) = pose.locals.get_mut(tracks.node.index()) {
                *local = tracks.sample(time, *local);
            }
        }
        for track in &self.morphs {
            if let Some(weight) = pose.morph_weights.get_mut(track.morph) {
                *weight = track.weight.sample(time).unwrap_or(*weight);
            }
        }
    }

    /// Every time at which some track has a key, in order.
    pub fn key_times(&self) -> Vec<f32> {
        let mut tracks: Vec<&[f32]> = self.timings().map(|(_, times)| times).collect();
        // Most tracks of a clip share their times.
        tracks.retain(|times| !times.is_empty());
        tracks.dedup();
        let mut times = tracks.concat();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// The interpolation and the key times of each of its tracks.
    pub(crate) fn timings(&self) -> impl Iterator<Item = (Interpolation, &[f32])> {
        let nodes = self.nodes.iter().flat_map(|NodeTracks { translation, rotation, scale, .. }| {
            [
                (translation.interpolation, translation.times()),
                (rotation.interpolation, rotation.times()),
                (scale.interpolation, scale.times()),
            ]
        });
        nodes.chain(self.morphs.iter().map(|morph| (morph.weight.interpolation, morph.weight.times())))
    }

    pub(crate) fn has_cubic_tracks(&self) -> bool {
        self.timings().any(|(interpolation, _)| interpolation == Interpolation::Cubic)
    }

    /// The number of keys in all its tracks.
    pub(crate) fn key_count(&self) -> usize {
        self.timings().map(|(_, times)| times.len()).sum()
    }

    /// The tracks of this node, if it has any.
    pub(crate) fn node_tracks(&self, node: NodeId) -> Option<&NodeTracks> {
        self.nodes.iter().find(|tracks| tracks.node == node)
    }

    /// The track of the morph with this index, if it has one.
    pub(crate) fn morph_track(&self, morph: usize) -> Option<&Track<f32>> {
        self.morphs.iter().find(|track| track.morph == morph).map(|track| &track.weight)
    }

    /// Whether it is one pose: no track has two keys of different values.
    pub(crate) fn is_still(&self) -> bool {
        let moves =
            |tracks: &NodeTracks| tracks.rotation.varies() || tracks.translation.varies() || tracks.scale.varies();
        !self.nodes.iter().any(moves) && !self.morphs.iter().any(|track| track.weight.varies())
    }
}
