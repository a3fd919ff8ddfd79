//! The number of instances and their places, in rows or on paths.

use glam::{Affine3A, Vec3};

use super::Stage;
use crate::animation::{Player, Wrap};
use crate::scene::Scene;
use crate::skinning::Instance;

/// That of a new instance, until it has a place.
const UNSEEN_SCALE: Vec3 = Vec3::splat(1e-6);

impl Stage {
    /// Changes each model's number of instances, and lays them out again. Those that stay keep their players.
    pub fn set_instance_counts(&mut self, new_count: impl Fn(usize) -> usize, speed: f32, wrap: Wrap) {
        for (own, actor) in self.scene.actors.iter_mut().enumerate() {
            let (own, model) = (self.description.model(own), actor.deformer().posed_model().clone());
            let (count, mix_of) = (new_count(actor.instances.len()), own.mixes(&model));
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
}
