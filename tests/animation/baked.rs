//! Baked clips and the pose kernels, against posing from the keys.

use std::f32::consts::PI;
use std::sync::Arc;

use fastrand::Rng;
use rigview::animation::Interpolation::{Cubic, Linear, Step};
use rigview::animation::{Fade, Key, Mix, Player, Track, Wrap};
use rigview::glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use rigview::math::{Bounds, Transform};
use rigview::model::{Material, Model, ModelBuilder, Vertices};
use rigview::skinning::{BakedRig, Deformer, Instance, Method, Palette, Poser};

use crate::rigs::{arm, ramp, random_rig};
use crate::simd::testable_simd;
use crate::{assert_near, deformed, triangle, triangle_on_a_joint};

/// Instances in every clip, at rest and in a clip that does not exist; a few of them fade.
pub fn crowd(model: &Model, count: usize) -> Vec<Instance> {
    let mut rng = Rng::with_seed(count as u64);
    let mut instance = |index: usize| {
        let [clip, old] = [(); 2].map(|()| if rng.bool() { Some(rng.usize(..=model.clips().len())) } else { None });
        let fade = Fade { clip: old, time: rng.f64() * 3.0, elapsed: rng.f32(), duration: 1.0 };
        let player = Player {
            clip: if index % 4 == 3 { clip } else { Some(index % model.clips().len().max(1)) },
            time: rng.f64() * 5.0 - 1.0,
            wrap: [Wrap::Loop, Wrap::Once, Wrap::PingPong][index % 3],
            fade: (index % 32 > 20).then_some(fade),
            speed: 1.0,
        };
        let rotation = Quat::from_rotation_y(rng.f32() * 6.0);
        Instance { player, world_from_model: Affine3A::from_rotation_translation(rotation, Vec3::X * rng.f32()) }
    };
    (0..count).map(&mut instance).collect()
}

/// An instance at some keys of each clip, and one on each side of them.
fn around_keys(model: &Model) -> Vec<Instance> {
    let mut instances = Vec::new();
    for (index, clip) in model.clips().iter().enumerate() {
        let keys = clip.key_times();
        let times = keys.iter().step_by(1 + keys.len() / 20).flat_map(|&key| [key.next_down(), key, key.next_up()]);
        instances
            .extend(times.map(|time| Instance { player: Player::once_at(index, time.into()), ..Instance::default() }));
    }
    instances
}

fn pose(rig: &BakedRig, instances: &[Instance]) -> Vec<Palette> {
    pose_mixed(rig, instances, &[])
}

pub fn pose_mixed(rig: &BakedRig, instances: &[Instance], mixes: &[Option<&Mix>]) -> Vec<Palette> {
    let (bone_count, morph_count) = (rig.bone_count(), rig.morph_count());
    let mut bones = vec![[Vec4::NAN; 3]; instances.len() * bone_count];
    let mut weights = vec![f32::NAN; instances.len() * morph_count];
    rig.pose_mixed(instances, mixes, &mut bones, &mut weights);
    let matrix = |&[x, y, z]: &[Vec4; 3]| Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose());
    let palette = |index: usize| Palette {
        bones: bones[index * bone_count..][..bone_count].iter().map(matrix).collect(),
        morph_weights: weights[index * morph_count..][..morph_count].to_vec(),
    };
    (0..instances.len()).map(palette).collect()
}

/// Checks the bound of 1e-4 of the diagonal with each kernel, and returns the size of the tables.
#[track_caller]
fn assert_within_bound(model: Model) -> usize {
    let deformer = Deformer::new(model, Method::Linear);
    let (model, mut poser) = (deformer.posed_model(), Poser::default());
    let diagonal =
        deformed(&deformer, Player::REST).iter().map(|vertex| vertex.position).collect::<Bounds>().diagonal();
    // Batches of one clip read its constant columns in another way.
    let mut sorted = crowd(model, 101);
    sorted.sort_by_key(|instance| (instance.player.clip, instance.player.fade.is_some()));
    let instances = [crowd(model, 403), around_keys(model), sorted].concat();
    let mut rig = BakedRig::new(model.clone());
    for simd in testable_simd() {
        rig = rig.with_simd(simd);
        for (instance, palette) in instances.iter().zip(pose(&rig, &instances)) {
            let exact = deformer.deformed(poser.play(model, &instance.player, instance.world_from_model));
            for (baked, exact) in deformer.deformed(&palette).iter().zip(exact) {
                let error = baked.position.distance(exact.position) / diagonal;
                assert!(error <= 1e-4, "{simd:?} is off by {error} at {:?}", instance.player);
            }
        }
    }
    rig.baked_bytes()
}

