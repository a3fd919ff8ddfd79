//! A named set of tracks that moves a skeleton and its morph weights.

use glam::{Quat, Vec3};

use super::{Keyable, NodeId, Pose, Track};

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
                local.translation = tracks.translation.sample(time).unwrap_or(local.translation);
                local.rotation = tracks.rotation.sample(time).unwrap_or(local.rotation);
                local.scale = tracks.scale.sample(time).unwrap_or(local.scale);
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
        let nodes = self.nodes.iter().flat_map(|n| [n.translation.times(), n.rotation.times(), n.scale.times()]);
        let mut tracks: Vec<_> = nodes.chain(self.morphs.iter().map(|morph| morph.weight.times())).collect();
        // Most tracks of a clip share their times.
        tracks.retain(|times| !times.is_empty());
        tracks.dedup();
        let mut times = tracks.concat();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Whether it is one pose: no track has two keys of different values.
    pub(crate) fn is_still(&self) -> bool {
        fn holds<T: Keyable + PartialEq>(track: &Track<T>) -> bool {
            track.values().array_windows().all(|[a, b]| a == b)
        }
        self.nodes.iter().all(|tracks| holds(&tracks.rotation) && holds(&tracks.translation) && holds(&tracks.scale))
            && self.morphs.iter().all(|track| holds(&track.weight))
    }
}
