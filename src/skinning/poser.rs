//! Computes the bone palette of one instance from a player or a pose.

use glam::Affine3A;

use crate::animation::{Mix, MixSampler, Player, Pose};
use crate::model::Model;

/// The skinning matrices and morph weights of one instance at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Palette {
    /// For each of the model's slots, the transform from mesh space to world space.
    pub bones: Vec<Affine3A>,
    /// The weight of each of the model's morphs.
    pub morph_weights: Vec<f32>,
}

/// Poses straight from a model's keys. It keeps its memory, so use one for many instances.
#[derive(Clone, Debug, Default)]
pub struct Poser {
    pose: Pose,
    fading_out: Pose,
    mix_sampler: MixSampler,
    world: Vec<Affine3A>,
    palette: Palette,
}

impl Poser {
    /// The palette of an instance that `player` animates and `world_from_model` places.
    pub fn play(&mut self, model: &Model, player: &Player, world_from_model: Affine3A) -> &Palette {
        player.sample(model.clips(), model.rest_pose(), &mut self.pose, &mut self.fading_out);
        self.compute_palette(model, world_from_model)
    }

    /// As [`play`](Self::play), with the layers and the blend of `mix`.
    pub fn play_mixed(&mut self, model: &Model, player: &Player, mix: &Mix, world_from_model: Affine3A) -> &Palette {
        self.pose.copy_from(self.mix_sampler.sample(mix, player, model.skeleton(), model.clips(), model.rest_pose()));
        self.compute_palette(model, world_from_model)
    }

    /// The palette of a pose of your own, such as a blend.
    ///
    /// # Panics
    ///
    /// If the pose has fewer nodes than the model.
    pub fn apply(&mut self, model: &Model, pose: &Pose, world_from_model: Affine3A) -> &Palette {
        self.pose.copy_from(pose);
        self.compute_palette(model, world_from_model)
    }

    /// The pose last used.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// The palette of the pose last used.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Each node's world transform in the pose last used.
    pub fn world(&self) -> &[Affine3A] {
        &self.world
    }

    fn compute_palette(&mut self, model: &Model, world_from_model: Affine3A) -> &Palette {
        model.skeleton().to_world(&self.pose.locals, world_from_model, &mut self.world);
        self.palette.bones.clear();
        self.palette.bones.extend(model.slots().iter().map(|slot| self.world[slot.node.index()] * slot.node_from_mesh));
        self.palette.morph_weights.clone_from(&self.pose.morph_weights);
        &self.palette
    }
}
