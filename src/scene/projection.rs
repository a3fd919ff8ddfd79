//! What a camera sees, with or without perspective.

use glam::{Mat3, Mat4, Vec2, Vec3};

use super::camera::Camera;
use crate::math::Bounds;

/// How a [`Camera`] projects. Both ways show what is at its target at the same size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// Farther is smaller.
    #[default]
    Perspective,
    /// Along parallel rays. Nothing is cut off for being too near.
    Orthographic,
}

/// A camera and its projection. `shaders/view.glsl` has the same formulas.
#[derive(Clone, Copy, Default)]
pub(crate) struct CameraView {
    pub camera: Camera,
    /// Where depth is 0.
    pub eye: Vec3,
    /// Right, up and back.
    pub axes: Mat3,
    /// The depth of the far plane, which only an orthographic view has.
    pub far: Option<f32>,
    /// What the camera's tangents are multiplied by at a depth of 0, and how that grows with depth.
    pub spread: Vec2,
}

impl CameraView {
    pub fn perspective(camera: &Camera) -> Self {
        Self { camera: *camera, eye: camera.eye, axes: camera.axes(), far: None, spread: Vec2::Y }
    }

    /// Deep enough for all of `bounds`, with room for limbs that swing out of them.
    pub fn orthographic(camera: &Camera, bounds: Bounds) -> Self {
        let farthest = if bounds.is_empty() { 0.0 } else { bounds.distance_to(camera.target) + bounds.diagonal() };
        let (reach, axes) = (2.0 * farthest.max(camera.distance()), camera.axes());
        let eye = camera.target + axes.z_axis * reach;
        Self { camera: *camera, eye, axes, far: Some(2.0 * reach), spread: Vec2::X * camera.distance() }
    }

    /// Half the picture's height at this depth.
    pub fn half_height(&self, depth: f32) -> f32 {
        self.camera.tan_half_fov() * (self.spread.x + self.spread.y * depth)
    }

    /// `point` runs from -1 to 1 rightwards and downwards.
    pub fn point_at(&self, point: Vec2, aspect: f32, depth: f32) -> Vec3 {
        self.eye + self.axes * (point * Vec2::new(aspect, -1.0) * self.half_height(depth)).extend(-depth)
    }

    /// The origin and the direction of the ray through `point`. The direction goes one metre deeper into the picture.
    pub fn ray(&self, point: Vec2, aspect: f32) -> (Vec3, Vec3) {
        let direction = if self.far.is_some() { -self.axes.z_axis } else { self.camera.ray(point, aspect) };
        (self.point_at(point, aspect, 0.0), direction)
    }

    /// The least and the greatest depth of `bounds`, neither of them negative.
    pub fn depth_range(&self, bounds: Bounds) -> [f32; 2] {
        let depths = bounds.corners().map(|corner| (self.eye - corner).dot(self.axes.z_axis).max(0.0));
        [depths.into_iter().fold(f32::INFINITY, f32::min), depths.into_iter().fold(0.0, f32::max)]
    }

    /// With Y down, and depth from 1 at the near plane to 0.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let Some(far) = self.far else { return self.camera.clip_from_world(aspect) };
        let half_height = self.half_height(0.0);
        let clip_from_view = Mat4::from_translation(Vec3::Z)
            * Mat4::from_scale(Vec3::new(aspect * half_height, -half_height, far).recip());
        clip_from_view * Mat4::from_mat3(self.axes.transpose()) * Mat4::from_translation(-self.eye)
    }
}
