//! A perspective camera that orbits a target, with Y up.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};

/// How much of the picture's width or height a framed scene fills.
const FILL: f32 = 0.86;

/// Where a frame is seen from. There is no far plane, and the near one follows the distance to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub eye: Vec3,
    /// What it looks at, and orbits.
    pub target: Vec3,
    /// The vertical field of view, in radians.
    pub fov_y: f32,
}

impl Default for Camera {
    /// A little above and to the right of a character that faces +Z.
    fn default() -> Self {
        Self { eye: Vec3::new(1.7, 1.55, 4.5), target: Vec3::ZERO, fov_y: 26f32.to_radians() }
    }
}

impl Camera {
    /// From the eye to the target.
    pub fn distance(&self) -> f32 {
        self.eye.distance(self.target).max(1e-12)
    }

    /// The directions right, up and back from the target, as columns.
    pub fn axes(&self) -> Mat3 {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Mat3::from_cols(right, back.cross(right), back)
    }

    /// Nothing nearer than this is drawn.
    pub fn near(&self) -> f32 {
        self.distance() * 1e-3
    }

    /// To Vulkan's clip space, with Y down and depth reversed: 1 at the near plane and 0 at infinity.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let view_from_world = Mat4::from_mat3(self.axes().transpose()) * Mat4::from_translation(-self.eye);
        glam::camera::rh::proj::vulkan::perspective_infinite_reverse(self.fov_y, aspect, self.near()) * view_from_world
    }

    /// The direction from the eye through a point of the picture, which runs from -1 to 1 rightwards and downwards.
    pub fn ray(&self, point: Vec2, aspect: f32) -> Vec3 {
        self.axes() * (point * Vec2::new(aspect, -1.0) * self.tan_half_fov()).extend(-1.0)
    }

    /// Swings round the target, to the right and upwards, by angles in radians. It stops short of the poles.
    pub fn orbit(&mut self, angles: Vec2) {
        let back = self.axes().z_axis;
        let pitch = (back.y.clamp(-1.0, 1.0).asin() + angles.y).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
        let turn = Mat3::from_euler(EulerRot::YXZ, back.x.atan2(back.z) + angles.x, -pitch, 0.0);
        self.eye = self.target + turn * Vec3::Z * self.distance();
    }

    /// Slides right and up, in heights of the picture at the target.
    pub fn pan(&mut self, heights: Vec2) {
        self.shift(self.axes() * (heights * 2.0 * self.tan_half_fov() * self.distance()).extend(0.0));
    }

    /// Moves eye and target together.
    pub fn shift(&mut self, offset: Vec3) {
        self.eye += offset;
        self.target += offset;
    }

    /// Multiplies the distance to the target, as far as floating point can tell the two apart.
    pub fn zoom(&mut self, factor: f32) {
        let distance = (self.distance() * factor).max(self.target.length() * 1e-4).clamp(1e-8, 1e12);
        self.eye = self.target + self.axes().z_axis * distance;
    }

    /// Moves, without turning, until `points` are centred and just fit a picture of this shape.
    pub fn frame(&mut self, points: &[Vec3], aspect: f32) {
        let Some(&origin) = points.first() else { return };
        let axes = self.axes();
        let slopes = Vec2::new(aspect, 1.0) * self.tan_half_fov() * FILL;
        // Each side of the view is pushed in until it touches a point. Opposite sides meet at the eye.
        let (mut high, mut low) = (Vec3::NEG_INFINITY, Vec3::INFINITY);
        for point in points.iter().map(|&point| axes.transpose() * (point - origin)) {
            high = high.max((point.xy() + slopes * point.z).extend(point.z));
            low = low.min((point.xy() - slopes * point.z).extend(point.z));
        }
        let middle = (high + low) / 2.0;
        let distance = ((high - low).xy() / (2.0 * slopes)).max_element().max(high.z) - middle.z;
        self.target = origin + axes * middle;
        self.eye = self.target + axes.z_axis * if distance > 0.0 { distance * 1.01 } else { 1.0 };
    }

    /// Half the picture's height at a depth of 1.
    pub(crate) fn tan_half_fov(&self) -> f32 {
        (self.fov_y / 2.0).tan()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Bounds;

    #[test]
    fn framing_fits_any_size_in_any_picture() {
        for (size, aspect) in [(1e-3, 1.8), (1.0, 0.4), (5e3, 1.0)] {
            let corners = Bounds::around(Vec3::new(3.0, 1.0, -2.0) * size, Vec3::new(2.0, 1.0, 0.5) * size).corners();
            let mut camera = Camera::default();
            camera.frame(&corners, aspect);
            let seen: Bounds =
                corners.iter().map(|&corner| camera.clip_from_world(aspect).project_point3(corner)).collect();
            let fill = seen.min.abs().max(seen.max.abs()).xy().max_element();
            assert!((0.82..0.87).contains(&fill), "{size} fills {fill}");
            assert!(seen.min.z > 0.0 && seen.max.z < 1.0);
        }
    }

    #[test]
    fn a_ray_projects_back_to_its_point() {
        let (camera, point) = (Camera::default(), Vec2::new(0.5, -0.25));
        let seen = camera.clip_from_world(2.0).project_point3(camera.eye + 3.0 * camera.ray(point, 2.0));
        assert!(seen.xy().abs_diff_eq(point, 1e-5), "{seen}");
    }

    #[test]
    fn looking_straight_down_is_a_view_like_any_other() {
        let camera = Camera { eye: Vec3::Y, ..Camera::default() };
        assert!(camera.clip_from_world(1.0).is_finite());
    }
}
