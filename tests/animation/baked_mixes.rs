//! Layers and blends in the pose kernels, against mixing from the keys.

use std::sync::Arc;

use fastrand::Rng;
use rigview::animation::{Blend, BlendClip, Interpolation, Layer, LayerMode, Mix, Player, Track, Wrap};
use rigview::glam::{Quat, Vec3};
use rigview::math::Bounds;
use rigview::model::Model;
use rigview::skinning::{BakedRig, Deformer, Instance, Method, Poser};

use crate::baked::{crowd, pose_mixed};
use crate::rigs::{ramp, random_rig};
use crate::simd::testable_simd;
use crate::{deformed, triangle_on_a_joint};

/// Up to three layers of every kind, over a blend in one mix of three. Some name a clip that does not exist.
pub fn random_mixes(model: &Model, count: usize) -> Vec<Mix> {
    let clip = |rng: &mut Rng| rng.usize(..=model.clips().len());
    let layer = |rng: &mut Rng| {
        let mut layer = Layer::new(clip(rng), if rng.bool() { LayerMode::Override } else { LayerMode::Additive });
        layer.joint = model.skeleton().nodes().nth(rng.usize(..2 * model.skeleton().len()));
        (layer.weight, layer.offset, layer.speed) = (rng.f32() * 1.4 - 0.2, rng.f64() * 3.0, rng.f32() * 3.0 - 1.0);
        layer.wrap = [Wrap::Loop, Wrap::Once, Wrap::PingPong][rng.usize(..3)];
        layer
    };
    let rng = &mut Rng::with_seed(count as u64);
    let mix = |index: usize| {
        let mut mix = Mix::of_layers((0..rng.usize(..4)).map(|_| layer(rng)));
        if index.is_multiple_of(3) {
            let mut blend = Blend::new((0..rng.usize(..4)).map(|position| BlendClip::new(clip(rng), position as f32)));
            (blend.parameter, blend.start_phase) = (rng.f32() * 2.5, rng.f64());
            mix.blend = Some(blend);
        }
        mix
    };
    (0..count).map(mix).collect()
}

/// Each kernel keeps within 1e-4 of the diagonal: that of the model, or of the pose if layers have made it larger.
#[track_caller]
fn assert_match_the_keys(model: &Arc<Model>, instances: &[Instance], mixes: &[Mix]) {
    let (deformer, mut poser) = (Deformer::new(model.clone(), Method::Linear), Poser::default());
    let rest: Bounds = deformed(&deformer, Player::REST).iter().map(|vertex| vertex.position).collect();
    let optional: Vec<_> = mixes.iter().map(|mix| Some(mix).filter(|mix| !mix.is_empty())).collect();
    let mut rig = BakedRig::new(model.clone());
    for simd in testable_simd() {
        rig = rig.with_simd(simd);
        for ((instance, mix), palette) in instances.iter().zip(mixes).zip(pose_mixed(&rig, instances, &optional)) {
            let exact = deformer.deformed(poser.play_mixed(model, &instance.player, mix, instance.world_from_model));
            let diagonal =
                exact.iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal().max(rest.diagonal());
            for (baked, exact) in deformer.deformed(&palette).iter().zip(exact) {
                let error = baked.position.distance(exact.position) / diagonal;
                assert!(error <= 1e-4, "{simd:?} is off by {error} at {:?} with {mix:?}", instance.player);
            }
        }
    }
}

#[test]
fn each_instance_has_a_mix_of_its_own() {
    for (seed, joints, keys) in [(1, 1, 1), (2, 3, 2), (3, 17, 5), (4, 60, 31)] {
        let model = Arc::new(random_rig(seed, joints, 60, keys));
        assert_match_the_keys(&model, &crowd(&model, 403), &random_mixes(&model, 403));
    }
}

#[test]
fn whole_batches_share_a_mix() {
    let model = Arc::new(random_rig(5, 12, 30, 5));
    let mixes: Vec<_> = random_mixes(&model, 40).into_iter().flat_map(|mix| vec![mix; 16]).collect();
    assert_match_the_keys(&model, &crowd(&model, mixes.len()), &mixes);
}

#[test]
fn long_clips_are_mixed_from_their_keys_for_a_few_instances() {
    let model = Arc::new(random_rig(3, 3, 9, 5000));
    for mixes in random_mixes(&model, 40).chunks(5) {
        assert_match_the_keys(&model, &crowd(&model, 5), mixes);
    }
}

#[test]
fn still_poses_unkeyed_channels_and_scales_of_zero_mix_as_from_the_keys() {
    let (mut builder, joint) = triangle_on_a_joint();
    let still = Track::from_keys(Interpolation::Linear, [(0.0, Quat::from_rotation_x(0.8))]);
    builder.clip("lean", [joint.rotation(still)]);
    builder.clip("slide", [joint.translation(ramp(Vec3::X, Vec3::Y))]);
    builder.clip("grow", [joint.scale(ramp(Vec3::new(0.0, 1.0, 0.5), Vec3::ONE))]);
    let model = Arc::new(builder.build().unwrap());
    assert_match_the_keys(&model, &crowd(&model, 600), &random_mixes(&model, 600));
}

#[test]
fn the_mix_of_a_neighbour_changes_no_bit_of_a_plain_instance() {
    let model = Arc::new(random_rig(7, 9, 30, 6));
    let (rig, crowd, mixes) = (BakedRig::new(model.clone()), crowd(&model, 5003), random_mixes(&model, 5003));
    let mixes: Vec<_> = mixes.iter().enumerate().map(|(index, mix)| (index % 2 == 1).then_some(mix)).collect();
    let (plain, mixed) = (pose_mixed(&rig, &crowd, &[]), pose_mixed(&rig, &crowd, &mixes));
    assert!(plain.iter().zip(&mixed).step_by(2).all(|(plain, mixed)| plain == mixed));
    assert_ne!(plain, mixed);
}
