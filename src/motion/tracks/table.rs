//! [`TrackTable`], a clip's tracks by the index of what they move.

use crate::animation::{Clip, Keyable, MorphTrack, NodeId, NodeTracks, Pose, Track};

/// A clip's tracks by the index of what they move. Of two for one thing, the later shows.
#[derive(Clone)]
pub(crate) struct TrackTable {
    pub nodes: Vec<NodeTracks>,
    pub morphs: Vec<Track<f32>>,
}

impl TrackTable {
    /// Tracks for nodes or morphs that `rest` lacks are left out.
    pub fn new(clip: &Clip, rest: &Pose) -> Self {
        fn take<T: Keyable>(from: &Track<T>, to: &mut Track<T>) {
            if !from.is_empty() {
                to.clone_from(from);
            }
        }
        let (node_count, morph_count) = (rest.locals.len(), rest.morph_weights.len());
        let mut nodes: Vec<_> = (0..node_count).map(|node| NodeTracks::new(NodeId(node as u32))).collect();
        for tracks in clip.nodes.iter().filter(|tracks| tracks.node.index() < node_count) {
            let own = &mut nodes[tracks.node.index()];
            take(&tracks.translation, &mut own.translation);
            take(&tracks.rotation, &mut own.rotation);
            take(&tracks.scale, &mut own.scale);
        }
        let mut morphs = vec![Track::default(); morph_count];
        for track in clip.morphs.iter().filter(|track| track.morph < morph_count) {
            take(&track.weight, &mut morphs[track.morph]);
        }
        Self { nodes, morphs }
    }

    pub fn into_clip(self, name: &str, duration: f32) -> Clip {
        let morphs = self.morphs.into_iter().enumerate().map(|(morph, weight)| MorphTrack { morph, weight });
        Clip {
            name: name.into(),
            duration,
            nodes: self.nodes.into_iter().filter(NodeTracks::has_keys).collect(),
            morphs: morphs.filter(|track| !track.weight.is_empty()).collect(),
        }
    }
}
