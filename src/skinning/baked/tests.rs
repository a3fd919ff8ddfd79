//! The posing kernel at each width, against posing one instance at a time from the keys.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::cache::TableCache;
use super::error_metric::ErrorMetric;
use super::instance::Instance;
use super::kernel::PosingJob;
use crate::animation::{Blend, BlendClip, Fade, Interpolation, Keyable, Layer, LayerMode, Mix, NodeId, Player, Track};
use crate::math::simd::{InstructionSet, MAX_LANES};
use crate::math::{Bounds, Transform, affine_from_rows};
use crate::model::raw::Channel;
use crate::model::{Material, Model, ModelBuilder, Vertices};
use crate::skinning::{Deformer, Method, Palette, Poser};

const JOINTS: usize = 7;
/// More than one column of them.
const MORPHS: usize = 6;
/// The keys in each track of each clip. The first clip is one pose, and the last is baked only for a crowd.
const KEYS: [usize; 4] = [1, 3, 9, 4100];
/// Two full batches of the widest lanes, and a part of one.
const INSTANCES: usize = 2 * MAX_LANES + 5;

/// Keys over two seconds, from a vector that sways between -1 and 1.
fn track<T: Keyable>(rng: &mut Rng, keys: usize, value: impl Fn(Vec3) -> T) -> Track<T> {
    let [phase, pace] = [(); 2].map(|()| Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 4.0);
    let times = (1..=keys).map(|key| 2.0 * key as f32 / keys as f32);
    Track::from_keys(Interpolation::Linear, times.map(|time| (time, value((phase + pace * time).map(f32::sin)))))
}

/// A binary tree of joints with a triangle on each. Every clip leaves some channels at rest that others move.
fn model() -> Arc<Model> {
    let (rng, mut builder) = (&mut Rng::with_seed(1), ModelBuilder::new());
    let (mut joints, mut vertices) = (Vec::new(), Vertices::default());
    for index in 0..JOINTS {
        let parent = index.checked_sub(1).map(|before| joints[before / 2]);
        let joint = builder.joint(&index.to_string(), parent, Transform::from_translation(Vec3::Y * 0.3));
        for corner in Vec3::AXES {
            vertices.positions.push(corner);
            vertices.influences.push([joint.influence(1.0)]);
        }
        joints.push(joint);
    }
    let triangles = (0..JOINTS as u32).map(|joint| [0, 1, 2].map(|corner| 3 * joint + corner)).collect();
    let mesh = builder.mesh("triangles", vertices, triangles, Material::default());
    let morphs: [usize; MORPHS] = std::array::from_fn(|index| {
        let deltas = (0..3 * JOINTS).map(|vertex| if vertex == index { Vec3::X } else { Vec3::ZERO }).collect();
        builder.morph(&index.to_string(), 0.25, mesh, deltas, Vec::new())
    });
    for (clip, keys) in KEYS.into_iter().enumerate() {
        let mut channels = vec![
            joints[clip].translation(track(rng, keys, |sway| sway * 0.3)),
            joints[clip + 1].scale(track(rng, keys, |sway| 1.0 + sway * 0.2)),
        ];
        for joint in &joints[..JOINTS - clip] {
            channels.push(joint.rotation(track(rng, keys, |sway| Quat::from_scaled_axis(sway * 0.4))));
        }
        for &morph in &morphs[clip..] {
            channels.push(Channel::Weight(morph, track(rng, keys, |sway| sway.x).into()));
        }
        builder.clip(&clip.to_string(), channels);
    }
    Arc::new(builder.build().unwrap())
}

/// Each has its own time and transform, so that no two lanes can be mistaken for each other.
fn instances(rng: &mut Rng, clip_of: impl Fn(usize) -> Option<usize>) -> Vec<Instance> {
    let instance = |index: usize| Instance {
        player: Player { clip: clip_of(index), time: rng.f64() * 3.0, ..Player::REST },
        world_from_model: Affine3A::from_rotation_translation(Quat::from_rotation_y(index as f32), Vec3::X * rng.f32()),
    };
    (0..INSTANCES).map(instance).collect()
}

/// Every clip in turn, and then the rest pose.
fn in_turn(index: usize) -> Option<usize> {
    Some(index % (KEYS.len() + 1)).filter(|&clip| clip < KEYS.len())
}