#[test]
fn random_rigs_keep_the_bound() {
    for (seed, joints, keys) in [(1, 1, 1), (2, 3, 2), (3, 17, 5), (4, 60, 31)] {
        assert!(assert_within_bound(random_rig(seed, joints, 200, keys)) > 0);
    }
}

#[test]
fn large_rigs_keep_the_bound() {
    assert!(assert_within_bound(random_rig(5, 128, 8001, 400)) > 0);
    assert!(assert_within_bound(random_rig(6, 1000, 1000, 10)) > 0);
}

#[test]
fn wide_rotations_keep_the_bound() {
    assert!(assert_within_bound(arm()) > 0);
}

#[test]
fn jumps_loops_and_a_scale_of_zero_keep_the_bound() {
    let (mut builder, joint) = triangle_on_a_joint();
    let far = Vec3::X * 30.0;
    builder.clip("step", [joint.translation(Track::from_keys(Step, [(0.1, far), (0.3, -far), (0.7, Vec3::Y)]))]);
    let jump = [(-1.0, far), (0.5, Vec3::Y), (0.5, -far), (0.5f32.next_up(), far), (1.0, Vec3::Z)];
    builder.clip("jump", [joint.translation(Track::from_keys(Linear, jump))]);
    // Both keys are at rest, and so is the middle. Only the tangents move it.
    let wiggle = [0.0, 1.0].map(|time| Key { time, value: Vec3::ZERO, tangents: Some([Vec3::Y * 5.0; 2]) });
    builder.clip("wiggle", [joint.translation(Track::from_keys(Cubic, wiggle))]);
    let rotation = || joint.rotation(ramp(Quat::IDENTITY, Quat::from_rotation_x(PI * 0.99)));
    builder.clip("vanish", [rotation(), joint.scale(ramp(Vec3::splat(9.0), Vec3::ZERO))]);
    builder.clip("hidden", [rotation(), joint.scale(ramp(Vec3::ZERO, Vec3::ZERO))]);
    builder.clip("empty", []);
    assert!(assert_within_bound(builder.build().unwrap()) > 0);
}

/// Joints in a row, each of which follows the track that `curl` gives for its index.
fn chain(length: usize, curl: impl Fn(usize) -> Track<Quat>) -> Model {
    let mut builder = ModelBuilder::new();
    let (mut vertices, mut channels, mut parent) = (Vertices::default(), Vec::new(), None);
    for index in 0..length {
        let joint = builder.joint(&index.to_string(), parent, Transform::from_translation(Vec3::X));
        vertices.positions.push(Vec3::new(index as f32, (index % 2) as f32, 0.0));
        vertices.influences.push([joint.influence(1.0)]);
        channels.push(joint.rotation(curl(index)));
        parent = Some(joint);
    }
    builder.mesh("tail", vertices, vec![[0, 1, 2]], Material::default());
    builder.clip("curl", channels);
    builder.build().unwrap()
}

#[test]
fn errors_that_add_up_along_a_chain_keep_the_bound() {
    let curl = [(0.0, 0.0), (0.5, 0.02), (1.0, -0.01)].map(|(time, angle)| (time, Quat::from_rotation_z(angle)));
    assert!(assert_within_bound(chain(300, |_| Track::from_keys(Cubic, curl))) > 0);
}

#[test]
fn a_motion_as_small_as_rounding_is_kept_where_it_shows() {
    // Each translation changes by a hundred-thousandth, but they cancel far from the origin.
    let mut builder = ModelBuilder::new();
    let far = Vec3::X * 100.0;
    let root = builder.joint("root", None, Transform::from_translation(far));
    let joint = builder.joint("joint", Some(root), Transform::from_translation(-far));
    builder.mesh("triangle", triangle([joint; 3]), vec![[0, 1, 2]], Material::default());
    builder.clip("sway", [root.translation(ramp(far, far + Vec3::Y * 1e-3))]);
    assert!(assert_within_bound(builder.build().unwrap()) > 0);
}

