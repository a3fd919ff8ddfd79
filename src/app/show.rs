//! A scene as the options describe it: who plays what, where the camera is, and what moves besides.

use std::f32::consts::TAU;

use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::args::{MotionArgs, SceneArgs};
use super::lamps::{Lamps, golden};
use super::role::{Role, listed};
use super::{Result, terminal};
use crate::animation::{Controller, Interpolation, Player, Track, Wrap};
use crate::model::Model;
use crate::render::{RenderOptions, Weights};
use crate::scene::{Actor, Camera, Scene};
use crate::skinning::Instance;

const DEMO_LAMPS: usize = 7;
/// How long a film lasts when no clip says.
const STILL_SECONDS: f64 = 4.0;

pub struct Show {
    pub scene: Scene,
    pub options: RenderOptions,
    pub turntable: bool,
    /// The time that the lamps take for one round, and the turntable for one turn.
    pub period: f64,
    /// Whether some models are not at their true size.
    pub resized: bool,
    spacing: Option<f32>,
    lamps: Lamps,
    turn: Controller<f32>,
}

impl Show {
    /// The scene at `--time`.
    pub fn new(roles: &[Role], args: &SceneArgs, is_demo: bool) -> Result<Self> {
        let mut scene = Scene::default();
        for role in roles {
            let rig = role.deformer.posed_model();
            let clips =
                if args.motion.rest || chosen_clip(rig, &args.motion).is_some() { 1 } else { rig.clips().len() };
            let count = args.stage.instances.map_or(clips.clamp(1, 3), |count| count as usize);
            let mut actor = Actor::new(role.deformer.clone());
            actor.set_players((0..count).map(|index| player(rig, index, args)));
            scene.actors.push(actor);
        }
        let mut show = Self {
            period: film_length(&scene),
            scene,
            options: args.render_options(),
            turntable: args.stage.turntable,
            resized: false,
            spacing: args.stage.spacing,
            lamps: Lamps::new(0, Default::default()),
            turn: Controller::new(Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, TAU)]), Wrap::Loop),
        };
        show.require_joint()?;
        show.arrange();
        show.set_lamps(args.stage.lights.map_or(if is_demo { DEMO_LAMPS } else { 0 }, |count| count as usize));
        show.frame(args.picture.size());
        show.aim(args);
        Ok(show)
    }

    pub fn note_sizes(&self) {
        if self.resized {
            terminal::note("one model would be too small to see beside another, so all are shown at a like size");
        }
    }

    /// Makes each clip come round a whole number of times in a period. Whether that changed any speed.
    pub fn close_the_loop(&mut self) -> bool {
        let mut changed = false;
        for actor in &mut self.scene.actors {
            let rig = actor.deformer().posed_model().clone();
            for Instance { player, .. } in &mut actor.instances {
                let rounds = cycle(&rig, player).map_or(1.0, |seconds| self.period / seconds);
                let stretch = (rounds.round() / rounds) as f32;
                if player.wrap != Wrap::Once && (stretch - 1.0).abs() > 1e-6 {
                    player.speed *= stretch;
                    changed = true;
                }
            }
        }
        changed
    }

    /// Lays out the instances and the lamps anew.
    pub fn arrange(&mut self) {
        self.resized = self.scene.arrange(self.spacing);
        self.set_lamps(self.lamps.len());
    }

    pub fn lamp_count(&self) -> usize {
        self.lamps.len()
    }

    pub fn set_lamps(&mut self, count: usize) {
        let mut bounds = self.scene.bounds();
        bounds.min.y = self.scene.ground.map_or(bounds.min.y, |ground| ground.centre.y.min(bounds.max.y));
        self.lamps = Lamps::new(count, bounds);
        // Daylight would drown the lamps' colours.
        let (day, dim) = (crate::scene::Lighting::default(), if count > 0 { 0.72 } else { 1.0 });
        (self.scene.lighting.sun_color, self.scene.lighting.ambient) = (day.sun_color * dim, day.ambient * dim);
    }

    /// Moves the camera to see everything; on a turntable, from every side.
    pub fn frame(&mut self, size: UVec2) {
        let aspect = size.x as f32 / size.y as f32;
        if !self.turntable {
            return self.scene.frame(aspect);
        }
        let bounds = self.scene.bounds();
        let (centre, half) = (bounds.centre(), bounds.size() / 2.0);
        let rim = |step: u8| {
            (Vec2::from_angle(f32::from(step / 2) / 24.0 * TAU) * half.xz().length())
                .extend(half.y * if step.is_multiple_of(2) { 1.0 } else { -1.0 })
        };
        self.scene.camera.frame(&(0..48).map(|step| centre + rim(step).xzy()).collect::<Vec<_>>(), aspect);
    }

    /// Puts the lamps where they are at `time`, and turns the camera by what the turntable does from `since` on.
    pub fn animate(&mut self, since: f64, time: f64) {
        self.lamps.shine(time / self.period, &mut self.scene.lighting.points);
        if self.turntable {
            let [mut from, mut to] = [0.0; 2];
            self.turn.drive(since / self.period, &mut from);
            self.turn.drive(time / self.period, &mut to);
            let Camera { eye, target, .. } = &mut self.scene.camera;
            *eye = *target + Quat::from_rotation_y(to - from) * (*eye - *target);
        }
    }

    fn aim(&mut self, args: &SceneArgs) {
        let camera = &mut self.scene.camera;
        camera.shift(args.stage.target.map_or(Vec3::ZERO, |target| target - camera.target));
        camera.eye = args.stage.camera.unwrap_or(camera.eye);
        if camera.eye == camera.target {
            camera.target -= Vec3::Z;
        }
    }

    fn require_joint(&self) -> Result<()> {
        let actors = &self.scene.actors;
        match &self.options.weights {
            Weights::Joint(name) if actors.iter().all(|actor| actor.joint_named(name).is_none()) => {
                let models = actors.iter().map(|actor| actor.deformer().model());
                let names = models.flat_map(|model| model.joints().iter().map(|&joint| model.skeleton().name(joint)));
                Err(format!("there is no joint {name:?}; the joints are: {}", listed(names)).into())
            }
            _ => Ok(()),
        }
    }
}

