//! Times posing a crowd on the CPU: sampling, the hierarchy, the inverse binds and the store.

use std::hash::{BuildHasher, RandomState};

use glam::{Affine3A, Vec3, Vec4};
use serde_json::{Value, json};

use super::args::BenchArgs;
use super::timing::{median_seconds, rounded, time_rounds};
use crate::animation::{Layer, LayerMode, Mix, Player};
use crate::app::error::Result;
use crate::math::golden_ratio_sequence;
use crate::model::Model;
use crate::skinning::{BakedRig, Instance};

const DEFAULT_INSTANCES: usize = 10_000;
/// Random times are spread over this many seconds, which is longer than any clip.
const RANDOM_SECONDS: f64 = 3600.0;

pub fn run(bench: &BenchArgs) -> Result<Value> {
    let args = &bench.scene;
    let loaded = args.motion.load(bench.model.as_slice())?.swap_remove(0);
    let model = loaded.deformer.posed_model();
    let bake = if model.meshes().is_empty() { BakedRig::of_joints } else { BakedRig::new };
    let rig = bake(model.clone()).with_simd(bench.simd.into());
    let description = args.description()?;
    let count = description.instances.unwrap_or(DEFAULT_INSTANCES);
    let instance = |index| Instance {
        player: description.player(model, index),
        world_from_model: Affine3A::from_translation(Vec3::X * index as f32),
    };
    let mut crowd: Vec<Instance> = (0..count).map(instance).collect();
    let mixes = layers(model, &crowd, bench.layers.into())?;
    let mixes: Vec<Option<&Mix>> = mixes.iter().map(Some).collect();
    let mut bones = try_filled_vec(count * rig.bone_count(), [Vec4::ZERO; 3])?;
    let mut morph_weights = try_filled_vec(count * rig.morph_count(), 0.0)?;

    let random = RandomState::new();
    let times = time_rounds(bench, |round| {
        for (index, Instance { player, .. }) in crowd.iter_mut().enumerate() {
            if bench.random_times {
                player.time = random.hash_one(round * count + index) as f64 / u64::MAX as f64 * RANDOM_SECONDS;
            } else {
                player.advance(args.stage.frame_rate.recip());
            }
        }
        rig.pose_mixed(&crowd, &mixes, &mut bones, &mut morph_weights);
        Ok(())
    })?;
    let (rounds, seconds) = (times.len(), median_seconds(times));
    Ok(json!({
        "instances": count,
        "layers": bench.layers,
        "joints": rig.bone_count(),
        "baked_bytes": rig.baked_bytes(),
        "rounds": rounds,
        "pose_ms": rounded(seconds * 1e3),
        "pose_ns_per_joint": rounded(seconds * 1e9 / bones.len() as f64),
    }))
}

/// For each instance, the layers that make it an even blend of `count` clips: its own and those that follow it, round
/// and round. Each has its own time. Empty for one clip.
fn layers(model: &Model, crowd: &[Instance], count: usize) -> Result<Vec<Mix>> {
    let clips = model.clips();
    if count == 1 {
        return Ok(Vec::new());
    }
    if clips.is_empty() {
        return Err("--layers needs a model that has clips".into());
    }
    let layer = |instance: usize, player: &Player, number: usize| {
        let clip = (player.clip.unwrap_or(0) + number) % clips.len();
        let offset = golden_ratio_sequence(instance * count + number) * clips[clip].duration;
        Layer { offset: offset.into(), ..Layer::new(clip, LayerMode::Override).weighted(1.0 / (number + 1) as f32) }
    };
    let mix = |(index, instance): (usize, &Instance)| {
        Mix::of_layers((1..count).map(|number| layer(index, &instance.player, number)))
    };
    Ok(crowd.iter().enumerate().map(mix).collect())
}

fn try_filled_vec<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| "the crowd does not fit in memory; ask for fewer instances")?;
    items.resize(count, value);
    Ok(items)
}
