//! Node constraints: a node's rotation as a function of another node.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Constraint {
    pub node: usize,
    pub source: usize,
    pub kind: ConstraintKind,
    /// From 0, which leaves the node at rest, to 1.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ConstraintKind {
    /// Takes the source's twist about this axis of the node.
    Roll(Vec3),
    /// Points this axis of the node at the source.
    Aim(Vec3),
    /// Departs from its rest rotation as the source does from its own.
    Rotation,
}
