//! The mix of one instance, with the pose that it last gave.

use std::sync::{Arc, Mutex, PoisonError};

use super::supplied_pose::{SlotBounds, SuppliedPose};
use crate::animation::{Mix, MixSampler, Player};
use crate::model::Model;

/// A caller may set a player at any time, so the pose is worked out when it is asked for, and kept while the player
/// stays the same.
pub(super) struct MixedInstance {
    mix: Mix,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// What `pose` is of. Players are equal whatever the wraps of their fades, so the old clip's is kept too.
    players: Option<(Player, Option<Player>)>,
    sampler: MixSampler,
    pose: Arc<SuppliedPose>,
}

impl MixedInstance {
    pub fn new(mix: Mix) -> Self {
        Self { mix, cache: Mutex::default() }
    }

    pub fn mix(&self) -> &Mix {
        &self.mix
    }

    pub fn mix_mut(&mut self) -> &mut Mix {
        self.forget_pose();
        &mut self.mix
    }

    pub fn forget_pose(&mut self) {
        self.cache.get_mut().unwrap_or_else(PoisonError::into_inner).players = None;
    }

    pub fn pose(&self, model: &Model, slot_bounds: &SlotBounds, player: &Player) -> Arc<SuppliedPose> {
        let cache = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let players = Some((*player, player.fading_out()));
        if cache.players != players {
            let pose = cache.sampler.sample(&self.mix, player, model.skeleton(), model.clips(), model.rest_pose());
            Arc::make_mut(&mut cache.pose).set(model, slot_bounds, pose);
            cache.players = players;
        }
        cache.pose.clone()
    }
}
