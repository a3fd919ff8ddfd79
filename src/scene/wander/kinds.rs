//! Sorts the instances of a scene into kinds that move alike, and measures each kind once.

use std::collections::HashMap;

use super::gait::GaitFinder;
use super::walker::Kind;
use crate::animation::{Layer, LayerMode, Mix, Wrap};
use crate::scene::actor::Actor;
use crate::scene::footprint::Footprint;

/// Layers whose weights round alike in so many steps are measured as one.
const WEIGHT_STEPS: f32 = 16.0;
/// Players that are faster or slower than the first by more than this factor would need paths of another scale.
const MAX_RATE: f32 = 1e3;

#[derive(Default)]
pub(super) struct Kinds {
    pub kinds: Vec<Kind>,
    /// For each actor and instance.
    pub of_instances: Vec<Vec<u32>>,
}

impl Kinds {
    /// `speed` is that of the player whose time is the crowd's, and `floor` the level that all stand on.
    pub fn new(actors: &[Actor], footprints: &[Footprint], speed: f32, floor: f32) -> Self {
        let mut all = Self::default();
        for (actor, footprint) in actors.iter().zip(footprints) {
            let (mut finder, no_mix) = (GaitFinder::new(actor), Mix::default());
            let (mut gaits, mut known) = (HashMap::new(), HashMap::new());
            let (scale, lift) = (footprint.scale, floor - footprint.base().y);
            let mut own = Vec::with_capacity(actor.instances.len());
            for (index, instance) in actor.instances.iter().enumerate() {
                let (player, mix) = (instance.player, actor.mix(index).unwrap_or(&no_mix));
                let (clip, loops) = (player.clip, player.wrap == Wrap::Loop);
                let rate = if speed == 0.0 { 1.0 } else { player.speed / speed };
                let rate = if (MAX_RATE.recip()..=MAX_RATE).contains(&rate.abs()) { rate } else { 0.0 };
                let motion = (clip, loops, mix_key(mix));
                own.push(*known.entry((motion, rate.to_bits())).or_insert_with_key(|(motion, _)| {
                    let gait = gaits.entry(motion.clone()).or_insert_with(|| finder.measure(clip, loops, mix)).clone();
                    all.kinds.push(Kind { gait, clip, loops, rate, scale, lift });
                    all.kinds.len() as u32 - 1
                }));
            }
            all.of_instances.push(own);
        }
        all
    }
}

/// The clips of the blend, and for each layer its clip, whether it is additive, its joint and its weight.
type MixKey = (Vec<usize>, Vec<(usize, bool, Option<u32>, u8)>);

fn mix_key(mix: &Mix) -> MixKey {
    let layer = |layer: &Layer| {
        let weight = (layer.weight * WEIGHT_STEPS).ceil() as u8;
        (layer.clip, layer.mode == LayerMode::Additive, layer.joint.map(|joint| joint.0), weight)
    };
    let blended = mix.blend.iter().flat_map(|blend| &blend.clips).map(|own| own.clip);
    (blended.collect(), mix.layers.iter().map(layer).collect())
}