#[test]
fn a_branch_that_holds_a_pose_keeps_the_bound() {
    // The second half of the chain is keyed, but changes only by rounding.
    let curl = |joint: usize| {
        let angle = if joint < 6 { 0.5 } else { 0.3f32.next_up() };
        ramp(Quat::from_rotation_z(0.3), Quat::from_rotation_z(angle))
    };
    assert!(assert_within_bound(chain(12, curl)) > 0);
}

#[test]
fn a_clip_too_large_for_a_table_is_posed_from_its_keys() {
    // No two joints share a key's time, so a table would have 60,000 rows of 100 columns.
    let curl = |joint: usize| {
        let key = |key: usize| ((key * 100 + joint) as f32 / 2e4, Quat::from_rotation_z((key as f32).sin() * 0.05));
        Track::from_keys(Linear, (0..600).map(key))
    };
    assert_eq!(assert_within_bound(chain(100, curl)), 0);
}

#[test]
fn only_clips_in_use_take_memory() {
    let rig = BakedRig::new(Arc::new(arm()));
    let bytes = [Player::REST, Player::new(0), Player::new(0), Player::new(1)].map(|player| {
        rig.palette(&Instance { player, ..Instance::default() });
        rig.baked_bytes()
    });
    assert!(bytes[0] == 0 && bytes[1] > 0 && bytes[2] == bytes[1] && bytes[3] > bytes[2], "{bytes:?}");
}

#[test]
fn a_crowd_of_any_size_poses_each_member_as_if_alone() {
    let model = Arc::new(random_rig(7, 9, 30, 6));
    let rig = BakedRig::new(model.clone());
    for count in (0..20).chain([5003]) {
        let crowd = crowd(&model, count);
        for (instance, together) in crowd.iter().zip(pose(&rig, &crowd)) {
            let alone = rig.palette(instance);
            assert!(alone.bones.iter().zip(together.bones).all(|(alone, bone)| alone.abs_diff_eq(bone, 1e-5)));
            assert_eq!(alone.morph_weights, together.morph_weights);
        }
    }
}

#[test]
fn a_crowd_too_large_for_the_cache_gets_the_bones_that_its_parts_do() {
    let model = Arc::new(random_rig(9, 100, 100, 3));
    let crowd = crowd(&model, 3501);
    for simd in testable_simd() {
        let rig = BakedRig::new(model.clone()).with_simd(simd);
        assert!(crowd.len() * rig.bone_count() * size_of::<[Vec4; 3]>() > 16 << 20);
        let parts: Vec<_> = crowd.chunks(1024).flat_map(|part| pose(&rig, part)).collect();
        assert!(pose(&rig, &crowd) == parts, "{simd:?}");
    }
}

#[test]
fn a_rig_of_joints_gives_their_world_transforms() {
    let model = Arc::new(random_rig(8, 40, 3, 6));
    let (rig, mut poser) = (BakedRig::of_joints(model.clone()), Poser::default());
    assert_eq!(rig.bone_count(), 40);
    for instance in crowd(&model, 50) {
        poser.play(&model, &instance.player, instance.world_from_model);
        for (joint, baked) in model.joints().iter().zip(rig.palette(&instance).bones) {
            let exact = poser.world()[joint.index()];
            assert_near(baked.translation.into(), exact.translation, 2e-4);
            assert!(baked.abs_diff_eq(exact, 1e-3));
        }
    }
}

#[test]
fn a_time_that_is_not_finite_gives_finite_bones() {
    let rig = BakedRig::new(Arc::new(arm()));
    for time in [f64::NAN, f64::INFINITY, f64::MIN] {
        let palette = rig.palette(&Instance { player: Player { time, ..Player::new(0) }, ..Instance::default() });
        assert!(palette.bones.iter().all(Affine3A::is_finite));
    }
}

#[test]
fn a_long_clip_is_baked_only_for_a_crowd() {
    let rig = BakedRig::new(Arc::new(random_rig(3, 3, 9, 5000)));
    let instance = Instance { player: Player::once_at(0, 0.7), ..Instance::default() };
    let alone = rig.palette(&instance);
    assert_eq!(rig.baked_bytes(), 0);

    let (mut bones, mut weights) = (vec![[Vec4::ZERO; 3]; 9 * rig.bone_count()], vec![0.0; 9 * rig.morph_count()]);
    rig.pose(&[instance; 9], &mut bones, &mut weights);
    assert!(rig.baked_bytes() > 0);
    for (alone, rows) in alone.bones.iter().zip(bones) {
        assert!(alone.translation.abs_diff_eq(rows.map(|row| row.w).into(), 1e-4));
    }
}
