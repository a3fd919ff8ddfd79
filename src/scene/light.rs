//! The sun, the sky and point lights. A white surface that faces a light of 1 shows as white.

use glam::Vec3;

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
    /// The brightness of the sky.
    pub ambient: f32,
    /// The point lights.
    pub points: Vec<PointLight>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            to_sun: Vec3::new(-0.55, 1.0, 0.75),
            sun_color: Vec3::new(0.95, 0.89, 0.8),
            ambient: 0.36,
            points: Vec::new(),
        }
    }
}
