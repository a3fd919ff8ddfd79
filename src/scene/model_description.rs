//! The plain settings of one model in a scene: its clips, its layers and its single instances.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};

use super::footprint::{Place, Placement};
use crate::animation::{Layer, LayerMode, Mix};
use crate::model::Model;
use crate::motion::find_joint;

/// Irrational steps for low-discrepancy sequences, unrelated to each other and to the golden ratio of the phases.
const CLIP_STEP: f64 = 0.754_877_666_246_692_7;
const LAYER_STEP: f64 = std::f64::consts::SQRT_2;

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
    pub(crate) fn find_in(&self, model: &Model) -> Option<usize> {
        match self {
            Self::Named(name) => model.find_clip(name),
            Self::InTurn | Self::Rest => None,
        }
    }

    /// The clip or the rest pose, if this chooses one for `model`.
    pub(super) fn resolve(&self, model: &Model) -> Option<Option<usize>> {
        if *self == Self::Rest { Some(None) } else { self.find_in(model).map(Some) }
    }
}

/// What a [`SceneDescription`](super::SceneDescription) says of one model. Start from the default, and set what differs.
///
/// ```
/// use rigview::glam::Vec3;
/// use rigview::scene::{InstanceDescription, LayerDescription, ModelDescription, Scene, SceneDescription};
/// use rigview::skinning::{Deformer, Method};
///
/// let mut statue = InstanceDescription::default();
/// statue.position = Some(Vec3::X);
/// let mut people = ModelDescription::default();
/// people.count = Some(10);
/// people.layers.push(LayerDescription::new("Wave"));
/// people.instances.insert(0, statue);
/// let mut description = SceneDescription::default();
/// description.models.push(people);
///
/// let mut scene = Scene::default();
/// scene.actors = description.actors([Deformer::new(rigview::import::load("assets/humanoid.glb")?, Method::Auto)]);
/// description.lay_out(&mut scene);
/// assert_eq!(scene.actors[0].instances[0].world_from_model.translation, Vec3::X.into());
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelDescription {
    /// The number of its instances, unless the scene gives one for all models.
    pub count: Option<usize>,
    /// What its size is multiplied by; none for 1.
    pub scale: Option<f32>,
    /// Each with how often it is chosen. With equal weights, the instances take them in turn. Empty for all its clips.
    pub clips: Vec<(ClipChoice, f32)>,
    /// Seconds that are added to the time of all its instances.
    pub offset: f64,
    /// Each is laid over those before it.
    pub layers: Vec<LayerDescription>,
    /// What differs for single instances, by their index.
    pub instances: BTreeMap<usize, InstanceDescription>,
}

/// What differs for one instance.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct InstanceDescription {
    /// In place of the clip that it would be given.
    pub clip: ClipChoice,
    /// Its time less the scene's, in seconds, in place of the one that it would be given.
    pub offset: Option<f64>,
    /// Where the model's origin is. With one, the instance stays there, and a wandering crowd goes round it.
    pub position: Option<Vec3>,
    /// With a position: its turn from +Z towards +X, in radians.
    pub heading: f32,
    /// With a position: whether a wandering crowd takes no notice of it, as of a hall or a landscape.
    pub is_scenery: bool,
}

/// A [`Layer`] by names, and which instances have it. A model that lacks its clip or its joint goes without it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerDescription {
    /// A name or an index.
    pub clip: String,
    /// As [`find_joint`] reads it.
    pub joint: Option<String>,
    /// Whether it replaces or adds.
    pub mode: LayerMode,
    /// How much of it shows, from 0 to 1.
    pub weight: f32,
    /// The share of the instances that have it, from 0 to 1.
    pub share: f32,
    /// The index of the only instance that has it, in place of a share.
    pub instance: Option<usize>,
}

impl LayerDescription {
    /// Plays `clip` over the whole of every instance.
    pub fn new(clip: impl Into<String>) -> Self {
        Self { clip: clip.into(), joint: None, mode: LayerMode::Override, weight: 1.0, share: 1.0, instance: None }
    }

    fn resolve(&self, model: &Model) -> Option<Layer> {
        let joint = self.joint.as_ref().map(|name| find_joint(model, name)).transpose().ok()?;
        Some(Layer { joint, ..Layer::new(model.find_clip(&self.clip)?, self.mode).weighted(self.weight) })
    }
}

impl ModelDescription {
    /// Which of `clips` the instance of this index gets. It does not depend on how many instances there are.
    pub(crate) fn choice_of(&self, instance: usize) -> Option<usize> {
        let weights = || self.clips.iter().map(|&(_, weight)| f64::from(weight));
        let first = weights().next()?;
        if weights().all(|weight| weight == first) {
            return Some(instance % self.clips.len());
        }
        let mut left = (instance as f64 * CLIP_STEP).fract() * weights().sum::<f64>();
        weights().position(|weight| {
            left -= weight;
            left < 0.0
        })
    }

    /// What gives the layers of an instance of `model`, by its index.
    pub(crate) fn mixes(&self, model: &Model) -> impl Fn(usize) -> Mix + use<> {
        let layers: Vec<_> = self.layers.iter().map(|own| (own.resolve(model), own.share, own.instance)).collect();
        move |instance| {
            let given = layers.iter().enumerate().filter(|&(index, &(_, share, only))| {
                let draw = ((instance * (index + 1)) as f64 * LAYER_STEP + 0.5).fract();
                only.map_or(draw < f64::from(share), |only| only == instance)
            });
            Mix::of_layers(given.filter_map(|(_, (layer, ..))| *layer))
        }
    }

    pub(super) fn placement(&self) -> Placement {
        let scale = self.scale.unwrap_or(1.0);
        let place = |(&index, own): (&usize, &InstanceDescription)| {
            let turn = Quat::from_rotation_y(own.heading);
            let world_from_model = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, own.position?);
            Some((index, Place { world_from_model, is_obstacle: !own.is_scenery }))
        };
        Placement { scale, places: self.instances.iter().filter_map(place).collect() }
    }
}
