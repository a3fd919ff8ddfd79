//! Spring bones, and the shapes that they collide with.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Joints that share their colliders and their centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spring {
    pub joints: Vec<SpringJoint>,
    /// Indices of colliders, in the order in which they push.
    pub colliders: Vec<usize>,
    /// The node whose own motion gives the joints no inertia; none for the world.
    pub centre: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SpringJoint {
    pub node: usize,
    /// The node at the end of its bone. The last joint of a chain of version 0.x has none.
    pub tail: Option<usize>,
    pub settings: SpringSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SpringSettings {
    /// How fast the tail is pulled along the bone's rest direction, in metres for each second.
    pub stiffness: f32,
    /// Likewise, in world space.
    pub gravity: Vec3,
    /// The share of its velocity that the tail loses in each step.
    pub drag: f32,
    /// Of the tail, in metres.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Collider {
    pub node: usize,
    pub shape: ColliderShape,
}

/// Points are in the node's space. A radius is in metres, however the node is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ColliderShape {
    /// A sphere has both ends in one place.
    Capsule { ends: [Vec3; 2], radius: f32, keeps_inside: bool },
    /// Keeps tails on the side that the normal points to.
    Plane { point: Vec3, normal: Vec3 },
}

impl Spring {
    pub(super) fn nodes_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let joints = self.joints.iter_mut().flat_map(|joint| std::iter::once(&mut joint.node).chain(&mut joint.tail));
        joints.chain(&mut self.centre)
    }
}
