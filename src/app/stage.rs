//! A scene built from its description, with its render options, moving lights and turntable.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::demo_lights::DemoLights;
use super::error::Result;
use super::loading::LoadedModel;
use super::terminal;
use crate::animation::{Controller, Interpolation, Player, Track, Wrap};
use crate::message::quoted_list;
use crate::model::Model;
use crate::motion::{NameError, find_joint};
use crate::render::{RenderOptions, Weights};
use crate::scene::{Camera, ClipChoice, Look, Scene, SceneDescription};
use crate::skinning::{Deformer, Instance};

const LIGHTS_IN_DEMO: usize = 7;
/// Full daylight would drown the colours of the point lights.
const DAYLIGHT_WITH_POINT_LIGHTS: f32 = 0.9;
/// The period, in seconds, of a scene in which no clip plays.
const DEFAULT_PERIOD: f64 = 4.0;
/// That of a wandering crowd, in which one cycle of a clip would show too little.
const WANDER_PERIOD: f64 = 12.0;
/// In degrees: how far the camera looks down on a wandering crowd, from one instance up to a thousand.
const CROWD_ELEVATIONS: [f32; 2] = [18.0, 31.0];
/// A turntable frames a prism with this many sides round the scene.
const TURNTABLE_SIDES: u8 = 24;

