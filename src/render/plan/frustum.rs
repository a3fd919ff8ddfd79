//! The test of a box against the sides of a view.

use glam::{Mat4, Vec4};

use crate::math::Bounds;

/// The four side planes of a view, facing inwards.
pub(super) struct Frustum([Vec4; 4]);

impl Frustum {
    pub fn new(clip_from_world: &Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y])
    }

    /// False only if no part of `bounds` is inside.
    pub fn intersects(&self, bounds: Bounds) -> bool {
        let (centre, half) = (bounds.centre().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        !self.0.iter().any(|plane| plane.dot(centre) + plane.abs().dot(half) < 0.0)
    }
}
