//! Fits the sun's orthographic shadow view to the scene.

use glam::{Affine3A, Mat3, Mat4, Vec3};

use crate::math::Bounds;
use crate::scene::Camera;

/// The sun's view of the scene.
#[derive(Clone, Copy, Debug)]
pub struct ShadowView {
    /// With depth reversed, like the camera's.
    pub shadow_from_world: Mat4,
    /// The side of the square that the shadow map covers.
    pub width: f32,
}

impl ShadowView {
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
