//! What the camera and the sun can see.

use glam::{Affine3A, Mat3, Mat4, Vec3, Vec4};

use super::Camera;
use crate::math::Bounds;

/// The space inside the four sides of a view.
pub(super) struct Volume([Vec4; 4]);

impl Volume {
    pub fn new(clip_from_world: &Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        Self([w + x, w - x, w + y, w - y])
    }

    /// False only if no part of `bounds` is inside.
    pub fn touches(&self, bounds: Bounds) -> bool {
        let (centre, half) = (bounds.centre().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        !self.0.iter().any(|plane| plane.dot(centre) + plane.abs().dot(half) < 0.0)
    }
}

/// The sun's view of the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SunView {
    /// With depth reversed, like the camera's.
    pub shadow_from_world: Mat4,
    /// The side of the square that the shadow map covers.
    pub width: f32,
}

impl SunView {
    /// Covers the part of `scene` that is near the camera's target, and all that stands between it and the sun.
    pub(super) fn new(to_sun: Vec3, scene: Bounds, camera: &Camera) -> Option<Self> {
        let axes: Mat3 = Camera { eye: to_sun, target: Vec3::ZERO, ..*camera }.axes();
        let sun_from_world = Affine3A::from_mat3(axes.transpose());
        // In steps, so that shadows do not crawl during a zoom.
        let radius = 2f32.powf((camera.distance() * 2.0).log2().ceil());
        let near = scene.intersection(Bounds::around(camera.target, Vec3::splat(radius)));
        let covered = if near.is_empty() { scene } else { near }.transformed(&sun_from_world);
        let all = scene.transformed(&sun_from_world).grown(scene.diagonal() * 0.25);
        // The margin is for limbs that swing out further than they were seen to, and for the fade at the edge.
        let width = covered.size().truncate().max_element() * 1.25;
        let scale = Vec3::new(2.0 / width, -2.0 / width, all.size().z.recip());
        let centre = covered.centre().with_z(all.min.z);
        let shadow_from_world = Mat4::from_scale(scale) * Mat4::from_translation(-centre) * Mat4::from(sun_from_world);
        shadow_from_world.is_finite().then_some(Self { shadow_from_world, width })
    }
}