/// That of a new instance, until it has a place.
const UNSEEN_SCALE: Vec3 = Vec3::splat(1e-6);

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
        let usual_period = if description.wander { Some(WANDER_PERIOD) } else { longest_cycle(&scene) };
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

    /// Makes each clip cycle a whole number of times in a period. True if that changed any speed.
    pub fn fit_clips_to_period(&mut self) -> bool {
        let mut changed = false;
        for actor in &mut self.scene.actors {
            let model = actor.deformer().posed_model().clone();
            for Instance { player, .. } in &mut actor.instances {
                let cycles = cycle_seconds(&model, player).map_or(1.0, |seconds| self.period / seconds);
                let speed_factor = (cycles.round() / cycles) as f32;
                if player.wrap != Wrap::Once && (speed_factor - 1.0).abs() > 1e-6 {
                    player.speed *= speed_factor;
                    changed = true;
                }
            }
        }
        changed
    }

    /// Gives each model `count` instances, and lays them out again. Those that stay keep their players.
    pub fn set_instance_count(&mut self, count: usize, speed: f32, wrap: Wrap) {
        for (own, actor) in self.scene.actors.iter_mut().enumerate() {
            let (own, model) = (self.description.model(own), actor.deformer().posed_model().clone());
            let mix_of = own.mixes(&model);
            // The new ones join the others at their time.
            let described = |index| self.description.player_of(own, &model, index);
            let elapsed = actor.instances.first().map_or(0.0, |first| first.player.time - described(0).time);
            for index in (count..actor.instances.len()).rev() {
                actor.remove_instance(index);
            }
            for index in actor.instances.len()..count {
                let player = described(index);
                let player = Player { speed, wrap, time: player.time + elapsed, ..player };
                actor.instances.push(Instance { player, world_from_model: Affine3A::from_scale(UNSEEN_SCALE) });
                if !own.layers.is_empty() {
                    actor.set_mix(index, mix_of(index));
                }
            }
        }
        self.request_layout();
    }

    /// As [`lay_out`](Self::lay_out), unless that is left to the viewer's background.
    pub fn request_layout(&mut self) {
        if !(self.plans_in_background && self.description.wander) {
            self.lay_out();
        }
    }

    /// Whether it is to wander, and has no paths for the instances and clips that it has now.
    pub fn lacks_paths(&self) -> bool {
        self.description.wander && (self.scene.crowd.is_none() || self.scene.has_outdated_paths())
    }

    /// Takes over a layout that was made of a copy of the scene. False if it is no longer wanted.
    pub fn adopt_paths(&mut self, planned: Scene, rescaled: bool) -> bool {
        let is_adopted = self.lacks_paths() && self.scene.adopt_paths(planned);
        if is_adopted {
            self.rescaled = rescaled;
            self.set_light_count(self.lights.len());
        }
        is_adopted
    }

    /// Places the instances and the moving lights anew, for the clips that play now.
    pub fn lay_out(&mut self) {
        self.rescaled = self.description.lay_out(&mut self.scene);
        self.set_light_count(self.lights.len());
    }

    /// From the side, a wandering crowd would be a strip across the picture.
    pub fn raise_camera_over_crowd(&mut self) {
        if self.description.wander {
            let count: usize = self.scene.actors.iter().map(|actor| actor.instances.len()).sum();
            let [low, high] = CROWD_ELEVATIONS.map(f32::to_radians);
            let elevation = low + (high - low) * ((count as f32).log10() / 3.0).clamp(0.0, 1.0);
            let camera = &mut self.scene.camera;
            camera.orbit(Vec2::new(0.0, (elevation - camera.axes().z_axis.y.asin()).max(0.0)));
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

    /// Gives an actor another version of its model. Instances keep their clips by name, as far as it has them.
    pub fn replace_model(&mut self, actor: usize, deformer: Deformer) {
        let actor = &mut self.scene.actors[actor];
        let old_model = actor.deformer().posed_model().clone();
        for Instance { player, .. } in &mut actor.instances {
            player.clip = player.clip.and_then(|clip| matching_clip(&old_model, clip, deformer.posed_model()));
            player.fade = None;
        }
        actor.set_deformer(deformer);
    }

    /// As [`replace_model`](Self::replace_model), and a model that has gained its first clips starts to play.
    pub fn reload_model(&mut self, actor: usize, deformer: Deformer) {
        let had_clips = !self.scene.actors[actor].deformer().posed_model().clips().is_empty();
        let has_clips = !deformer.posed_model().clips().is_empty();
        self.replace_model(actor, deformer);
        if has_clips && !had_clips && self.description.clip != ClipChoice::Rest {
            for instance in &mut self.scene.actors[actor].instances {
                instance.player.clip = Some(0);
            }
        }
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

    /// Moves the camera to see everything; on a turntable, from every side.
    pub fn frame(&mut self, size: UVec2) {
        let aspect = size.x as f32 / size.y as f32;
        if !self.description.turntable {
            return self.scene.frame(aspect);
        }
        let bounds = self.scene.bounds();
        let half_size = bounds.size() / 2.0;
        let mut corners = Vec::new();
        for side in 0..TURNTABLE_SIDES {
            let angle = f32::from(side) / f32::from(TURNTABLE_SIDES) * TAU;
            let rim = Vec2::from_angle(angle) * half_size.xz().length();
            corners.extend([half_size.y, -half_size.y].map(|y| bounds.centre() + Vec3::new(rim.x, y, rim.y)));
        }
        self.scene.camera.frame(&corners, aspect);
    }

    /// Puts the lights where they are at `time`, and turns the turntable on from where it was at `previous_time`.
    pub fn animate_lights_and_camera(&mut self, previous_time: f64, time: f64) {
        self.lights.sample(time / self.period, &mut self.scene.lighting.points);
        self.scene.lighting.points.extend_from_slice(&self.description.point_lights);
        if self.description.turntable {
            let [previous_angle, angle] = [previous_time, time].map(|time| self.turntable_angle_at(time));
            let Camera { eye, target, .. } = &mut self.scene.camera;
            *eye = *target + Quat::from_rotation_y(angle - previous_angle) * (*eye - *target);
        }
    }

    fn turntable_angle_at(&self, time: f64) -> f32 {
        let mut angle = 0.0;
        self.turntable_angle.drive(time / self.period, &mut angle);
        angle
    }
}

/// A stage's state at its start. Any frame is reached from it in one step, so none depends on those before it.
pub struct InitialState {
    players: Vec<Player>,
    camera: Camera,
}

impl InitialState {
    pub fn of(Stage { scene, .. }: &Stage) -> Self {
        let instances = scene.actors.iter().flat_map(|actor| &actor.instances);
        Self { players: instances.map(|instance| instance.player).collect(), camera: scene.camera }
    }

    /// Sets `stage` to `seconds` after its start.
    pub fn seek(&self, stage: &mut Stage, seconds: f64) {
        let instances = stage.scene.actors.iter_mut().flat_map(|actor| &mut actor.instances);
        for (instance, player) in instances.zip(&self.players) {
            instance.player = *player;
        }
        stage.scene.advance(seconds);
        stage.scene.camera = self.camera;
        stage.animate_lights_and_camera(0.0, stage.description.time + seconds);
    }
}

/// The clip of `new` with the name that clip `index` has in `old`, or else the one with the nearest index.
fn matching_clip(old: &Model, index: usize, new: &Model) -> Option<usize> {
    let nearest = index.min(new.clips().len().checked_sub(1)?);
    let Some(old_clip) = old.clips().get(index) else { return Some(nearest) };
    // Names can repeat, so a clip that has not moved comes first.
    if new.clips().get(index).is_some_and(|clip| clip.name == old_clip.name) {
        return Some(index);
    }
    new.clips().iter().position(|clip| clip.name == old_clip.name).or(Some(nearest))
}

/// The time that a player takes to return to where it began, if it moves.
fn cycle_seconds(model: &Model, player: &Player) -> Option<f64> {
    let duration = f64::from(model.clips().get(player.clip?)?.duration);
    let passes = if player.wrap == Wrap::PingPong { 2.0 } else { 1.0 };
    let seconds = duration * passes / f64::from(player.speed.abs());
    seconds.is_normal().then_some(seconds)
}

fn longest_cycle(scene: &Scene) -> Option<f64> {
    let cycles = scene.actors.iter().flat_map(|actor| {
        actor.instances.iter().filter_map(|instance| cycle_seconds(actor.deformer().posed_model(), &instance.player))
    });
    cycles.reduce(f64::max)
}
