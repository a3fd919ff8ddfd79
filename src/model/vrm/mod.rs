//! What a VRM avatar or a VRM animation adds to its glTF.
//!
//! Nodes are known by index: the raw one until assembly, and then that in the skeleton.

mod constraints;
mod expressions;
mod look_at;
mod meta;
mod springs;

use serde::{Deserialize, Serialize};

pub(crate) use constraints::{Constraint, ConstraintKind};
pub use expressions::Expression;
pub(crate) use expressions::{ExpressionGroup, Override};
pub(crate) use look_at::{LookAt, LookAtTarget, RangeMap};
pub use meta::VrmMeta;
pub(crate) use springs::{Collider, ColliderShape, Spring, SpringJoint, SpringSettings};

use super::Model;
use crate::animation::NodeId;

/// The expressions, gaze, constraints, springs and terms of use of a VRM file. Only the built-in reader fills one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VrmData {
    pub(crate) meta: Option<VrmMeta>,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) look_at: Option<LookAt>,
    /// Once assembled, each comes after those whose results it reads.
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) springs: Vec<Spring>,
    pub(crate) colliders: Vec<Collider>,
    /// Whether the file has springs that the model has not.
    pub(crate) springs_removed: bool,
    /// The node that was added above an avatar of version 0.x, to turn it.
    pub(crate) facing_root: Option<usize>,
    /// Of a VRM animation: each expression's name, and the node whose translation along X is its weight.
    pub(crate) expression_nodes: Vec<(String, usize)>,
    /// Of a VRM animation: the node whose rotation is the gaze, relative to the head.
    pub(crate) gaze_node: Option<usize>,
}

impl VrmData {
    /// Every reference to a node.
    pub(super) fn nodes_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let eyes = self.look_at.iter_mut().flat_map(LookAt::eyes_mut);
        let constraints = self.constraints.iter_mut().flat_map(|own| [&mut own.node, &mut own.source]);
        let springs = self.springs.iter_mut().flat_map(Spring::nodes_mut);
        let colliders = self.colliders.iter_mut().map(|collider| &mut collider.node);
        let animated = self.expression_nodes.iter_mut().map(|(_, node)| node).chain(&mut self.gaze_node);
        eyes.chain(constraints).chain(springs).chain(colliders).chain(animated).chain(&mut self.facing_root)
    }

    pub(crate) fn spring_joints(&self) -> impl Iterator<Item = &SpringJoint> {
        self.springs.iter().flat_map(|spring| &spring.joints)
    }

    /// Whether baking can change a clip.
    #[cfg(feature = "window")]
    pub(crate) fn changes_clips(&self) -> bool {
        !(self.expressions.is_empty() && self.constraints.is_empty() && self.springs.is_empty())
    }

    /// Whether the node of a VRM animation stands for an expression or the gaze, and so is no joint.
    pub(crate) fn is_face_node(&self, node: usize) -> bool {
        self.gaze_node == Some(node) || self.expression_nodes.iter().any(|&(_, own)| own == node)
    }
}

impl Model {
    pub(crate) fn vrm(&self) -> &VrmData {
        &self.vrm
    }

    /// Who made the avatar, and on what terms. None if the model is no VRM avatar.
    pub fn vrm_meta(&self) -> Option<&VrmMeta> {
        self.vrm.meta.as_ref()
    }

    /// The expressions of a VRM avatar.
    pub fn expressions(&self) -> &[Expression] {
        &self.vrm.expressions
    }

    /// The first of the [`morph_names`](Self::morph_names), which are those of no expression.
    #[cfg(feature = "window")]
    pub(crate) fn mesh_morph_names(&self) -> &[String] {
        &self.morph_names[..self.expressions().first().map_or(self.morph_names.len(), |first| first.morph)]
    }

    /// The joints that springs turn.
    pub fn spring_joints(&self) -> impl Iterator<Item = NodeId> {
        self.vrm.spring_joints().map(|joint| NodeId(joint.node as u32))
    }

    /// The nodes that constraints turn.
    pub fn constrained_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.vrm.constraints.iter().map(|constraint| NodeId(constraint.node as u32))
    }

    /// Takes out the springs and their colliders, so that keys turn their joints. An export leaves them out too.
    pub fn remove_springs(&mut self) {
        self.vrm.springs_removed |= !self.vrm.springs.is_empty();
        self.vrm.springs.clear();
        self.vrm.colliders.clear();
    }

    /// Whether the node is the root that turns an avatar of version 0.x to face +Z, which its file does not have.
    pub(crate) fn is_facing_root(&self, node: NodeId) -> bool {
        self.vrm.facing_root == Some(node.index())
    }

    /// Notes that this model's clips are those of `authored`, baked.
    #[cfg(feature = "window")]
    pub(crate) fn baked_from(self, authored: std::sync::Arc<Self>) -> Self {
        Self { authored: Some(authored), ..self }
    }

    /// The model whose keys are edited and saved: the one that this was [baked from](Self::baked_from), or else itself.
    #[cfg(feature = "window")]
    pub(crate) fn authored(self: &std::sync::Arc<Self>) -> &std::sync::Arc<Self> {
        self.authored.as_ref().unwrap_or(self)
    }

    /// The expressions of a VRM animation by name, each with the node whose translation along X is its weight.
    pub(crate) fn expression_nodes(&self) -> Vec<(String, NodeId)> {
        self.vrm.expression_nodes.iter().map(|(name, node)| (name.clone(), NodeId(*node as u32))).collect()
    }
}
