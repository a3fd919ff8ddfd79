//! Copies tracks between two files of one skeleton, key for key.

mod joint_spaces;

use glam::Vec3;

use self::joint_spaces::JointSpaces;
use crate::animation::{Clip, Interpolation, NodeId, NodeTracks, Track};
use crate::model::Model;
use crate::model::scale_helpers::NewHelper;
use crate::motion::names::match_nodes;

pub(super) struct TrackCopier {
    /// For each of the source's nodes, the model's.
    nodes: Vec<Option<NodeId>>,
    /// For each of the model's nodes, its scale helper if the source has none.
    idle_helpers: Vec<Option<NodeId>>,
    spaces: JointSpaces,
}

impl TrackCopier {
    /// `partners` has the source's node for each of the model's.
    pub fn new(model: &Model, source: &Model, partners: &[Option<NodeId>]) -> Self {
        let mut nodes = vec![None; source.skeleton().len()];
        for (node, partner) in model.skeleton().nodes().zip(partners) {
            if let Some(partner) = partner {
                nodes[partner.index()] = Some(node);
            }
        }
        let helpers = scale_helpers(model).into_iter();
        Self {
            nodes,
            idle_helpers: helpers.map(|helper| helper.filter(|helper| partners[helper.index()].is_none())).collect(),
            spaces: JointSpaces::new(model, source, partners),
        }
    }

    pub fn copy(&self, clip: &Clip) -> Vec<NodeTracks> {
        let mut nodes = Vec::new();
        for tracks in &clip.nodes {
            let Some(&Some(node)) = self.nodes.get(tracks.node.index()) else { continue };
            nodes.push(self.spaces.convert(tracks, node));
            // The track holds the whole scale, so a helper must not add its own.
            if let Some(helper) = self.idle_helpers[node.index()].filter(|_| !tracks.scale.is_empty()) {
                let scale = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ONE)]);
                nodes.push(NodeTracks { scale, ..NodeTracks::new(helper) });
            }
        }
        nodes.sort_by_key(|tracks| tracks.node);
        nodes
    }
}

/// FBX gives a node a scale helper only in a file that scales it, so clips must bring theirs along.
pub(super) fn missing_helpers(model: &Model, source: &Model) -> Vec<NewHelper> {
    let (target_skeleton, source_skeleton) = (model.skeleton(), source.skeleton());
    let partners = match_nodes(model, source);
    let (target_helpers, source_helpers) = (scale_helpers(model), scale_helpers(source));
    let helper_for = |parent: NodeId| {
        let lacks =
            target_helpers[parent.index()].is_none() && source_helpers[partners[parent.index()]?.index()].is_some();
        lacks.then(|| NewHelper { parent, children: Vec::new() })
    };
    let mut helpers: Vec<Option<NewHelper>> = target_skeleton.nodes().map(helper_for).collect();
    for child in target_skeleton.nodes() {
        let Some(parent) = target_skeleton.parent(child) else { continue };
        let ignores_scale =
            partners[child.index()].is_some_and(|partner| source_skeleton.parent(partner) == partners[parent.index()]);
        if let Some(helper) = helpers[parent.index()].as_mut().filter(|_| !ignores_scale) {
            helper.children.push(child);
        }
    }
    helpers.into_iter().flatten().collect()
}

/// The scale helper of each node that has one.
fn scale_helpers(model: &Model) -> Vec<Option<NodeId>> {
    let mut helpers = vec![None; model.skeleton().len()];
    for &node in model.scale_helpers() {
        if let Some(parent) = model.scale_helper_owner(node) {
            helpers[parent.index()] = Some(node);
        }
    }
    helpers
}
