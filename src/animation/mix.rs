//! What an instance plays besides its player's clip: a blend in place of it, and layers over it.

use super::layer::LayerBuffers;
use super::{Blend, Clip, Layer, Player, Pose, Skeleton};

/// A blend and layers, as plain data. The pose depends only on this and on a [`Player`], whose time drives it all.
///
/// Give one to an instance with [`Actor::set_mix`](crate::scene::Actor::set_mix), or turn it into a clip with
/// [`bake_mix`](crate::motion::bake_mix).
///
/// ```
/// use rigview::animation::{Layer, LayerMode, Mix, MixSampler, Player};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let [run, wave] = ["Run", "Wave"].map(|name| model.find_clip(name).unwrap());
/// let shoulder = rigview::motion::find_joint(&model, "RightShoulder")?;
/// let mix = Mix::of_layers([Layer::new(wave, LayerMode::Override).masked(shoulder)]);
///
/// let mut sampler = MixSampler::default();
/// let pose = sampler.sample(&mix, &Player::new(run), model.skeleton(), model.clips(), model.rest_pose());
/// assert_eq!(pose.locals.len(), model.skeleton().len());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mix {
    /// Plays in place of the player's clip, and always loops.
    pub blend: Option<Blend>,
    /// Each is laid over those before it.
    pub layers: Vec<Layer>,
}

impl Mix {
    /// These layers over the player's clip.
    pub fn of_layers(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { blend: None, layers: layers.into_iter().collect() }
    }

    /// This blend, with no layers.
    pub fn of_blend(blend: Blend) -> Self {
        Self { blend: Some(blend), layers: Vec::new() }
    }

    /// Whether it leaves the player's clip as it is.
    pub fn is_empty(&self) -> bool {
        self.blend.is_none() && self.layers.is_empty()
    }

    /// The index of each clip of the blend and the layers.
    pub(crate) fn clips(&self) -> impl Iterator<Item = usize> {
        let blended = self.blend.iter().flat_map(|blend| &blend.clips).map(|own| own.clip);
        blended.chain(self.layers.iter().map(|layer| layer.clip))
    }
}

/// Works out the poses of a [`Mix`]. It keeps its memory, so use one for many.
#[derive(Clone, Debug, Default)]
pub struct MixSampler {
    pose: Pose,
    fading_out: Pose,
    buffers: LayerBuffers,
}

impl MixSampler {
    /// What `player` shows with `mix`. In a cross-fade, the old clip has the mix too, at its own time.
    pub fn sample(&mut self, mix: &Mix, player: &Player, skeleton: &Skeleton, clips: &[Clip], rest: &Pose) -> &Pose {
        let buffers = &mut self.buffers;
        let mut sample = |player: Player, pose: &mut Pose| {
            match &mix.blend {
                Some(blend) => blend.sample(clips, rest, player.time, pose, &mut buffers.target),
                None => player.sample(clips, rest, pose, &mut buffers.target),
            }
            for layer in &mix.layers {
                layer.apply((skeleton, clips, rest), player.time, pose, buffers);
            }
        };
        sample(Player { fade: None, ..*player }, &mut self.pose);
        if let Some(old) = player.fading_out() {
            sample(old, &mut self.fading_out);
            self.pose.blend(&self.fading_out, player.fade_weight(), None);
        }
        &self.pose
    }
}
