//! The deformed vertex that every skinning method outputs.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3A, Vec3};

use crate::math::transform_normal;

/// A vertex in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))] // So that none lies across two cache lines.
pub struct DeformedVertex {
    /// Where it is.
    pub position: Vec3,
    /// -1 where the surface has been mirrored, so that its triangles wind the other way; else 1.
    pub handedness: f32,
    /// Of unit length.
    pub normal: Vec3,
    padding: f32,
}

impl DeformedVertex {
    /// A vertex at `position`, with `normal` transformed by the deformation's Jacobian.
    #[inline]
    pub(super) fn from_jacobian(position: Vec3, normal: Vec3, jacobian: &Mat3A) -> Self {
        let (normal, mirrored) = transform_normal(jacobian, normal.into());
        Self { position, handedness: if mirrored { -1.0 } else { 1.0 }, normal: normal.into(), padding: 0.0 }
    }
}
