//! What there is to draw: actors and their instances, lights, a ground and a camera. No Vulkan is needed.
//!
//! ```
//! use rigview::animation::Player;
//! use rigview::scene::{Actor, Scene};
//! use rigview::skinning::{Deformer, Method};
//!
//! let model = rigview::import::load("assets/humanoid.glb")?;
//! let mut actor = Actor::new(Deformer::new(model, Method::Auto));
//! actor.set_players((0..3).map(Player::new));
//!
//! let mut scene = Scene::default();
//! scene.actors.push(actor);
//! scene.arrange(None);
//! scene.frame(16.0 / 9.0);
//! scene.advance(0.5);
//! assert_eq!(scene.actors[0].instances[2].player.time, 0.5);
//! # Ok::<(), rigview::import::ImportError>(())
//! ```

// The renderer and the viewer are the only users of some items. A build with all features finds what is really unused.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod actor;
mod arrange;
mod camera;
mod description;
pub(crate) mod environment;
mod footprint;
mod light;
mod look;
mod model_description;
mod projection;
mod wander;
mod wander_layout;

use glam::{Mat4, Vec2, Vec3};
use rayon::prelude::*;

use crate::math::Bounds;
pub use actor::Actor;
pub(crate) use actor::{INSTANCES_PER_TASK, JointSphere, SuppliedPose};
pub use camera::Camera;
pub use description::SceneDescription;
pub use environment::{Environment, EnvironmentError};
pub use light::{Lighting, PointLight};
pub use look::{Background, Look, Sun};
pub use model_description::{ClipChoice, InstanceDescription, LayerDescription, ModelDescription};
pub(crate) use projection::CameraView;
pub use projection::Projection;

/// A level floor. It takes light and shadow, and never hides what sinks through it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Its middle.
    pub centre: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// The distance between grid lines on a floor that fades out; none for a plain square.
    pub grid: Option<f32>,
}

/// Everything that a frame shows.
#[derive(Default)]
#[non_exhaustive]
pub struct Scene {
    /// One for each model.
    pub actors: Vec<Actor>,
    /// Where the frame is seen from.
    pub camera: Camera,
    /// Whether the camera sees in perspective.
    pub projection: Projection,
    /// What shows where no model does.
    pub background: Background,
    /// The lights.
    pub lighting: Lighting,
    /// The floor, if any.
    pub ground: Option<Ground>,
    /// The paths of the instances, while they wander.
    pub(crate) crowd: Option<wander::Crowd>,
}

impl Scene {
    /// Lets `seconds` pass for every instance, and moves those that wander.
    pub fn advance(&mut self, seconds: f64) {
        for actor in &mut self.actors {
            let instances = actor.instances.par_iter_mut().with_min_len(INSTANCES_PER_TASK);
            instances.for_each(|instance| instance.player.advance(seconds));
        }
        self.place_walkers();
    }

    /// The space that the instances fill in the course of their clips, or in the poses that they were given. Of a
    /// wandering crowd, it is all that its paths pass through.
    pub fn bounds(&self) -> Bounds {
        match &self.crowd {
            Some(crowd) => crowd.bounds(&self.actors),
            None => self.actors.iter().map(Actor::bounds).collect(),
        }
    }

    /// Sets the field of view, the background, the sun and the environment, for a first view from where the camera
    /// is now. The point lights stay.
    pub fn set_look(&mut self, look: &Look) {
        self.camera.fov_y = look.fov_y.unwrap_or(self.camera.fov_y);
        self.background = look.background;
        self.lighting = Lighting { points: std::mem::take(&mut self.lighting.points), ..look.lighting(&self.camera) };
    }

    /// As [`Camera::clip_from_world`], in the scene's projection.
    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        self.view(|| self.bounds()).clip_from_world(aspect)
    }

    /// The origin and the direction of the ray through a point of the picture, which runs from -1 to 1 rightwards
    /// and downwards. The direction goes one metre deeper into the picture.
    pub fn ray(&self, point: Vec2, aspect: f32) -> (Vec3, Vec3) {
        self.view(|| self.bounds()).ray(point, aspect)
    }

    pub(crate) fn view(&self, bounds: impl FnOnce() -> Bounds) -> CameraView {
        match self.projection {
            Projection::Perspective => CameraView::perspective(&self.camera),
            Projection::Orthographic => {
                let ground = self.ground.map(|ground| Bounds::around(ground.centre, Vec3::splat(ground.radius)));
                CameraView::orthographic(&self.camera, bounds().union(ground.unwrap_or(Bounds::EMPTY)))
            }
        }
    }

    /// Moves the camera, without turning it, until all instances fill a picture of this shape. A large wandering crowd
    /// runs over its edges.
    pub fn frame(&mut self, aspect: f32) {
        let points: Vec<Vec3> = match self.crowd.as_ref().filter(|crowd| !crowd.framing_points().is_empty()) {
            Some(crowd) => crowd.framing_points().to_vec(),
            None => self.actors.iter().flat_map(Actor::framing_points).collect(),
        };
        self.frame_points(&points, aspect);
    }

    /// As [`Camera::frame`], in the scene's projection.
    pub(crate) fn frame_points(&mut self, points: &[Vec3], aspect: f32) {
        if self.projection == Projection::Perspective {
            return self.camera.frame(points, aspect);
        }
        // Without perspective, every point is seen as if it were at the target's depth.
        let (centre, back) = (points.iter().copied().collect::<Bounds>().centre(), self.camera.axes().z_axis);
        let flattened: Vec<Vec3> = points.iter().map(|&point| point - back * back.dot(point - centre)).collect();
        self.camera.frame(&flattened, aspect);
    }
}
