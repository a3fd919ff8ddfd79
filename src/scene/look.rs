//! The lens, the light and the background of a scene, as plain settings.

use glam::{Vec2, Vec3};

use super::camera::Camera;
use super::environment::Environment;
use super::light::Lighting;

/// What shows where no model does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Background {
    /// A dark gradient, and the ground with its grid.
    #[default]
    Gradient,
    /// Linear RGB, shown as it is. Of the ground, only the shade on it shows.
    Color(Vec3),
    /// The environment. Of the ground, only the shade on it shows.
    Environment,
}

/// Where the sun stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Sun {
    /// Above and to the left of the first view.
    #[default]
    KeyLight,
    /// At this azimuth, from +Z towards +X, and this elevation, both in degrees.
    At(Vec2),
    /// There is none.
    Off,
}

/// How a scene is seen and lit. Start from the default, and set what differs.
///
/// ```
/// use rigview::scene::{Look, Scene, Sun};
///
/// let mut look = Look::default();
/// look.sun = Sun::At([90.0, 0.0].into());
/// let mut scene = Scene::default();
/// scene.set_look(&look);
/// assert!(scene.lighting.to_sun.x > 0.99);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The vertical field of view, in radians; none for the camera's default.
    pub fov_y: Option<f32>,
    /// It lights the scene as it is, neither turned nor dimmed. None for the studio.
    pub environment: Option<Environment>,
    /// Where the sun stands.
    pub sun: Sun,
    /// What shows where no model does.
    pub background: Background,
    /// The azimuth of the view that the studio and its key light are set up for, in degrees from +Z towards +X; none
    /// for the first view's.
    pub studio_azimuth: Option<f32>,
}

impl Look {
    /// The sun and the environment of a scene that is first seen from `camera`.
    pub(super) fn lighting(&self, camera: &Camera) -> Lighting {
        let mut lighting = Lighting::default();
        if self.environment.is_some() {
            lighting =
                Lighting { environment: self.environment.clone(), ambient: 1.0, environment_rotation: 0.0, ..lighting };
        }
        let towards = |degrees: f32| Vec3::new(degrees.to_radians().sin(), 0.0, degrees.to_radians().cos());
        let from_azimuth = |degrees: f32| Camera { eye: towards(degrees), target: Vec3::ZERO, ..*camera };
        lighting.follow(&self.studio_azimuth.map_or(*camera, from_azimuth));
        match self.sun {
            Sun::KeyLight => {}
            Sun::At(angles) => lighting.set_sun_angles(angles),
            Sun::Off => lighting.sun_color = Vec3::ZERO,
        }
        lighting
    }
}
