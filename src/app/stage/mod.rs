//! A scene built from its description, with its render options, moving lights and turntable.

mod camera;
pub mod cycles;
pub mod demo_lights;
mod initial_state;
mod layout;
mod models;

use std::f32::consts::TAU;

use glam::{Quat, UVec2};

use self::demo_lights::DemoLights;
pub use self::initial_state::InitialState;
use super::error::Result;
use super::loading::LoadedModel;
use super::terminal;
use crate::animation::{Controller, Interpolation, Track, Wrap};
use crate::message::quoted_list;
use crate::motion::{NameError, find_joint};
use crate::render::{RenderOptions, Weights};
use crate::scene::{Camera, Look, Scene, SceneDescription};

const LIGHTS_IN_DEMO: usize = 7;
/// Full daylight would drown the colours of the point lights.
const DAYLIGHT_WITH_POINT_LIGHTS: f32 = 0.9;
/// The period, in seconds, of a scene in which no clip plays.
const DEFAULT_PERIOD: f64 = 4.0;
/// That of a wandering crowd, in which one cycle of a clip would show too little.
const WANDER_PERIOD: f64 = 12.0;
pub struct Stage {
    pub scene: Scene,
    pub description: SceneDescription,
    pub options: RenderOptions,
    /// The seconds that the lights take for one orbit, and the turntable for one turn.
    pub period: f64,
    /// Whether the device cannot hold even one instance of each model, so that a window draws only its interface.
    pub exceeds_device: bool,
    /// Whether a viewer plans the paths of a wandering crowd on another thread.
    pub plans_in_background: bool,
    /// Whether some models are not at their true size.
    rescaled: bool,
    /// What the key light and the studio are set up for.
    first_view: Camera,
    lights: DemoLights,
    turntable_angle: Controller<f32>,
}

impl Stage {
    /// The scene at the description's time, framed for a picture of this size.
    pub fn new(models: &[LoadedModel], description: SceneDescription, options: RenderOptions, size: UVec2) -> Self {
        let mut scene = Scene::default();
        scene.set_look(&description.look);
        scene.projection = description.projection;
        scene.actors = description.actors(models.iter().map(|model| model.deformer.clone()));
        let is_demo = models.iter().all(|model| model.is_demo);
        let light_count = description.lights.unwrap_or(if is_demo { LIGHTS_IN_DEMO } else { 0 });
        let one_turn = Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, TAU)]);
        let usual_period = if description.wander { Some(WANDER_PERIOD) } else { cycles::longest(&scene) };
        let mut stage = Self {
            period: description.duration.or(usual_period).unwrap_or(DEFAULT_PERIOD),
            rescaled: description.lay_out(&mut scene),
            scene,
            description,
            options,
            exceeds_device: false,
            plans_in_background: false,
            first_view: Camera::default(),
            lights: DemoLights::new(0, Default::default()),
            turntable_angle: Controller::new(one_turn, Wrap::Loop),
        };
        stage.raise_camera_over_crowd();
        stage.frame(size);
        stage.description.place_camera(&mut stage.scene.camera);
        stage.first_view = stage.scene.camera;
        stage.set_light_count(light_count);
        stage
    }

    /// Fails if no model has the joint whose weights are to be shown.
    pub fn require_weights_joint(&self) -> Result<()> {
        let Weights::Joint(name) = &self.options.weights else { return Ok(()) };
        if self.scene.actors.iter().any(|actor| actor.joint_named(name).is_some()) {
            return Ok(());
        }
        let models = self.scene.actors.iter().map(|actor| actor.deformer().model());
        for model in models.clone() {
            if let Err(error @ NameError::Ambiguous { .. }) = find_joint(model, name) {
                return Err(error.into());
            }
        }
        let names = models.flat_map(|model| model.joints().iter().map(|&joint| model.skeleton().name(joint)));
        Err(format!("there is no joint {name:?}; the joints are: {}", quoted_list(names)).into())
    }

    pub fn note_if_rescaled(&self) {
        if self.rescaled {
            terminal::note("one model would be too small to see beside another, so all are shown at a similar size");
        }
    }

    /// The description with the camera and the light as they are now, for a stage that starts at `time`.
    pub fn current_description(&self, time: f64) -> SceneDescription {
        let mut description = self.description.clone();
        let Camera { mut eye, target, fov_y } = self.scene.camera;
        if description.turntable {
            eye = target + Quat::from_rotation_y(-self.turntable_angle_at(time)) * (eye - target);
        }
        (description.eye, description.target, description.look.fov_y) = (Some(eye), Some(target), Some(fov_y));
        let first_view = self.first_view.axes().z_axis;
        description.look.studio_azimuth.get_or_insert(first_view.x.atan2(first_view.z).to_degrees());
        if description.turntable || self.light_count() > 0 {
            description.duration = Some(self.period);
        }
        SceneDescription { time, lights: Some(self.light_count()), projection: self.scene.projection, ..description }
    }

    pub fn light_count(&self) -> usize {
        self.lights.len()
    }

    pub fn set_light_count(&mut self, count: usize) {
        let mut bounds = self.scene.bounds();
        if let Some(ground) = self.scene.ground {
            bounds.min.y = ground.centre.y.min(bounds.max.y);
        }
        self.lights = DemoLights::new(count, bounds);
        self.apply_look();
    }

    /// With another field of view, the camera moves so that what is at its target keeps its size.
    pub fn set_look(&mut self, look: Look) {
        let camera = &mut self.scene.camera;
        if let Some(fov_y) = look.fov_y.filter(|&fov_y| fov_y != camera.fov_y) {
            camera.zoom(camera.tan_half_fov() / (fov_y / 2.0).tan());
            camera.fov_y = fov_y;
        }
        self.description.look = look;
        self.apply_look();
    }

    fn apply_look(&mut self) {
        let camera = std::mem::replace(&mut self.scene.camera, self.first_view);
        self.scene.set_look(&self.description.look);
        self.scene.camera = camera;
        if self.lights.len() > 0 && self.description.look.environment.is_none() {
            self.scene.lighting.sun_color *= DAYLIGHT_WITH_POINT_LIGHTS;
            self.scene.lighting.ambient *= DAYLIGHT_WITH_POINT_LIGHTS;
        }
    }

    /// Puts the lights where they are at `time`, and turns the turntable on from where it was at `previous_time`.
    pub fn animate_lights_and_camera(&mut self, previous_time: f64, time: f64) {
        self.lights.sample(time / self.period, &mut self.scene.lighting.points);
        self.scene.lighting.points.extend_from_slice(&self.description.point_lights);
        self.turn_camera(previous_time, time);
    }
}
