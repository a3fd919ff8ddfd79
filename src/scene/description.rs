//! A scene as plain settings: what plays, how many instances there are, and where the camera is.

use std::sync::LazyLock;

use glam::Vec3;

use super::Scene;
use super::actor::Actor;
use super::camera::Camera;
use super::light::PointLight;
use super::look::Look;
use super::model_description::{ClipChoice, ModelDescription};
use super::projection::Projection;
use crate::animation::{Player, Wrap};
use crate::math::golden_ratio_sequence;
use crate::model::Model;
use crate::skinning::Deformer;

/// Unless a number is given, a model gets an instance for each clip, up to this many.
const MAX_DEFAULT_INSTANCES: usize = 3;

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
    /// The lens, the light and the background, for [`Scene::set_look`].
    pub look: Look,
    /// Whether the camera sees in perspective.
    pub projection: Projection,
    /// Point lights that hold still, besides the moving ones.
    pub point_lights: Vec<PointLight>,
    /// Whether the models mingle and walk about, as [`Scene::wander`] has them do.
    pub wander: bool,
    /// Each gives a wandering crowd another layout.
    pub seed: u64,
    /// What differs from model to model, in the order of the actors. `clip` and `instances` overrule it.
    pub models: Vec<ModelDescription>,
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
            projection: Projection::Perspective,
            point_lights: Vec::new(),
            wander: false,
            seed: 0,
            models: Vec::new(),
        }
    }
}

impl SceneDescription {
    /// An actor with the described instances, all at the origin. It takes nothing from [`models`](Self::models).
    pub fn actor(&self, deformer: Deformer) -> Actor {
        self.actor_of(&ModelDescription::default(), deformer)
    }

    /// An actor for each deformer, as its entry of [`models`](Self::models) describes it, if it has one.
    pub fn actors(&self, deformers: impl IntoIterator<Item = Deformer>) -> Vec<Actor> {
        deformers.into_iter().enumerate().map(|(index, deformer)| self.actor_of(self.model(index), deformer)).collect()
    }

    /// Places the instances of `scene`, as [`Scene::arrange`] or [`Scene::wander`] does, and returns what that returns.
    pub fn lay_out(&self, scene: &mut Scene) -> bool {
        let placements: Vec<_> = (0..scene.actors.len()).map(|index| self.model(index).placement()).collect();
        match self.wander {
            true => scene.wander_around(&placements, self.spacing, self.seed),
            false => scene.arrange_around(&placements, self.spacing),
        }
    }

    /// The player of the instance of `model` that has this index. It takes nothing from [`models`](Self::models).
    pub(crate) fn player(&self, model: &Model, index: usize) -> Player {
        self.player_of(&ModelDescription::default(), model, index)
    }

    /// The description of the model at this index, or else the default.
    pub(crate) fn model(&self, index: usize) -> &ModelDescription {
        static DEFAULT: LazyLock<ModelDescription> = LazyLock::new(ModelDescription::default);
        self.models.get(index).unwrap_or(&DEFAULT)
    }

    pub(crate) fn count_of(&self, own: &ModelDescription, model: &Model) -> usize {
        let listed = own.instances.last_key_value().map(|(last, _)| last + 1);
        let clips = if own.clips.is_empty() { model.clips().len() } else { own.clips.len() };
        let clips_shown = if self.clip.resolve(model).is_some() { 1 } else { clips };
        self.instances.or(own.count).or(listed).unwrap_or(clips_shown.clamp(1, MAX_DEFAULT_INSTANCES))
    }

    pub(crate) fn player_of(&self, own: &ModelDescription, model: &Model, index: usize) -> Player {
        let instance = own.instances.get(&index);
        let clip = (self.clip.resolve(model))
            .or_else(|| instance?.clip.resolve(model))
            .or_else(|| own.clips[own.choice_of(index)?].0.resolve(model))
            .unwrap_or(index.checked_rem(model.clips().len()));
        let phase = clip.map_or(0.0, |clip| golden_ratio_sequence(index) * model.clips()[clip].duration);
        let offset = instance.and_then(|instance| instance.offset).unwrap_or(own.offset + f64::from(phase));
        Player { clip, time: self.time + offset, speed: self.speed, wrap: self.wrap, fade: None }
    }

    fn actor_of(&self, own: &ModelDescription, deformer: Deformer) -> Actor {
        let model = deformer.posed_model().clone();
        let count = self.count_of(own, &model);
        let mut actor = Actor::new(deformer);
        actor.set_players((0..count).map(|index| self.player_of(own, &model, index)));
        if !own.layers.is_empty() {
            let mix_of = own.mixes(&model);
            (0..count).for_each(|index| actor.set_mix(index, mix_of(index)));
        }
        actor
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
