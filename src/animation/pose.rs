//! The state of a rig at one moment, and blending between two.

use super::{NodeId, Skeleton};
use crate::math::Transform;

/// A transform for each node and a weight for each morph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// Each node's transform relative to its parent, in the skeleton's order.
    pub locals: Vec<Transform>,
    /// How much of each morph is applied.
    pub morph_weights: Vec<f32>,
}

impl Pose {
    /// Becomes a copy of `other`, reusing this pose's memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.locals.clone_from(&other.locals);
        self.morph_weights.clone_from(&other.morph_weights);
    }

    /// Moves towards `other`: a `weight` of 0 keeps this pose, and 1 gives the other.
    ///
    /// With a mask, each node moves by `weight` times its weight in the mask, and morph weights,
    /// which belong to no node, stay as they are.
    pub fn blend(&mut self, other: &Self, weight: f32, mask: Option<&JointMask>) {
        for (index, (local, target)) in self.locals.iter_mut().zip(&other.locals).enumerate() {
            let node_weight = mask.map_or(1.0, |mask| mask.weight(NodeId(index as u32)));
            if node_weight != 0.0 {
                *local = local.lerp(*target, weight * node_weight);
            }
        }
        if mask.is_none() {
            for (own, target) in self.morph_weights.iter_mut().zip(&other.morph_weights) {
                *own += (target - *own) * weight;
            }
        }
    }
}

/// How much each node takes part in a blend, from 0 to 1. By default none does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JointMask {
    weights: Vec<f32>,
}

impl JointMask {
    /// Includes `root` and everything under it, such as the upper body.
    pub fn subtree(skeleton: &Skeleton, root: NodeId) -> Self {
        let mut mask = Self::default();
        for node in skeleton.nodes() {
            let inherited = skeleton.parent(node).map_or(0.0, |parent| mask.weight(parent));
            mask.weights.push(if node == root { 1.0 } else { inherited });
        }
        mask
    }

    /// How much the node takes part.
    pub fn weight(&self, node: NodeId) -> f32 {
        self.weights.get(node.index()).copied().unwrap_or(0.0)
    }

    /// The former name of [`weight`](Self::weight).
    #[deprecated(note = "renamed to `weight`")]
    pub fn share(&self, node: NodeId) -> f32 {
        self.weight(node)
    }

    /// Sets one node's weight.
    pub fn set(&mut self, node: NodeId, weight: f32) {
        self.weights.resize(self.weights.len().max(node.index() + 1), 0.0);
        self.weights[node.index()] = weight;
    }
}
