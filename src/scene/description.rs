//! A scene as plain settings: what plays, how many instances there are, and where the camera is.

use glam::Vec3;

use super::actor::Actor;
use super::camera::Camera;
use super::look::Look;
use crate::animation::{Player, Wrap};
use crate::model::Model;
use crate::skinning::Deformer;

/// Unless a number is given, a model gets an instance for each clip, up to this many.
const MAX_DEFAULT_INSTANCES: usize = 3;

/// Which clip each instance plays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipChoice {
    /// The instances take the model's clips in turn.
    #[default]
    InTurn,
    /// The clip with this name or index. A model that lacks it plays its clips in turn.
    Named(String),
    /// No clip: the rest pose.
    Rest,
}

impl ClipChoice {
    /// The index of the named clip, if one is named and `model` has it.
    pub fn find_in(&self, model: &Model) -> Option<usize> {
        match self {
            Self::Named(name) => model.find_clip(name),
            Self::InTurn | Self::Rest => None,
        }
    }
}

/// The settings that a scene is built from. Start from the default, and set what differs.
///
/// ```
/// use rigview::scene::{ClipChoice, Scene, SceneDescription};
/// use rigview::skinning::{Deformer, Method};
///
/// let mut description = SceneDescription::default();
/// description.clip = ClipChoice::Named("Run".into());
/// description.instances = Some(20);
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let run = model.find_clip("Run");
/// let mut scene = Scene::default();
/// scene.actors.push(description.actor(Deformer::new(model, Method::Auto)));
/// scene.arrange(description.spacing);
/// scene.frame(16.0 / 9.0);
/// description.place_camera(&mut scene.camera);
/// assert_eq!(scene.actors[0].instances[19].player.clip, run);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneDescription {
    /// Which clip each instance plays.
    pub clip: ClipChoice,
    /// The first instance's time from its clip's start, in seconds. The others are at fixed offsets from it.
    pub time: f64,
    /// 1 plays as authored; a negative speed plays backwards.
    pub speed: f32,
    /// What happens at a clip's end.
    pub wrap: Wrap,
    /// The number of instances of each model; none for one for each clip shown, up to three.
    pub instances: Option<usize>,
    /// The distance between neighbours, in metres; none to go by the model's size.
    pub spacing: Option<f32>,
    /// The number of moving point lights; none to leave it to the program that shows the scene.
    pub lights: Option<usize>,
    /// The camera's position; none for one from which everything is in frame.
    pub eye: Option<Vec3>,
    /// What the camera looks at; none for the middle of the scene.
    pub target: Option<Vec3>,
    /// Whether the camera circles its target as time passes.
    pub turntable: bool,
    /// The seconds that a film, and one turn of the turntable, take; none to go by the clips.
    pub duration: Option<f64>,
    /// The lens, the light and the background, for [`Scene::set_look`](super::Scene::set_look).
    pub look: Look,
}

impl Default for SceneDescription {
    fn default() -> Self {
        Self {
            clip: ClipChoice::InTurn,
            time: 0.0,
            speed: 1.0,
            wrap: Wrap::Loop,
            instances: None,
            spacing: None,
            lights: None,
            eye: None,
            target: None,
            turntable: false,
            duration: None,
            look: Look::default(),
        }
    }
}

impl SceneDescription {
    /// An actor with the described instances, all at the origin.
    pub fn actor(&self, deformer: Deformer) -> Actor {
        let model = deformer.posed_model().clone();
        let shows_one_clip = self.clip == ClipChoice::Rest || self.clip.find_in(&model).is_some();
        let clips_shown = if shows_one_clip { 1 } else { model.clips().len() };
        let count = self.instances.unwrap_or(clips_shown.clamp(1, MAX_DEFAULT_INSTANCES));
        let mut actor = Actor::new(deformer);
        actor.set_players((0..count).map(|index| self.player(&model, index)));
        actor
    }

    /// The player of the instance of `model` that has this index.
    pub fn player(&self, model: &Model, index: usize) -> Player {
        let clip = match self.clip {
            ClipChoice::Rest => None,
            _ => self.clip.find_in(model).or(index.checked_rem(model.clips().len())),
        };
        let offset = clip.map_or(0.0, |clip| golden_ratio_sequence(index) * model.clips()[clip].duration);
        Player { clip, time: self.time + f64::from(offset), speed: self.speed, wrap: self.wrap, fade: None }
    }

    /// Moves `camera` to the described eye and target. Given only a target, it keeps its direction and distance.
    pub fn place_camera(&self, camera: &mut Camera) {
        if let Some(target) = self.target {
            camera.shift(target - camera.target);
        }
        if let Some(eye) = self.eye {
            camera.eye = eye;
        }
        if camera.eye == camera.target {
            camera.target -= Vec3::Z;
        }
    }
}

/// A low-discrepancy sequence: fractions from 0 to 1, each far from those before it. The first is 0.
pub(crate) fn golden_ratio_sequence(index: usize) -> f32 {
    (index as f64 * 0.618_034).fract() as f32
}