/// A show's start, from which any frame is reached in one step. So no frame depends on those before it.
pub struct Start {
    players: Vec<Player>,
    camera: Camera,
    time: f64,
}

impl Start {
    pub fn new(show: &Show, args: &SceneArgs) -> Self {
        let players =
            show.scene.actors.iter().flat_map(|actor| &actor.instances).map(|instance| instance.player).collect();
        Self { players, camera: show.scene.camera, time: args.motion.time }
    }

    pub fn seek(&self, show: &mut Show, seconds: f64) {
        let instances = show.scene.actors.iter_mut().flat_map(|actor| &mut actor.instances);
        instances.zip(&self.players).for_each(|(instance, player)| instance.player = *player);
        show.scene.advance(seconds);
        show.scene.camera = self.camera;
        show.animate(0.0, self.time + seconds);
    }
}

/// The clip of `--clip`, if this rig has it.
pub fn chosen_clip(rig: &Model, motion: &MotionArgs) -> Option<usize> {
    rig.find_clip(motion.clip.as_ref()?)
}

/// What the instance with this index plays at `--time`.
pub fn player(rig: &Model, index: usize, args: &SceneArgs) -> Player {
    let in_turn = index.checked_rem(rig.clips().len());
    let clip = chosen_clip(rig, &args.motion).or(in_turn).filter(|_| !args.motion.rest);
    let offset = clip.map_or(0.0, |clip| golden(index) * rig.clips()[clip].duration);
    Player {
        clip,
        time: args.motion.time + f64::from(offset),
        speed: args.stage.speed as f32,
        wrap: args.stage.wrap.into(),
        fade: None,
    }
}

/// The time that a player's clip takes to come round, if it moves.
fn cycle(rig: &Model, player: &Player) -> Option<f64> {
    let duration = f64::from(rig.clips().get(player.clip?)?.duration);
    let ways = if player.wrap == Wrap::PingPong { 2.0 } else { 1.0 };
    Some(duration * ways / f64::from(player.speed.abs())).filter(|seconds| seconds.is_normal())
}

/// The time that the longest clip shown takes to come round.
fn film_length(scene: &Scene) -> f64 {
    let cycles = scene.actors.iter().flat_map(|actor| {
        actor.instances.iter().filter_map(|instance| cycle(actor.deformer().posed_model(), &instance.player))
    });
    cycles.reduce(f64::max).unwrap_or(STILL_SECONDS)
}
