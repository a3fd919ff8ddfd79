//! The mix of one instance, with its bounds.

use std::sync::{Mutex, PoisonError};

use super::mix_bounds::MixBounds;
use crate::animation::{Mix, Player};

/// The clips that a player plays and fades from.
type PlayedClips = [Option<usize>; 2];

/// A caller may set a player at any time, so the bounds are worked out when they are asked for, and kept while the
/// player's clips stay the same.
pub(super) struct MixedInstance {
    mix: Mix,
    bounds: Mutex<Option<(PlayedClips, MixBounds)>>,
}

impl MixedInstance {
    pub fn new(mix: Mix) -> Self {
        Self { mix, bounds: Mutex::default() }
    }

    pub fn mix(&self) -> &Mix {
        &self.mix
    }

    pub fn mix_mut(&mut self) -> &mut Mix {
        self.forget_bounds();
        &mut self.mix
    }

    pub fn forget_bounds(&mut self) {
        self.bounds = Mutex::default();
    }

    pub fn bounds(&self, player: &Player, measure: impl FnOnce() -> MixBounds) -> MixBounds {
        let clips = [player.clip, player.fade.map_or(player.clip, |fade| fade.clip)];
        let cache = || self.bounds.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = cache().filter(|&(cached_clips, _)| cached_clips == clips);
        // Measuring may run other tasks of the pool meanwhile, so the lock is not held.
        let bounds = cached.map_or_else(measure, |(_, bounds)| bounds);
        *cache() = Some((clips, bounds));
        bounds
    }
}
