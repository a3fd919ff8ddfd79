//! Pairs the joints of two models, and measures how far apart they come and how differently they turn.

use glam::{Affine3A, Mat3A};

use super::pairing::pair_nodes;
use crate::animation::NodeId;
use crate::math::Bounds;
use crate::model::Model;

/// A turn is measured at this share of the skeleton's diagonal from the joint. It is about a hand's length.
const LEVER: f32 = 0.05;

/// Each node's world transform in each model.
pub(super) type Worlds<'a> = [&'a [Affine3A]; 2];

pub(super) struct JointPairs {
    /// Parents first.
    pub pairs: Vec<JointPair>,
    /// The joints of each model that the other has no node for.
    pub unpaired: [Vec<NodeId>; 2],
    /// For each node of the first model.
    pub partners: Vec<Option<NodeId>>,
    /// In metres.
    lever: f32,
}

pub(super) struct JointPair {
    pub nodes: [NodeId; 2],
    /// The inverse of each one's axes at rest.
    from_rest: [Mat3A; 2],
    /// The inverse of the first one's scale at rest.
    unit: f32,
}

impl JointPairs {
    pub fn new(models: [&Model; 2], rest: Worlds) -> Self {
        let partners = pair_nodes(models[0], models[1]);
        let is_joint = |side: usize, node: NodeId| models[side].joints().binary_search(&node).is_ok();
        // Every node of a file without meshes is a joint, also one that only converts its axes.
        let is_bound = |side: usize, node: NodeId| is_joint(side, node) && !models[side].meshes().is_empty();
        let counts = |&[a, b]: &[NodeId; 2]| is_joint(0, a) && is_joint(1, b) || is_bound(0, a) || is_bound(1, b);
        let all = models[0].skeleton().nodes().zip(&partners).filter_map(|(own, &other)| Some([own, other?]));
        let pair = |nodes: [NodeId; 2]| {
            let axes = [0, 1].map(|side| rest[side][nodes[side].index()].matrix3);
            JointPair { nodes, from_rest: axes.map(|axes| axes.inverse()), unit: largest_axis(axes[0]).recip() }
        };
        let pairs: Vec<JointPair> = all.filter(counts).map(pair).collect();

        let mut is_taken = vec![false; models[1].skeleton().len()];
        partners.iter().flatten().for_each(|node| is_taken[node.index()] = true);
        let unpaired = [0, 1].map(|side| {
            let is_paired =
                |node: NodeId| if side == 0 { partners[node.index()].is_some() } else { is_taken[node.index()] };
            models[side].joints().iter().copied().filter(|&joint| !is_paired(joint)).collect()
        });
        let positions = pairs.iter().map(|pair| glam::Vec3::from(rest[0][pair.nodes[0].index()].translation));
        let diagonal = positions.collect::<Bounds>().diagonal();
        let lever = LEVER * if diagonal > 0.0 { diagonal } else { 1.0 };
        Self { pairs, unpaired, partners, lever }
    }

    /// How far a point near the joint moves through its turning or scaling differently. Two files may give a joint
    /// other axes, or another rest pose, so it has to differ both as it is and in its change from rest.
    pub fn turn_distance(&self, pair: &JointPair, worlds: Worlds) -> f32 {
        let [a, b] = [0, 1].map(|side| worlds[side][pair.nodes[side].index()].matrix3);
        let as_it_is = largest_axis(a - b) * pair.unit;
        let from_rest = largest_axis(a * pair.from_rest[0] - b * pair.from_rest[1]);
        Some(as_it_is.min(from_rest) * self.lever).filter(|distance| distance.is_finite()).unwrap_or(0.0)
    }
}

impl JointPair {
    pub fn distance(&self, worlds: Worlds) -> f32 {
        worlds[0][self.nodes[0].index()].translation.distance(worlds[1][self.nodes[1].index()].translation)
    }
}

fn largest_axis(matrix: Mat3A) -> f32 {
    matrix.x_axis.length().max(matrix.y_axis.length()).max(matrix.z_axis.length())
}