/// Up to two layers of either mode, with or without a mask, and in half of the mixes a blend under them.
fn random_mix(rng: &mut Rng) -> Mix {
    let mut mix = Mix::default();
    for _ in 0..rng.usize(..3) {
        let mode = if rng.bool() { LayerMode::Override } else { LayerMode::Additive };
        let joint = rng.bool().then(|| NodeId(rng.u32(..JOINTS as u32)));
        mix.layers.push(Layer { joint, ..Layer::new(rng.usize(..KEYS.len()), mode).weighted(rng.f32()) });
    }
    if rng.bool() {
        let mut blend = Blend::new([BlendClip::new(1, 0.0), BlendClip::new(2, 1.0)]);
        blend.parameter = rng.f32();
        mix.blend = Some(blend);
    }
    mix
}

/// No vertex is further off than 1e-4 of the diagonal, by either way of storing the bones. `mixes` may be empty.
#[track_caller]
fn assert_match_the_keys(instances: &[Instance], mixes: &[Mix]) {
    let (model, mut poser) = (model(), Poser::default());
    let tables = &TableCache::new(&model, model.slots(), ErrorMetric::of_vertices);
    let deformer = Deformer::new(model.clone(), Method::Linear);
    let diagonal = deformer.deformed_at_rest().iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal();
    let (no_mix, optional): (_, Vec<_>) =
        (Mix::default(), mixes.iter().map(|mix| (!mix.is_empty()).then_some(mix)).collect());

    for set in InstructionSet::all_testable() {
        for streams in [false, true] {
            let mut bones = vec![[Vec4::NAN; 3]; instances.len() * tables.bone_count()];
            let mut weights = vec![f32::NAN; instances.len() * MORPHS];
            let (mixes, morph_weights) = (&optional[..], &mut weights[..]);
            set.run(PosingJob { tables, is_crowd: false, streams, instances, mixes, bones: &mut bones, morph_weights });

            for (index, (bones, weights)) in bones.chunks(tables.bone_count()).zip(weights.chunks(MORPHS)).enumerate() {
                let Instance { player, world_from_model } = instances[index];
                let mix = mixes.get(index).copied().flatten().unwrap_or(&no_mix);
                let exact = deformer.deformed(poser.play_mixed(&model, &player, mix, world_from_model));
                let baked =
                    Palette { bones: bones.iter().map(affine_from_rows).collect(), morph_weights: weights.into() };
                for (baked, exact) in deformer.deformed(&baked).iter().zip(exact) {
                    let error = baked.position.distance(exact.position) / diagonal;
                    assert!(error <= 1e-4, "{set:?} is off by {error} in instance {index}: {player:?} with {mix:?}");
                }
            }
        }
    }
}

#[test]
fn batches_of_one_clip_and_of_several_match_the_keys_at_every_width() {
    let rng = &mut Rng::with_seed(2);
    assert_match_the_keys(&instances(rng, |index| Some(1 + index / MAX_LANES)), &[]);
    assert_match_the_keys(&instances(rng, in_turn), &[]);
}

#[test]
fn fades_match_the_keys_at_every_width() {
    let rng = &mut Rng::with_seed(3);
    let mut instances = instances(rng, in_turn);
    for (index, instance) in instances.iter_mut().enumerate().filter(|(index, _)| index % 3 != 1) {
        instance.player.fade =
            Some(Fade { clip: in_turn(index + 2), time: rng.f64(), elapsed: rng.f32(), duration: 1.0 });
    }
    assert_match_the_keys(&instances, &[]);
}

#[test]
fn layers_and_blends_match_the_keys_at_every_width() {
    let rng = &mut Rng::with_seed(4);
    let mixes: Vec<Mix> = (0..INSTANCES).map(|_| random_mix(rng)).collect();
    assert_match_the_keys(&instances(rng, in_turn), &mixes);

    // A batch whose lanes share a mask reads it in another way.
    let shared = [Layer::new(2, LayerMode::Override).masked(NodeId(1)), Layer::new(1, LayerMode::Additive)];
    assert_match_the_keys(&instances(rng, in_turn), &vec![Mix::of_layers(shared); INSTANCES]);
}
