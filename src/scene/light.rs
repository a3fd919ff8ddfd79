//! The sun, the environment and point lights. A white surface that faces a light of 1 shows as white.

use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::environment::{Environment, KEY_LIGHT, turn_to};

/// A light that shines in all directions, up to a distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// Where it is.
    pub position: Vec3,
    /// Linear RGB, right at the light. A fifth of the range away, half of it is left.
    pub color: Vec3,
    /// Past this distance it gives no light, and costs nothing.
    pub range: f32,
}

/// All the light in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The direction in which the sun stands. Only the sun casts shadows.
    pub to_sun: Vec3,
    /// Linear RGB.
    pub sun_color: Vec3,
    /// What the environment's light is multiplied by.
    pub ambient: f32,
    /// The light from all round. None is an even white, which is the cheapest to draw.
    pub environment: Option<Environment>,
    /// The angle in radians by which the environment is turned about +Y.
    pub environment_rotation: f32,
    /// The point lights.
    pub points: Vec<PointLight>,
}

impl Lighting {
    /// Puts the sun at this azimuth, from +Z towards +X, and this elevation, both in degrees.
    pub(super) fn set_sun_angles(&mut self, angles: Vec2) {
        self.to_sun = turn_to(angles) * Vec3::Z;
    }

    /// The sun's azimuth and elevation, as for [`set_sun_angles`](Self::set_sun_angles).
    pub(crate) fn sun_angles(&self) -> Vec2 {
        angles_of(self.to_sun)
    }

    /// Puts the sun above and to the left of `camera`, where it lights what the camera sees. The studio turns with it.
    pub(super) fn follow(&mut self, camera: &Camera) {
        let azimuth = angles_of(camera.axes().z_axis).x;
        self.set_sun_angles(KEY_LIGHT + Vec2::new(azimuth, 0.0));
        if self.environment == Some(Environment::studio()) {
            self.environment_rotation = azimuth.to_radians();
        }
    }
}

impl Default for Lighting {
    /// The studio and its key light, for the default camera.
    fn default() -> Self {
        let mut lighting = Self {
            to_sun: Vec3::Y,
            sun_color: Vec3::new(0.64, 0.61, 0.57),
            ambient: 0.36,
            environment: Some(Environment::studio()),
            environment_rotation: 0.0,
            points: Vec::new(),
        };
        lighting.follow(&Camera::default());
        lighting
    }
}

fn angles_of(direction: Vec3) -> Vec2 {
    Vec2::new(direction.x.atan2(direction.z), direction.y.atan2(direction.x.hypot(direction.z))).map(f32::to_degrees)
}
