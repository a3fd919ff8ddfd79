//! [`TrackId`], which names one track of a clip.

use crate::animation::{Clip, NodeId, Track};

/// One track of a clip. It need not have keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TrackId {
    /// This node's translation.
    Translation(NodeId),
    /// This node's rotation.
    Rotation(NodeId),
    /// This node's scale.
    Scale(NodeId),
    /// The weight of the morph with this index.
    MorphWeight(usize),
}

impl TrackId {
    /// The node's translation, rotation and scale.
    pub fn of_node(node: NodeId) -> [Self; 3] {
        [Self::Translation(node), Self::Rotation(node), Self::Scale(node)]
    }

    /// Each track of `clip` that has keys, with their times.
    pub fn all(clip: &Clip) -> impl Iterator<Item = (Self, &[f32])> {
        let nodes = clip.nodes.iter().flat_map(|tracks| {
            let times = [tracks.translation.times(), tracks.rotation.times(), tracks.scale.times()];
            Self::of_node(tracks.node).into_iter().zip(times)
        });
        let morphs = clip.morphs.iter().map(|track| (Self::MorphWeight(track.morph), track.weight.times()));
        nodes.chain(morphs).filter(|(_, times)| !times.is_empty())
    }

    /// The times of its keys in `clip`, in order.
    pub fn times(self, clip: &Clip) -> &[f32] {
        let times = match self {
            Self::Translation(node) => clip.node_tracks(node).map(|tracks| tracks.translation.times()),
            Self::Rotation(node) => clip.node_tracks(node).map(|tracks| tracks.rotation.times()),
            Self::Scale(node) => clip.node_tracks(node).map(|tracks| tracks.scale.times()),
            Self::MorphWeight(morph) => clip.morph_track(morph).map(Track::times),
        };
        times.unwrap_or_default()
    }

    /// Whether it has a key on nearly every frame around `time`, as captured and baked motion has. To change
    /// one such key makes a pop.
    #[cfg(feature = "window")]
    pub(crate) fn is_dense_at(self, clip: &Clip, time: f32) -> bool {
        /// Keys are dense where there are this many within [`DENSE_RADIUS`] seconds.
        const DENSE_COUNT: usize = 7;
        const DENSE_RADIUS: f32 = 0.251;

        let count_before = |limit: f32| self.times(clip).partition_point(|&key| key < limit);
        count_before(time + DENSE_RADIUS) - count_before(time - DENSE_RADIUS) >= DENSE_COUNT
    }
}
