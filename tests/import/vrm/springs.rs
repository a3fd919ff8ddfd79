//! Spring bones: inertia, gravity, colliders, centres and loops.

use rigview::motion::{max_spring_seconds, simulate_springs};

use super::*;

const STEP: f32 = 1.0 / 60.0;
/// Where the hair's first bone starts and ends at rest.
const ROOT: Vec3 = Vec3::new(0.0, 1.5, -0.2);
const TAIL: Vec3 = Vec3::new(0.0, 1.3, -0.2);

fn spring(json: &mut Value) -> &mut Value {
    &mut json["extensions"]["VRMC_springBone"]["springs"][0]
}

/// The shapes are on the hips.
fn with_colliders(shapes: &[Value]) -> Value {
    let mut json = doll();
    let collider =
        |shape| json!({ "node": 8, "extensions": { "VRMC_springBone_extended_collider": { "shape": shape } } });
    json["extensions"]["VRMC_springBone"]["colliders"] = shapes.iter().map(collider).collect();
    json["extensions"]["VRMC_springBone"]["colliderGroups"] = json!([{ "colliders": Vec::from_iter(0..shapes.len()) }]);
    spring(&mut json)["colliderGroups"] = json!([0]);
    json
}

pub fn with_every_collider() -> Value {
    with_colliders(&[
        json!({ "sphere": { "offset": [0, 0.3, -0.15], "radius": 0.1 } }),
        json!({ "capsule": { "offset": [0, 0, 0], "tail": [0, 1, 0], "radius": 0.5, "inside": true } }),
        json!({ "plane": { "offset": [0, 0, -0.3], "normal": [0, 0, 1] } }),
    ])
}

/// The hips move 0.1 m along X in each of the first six steps, and turn at the very end, so that it is no loop.
fn shove(model: &Model) -> Clip {
    let turn = [(4.0, Quat::IDENTITY), (4.5, Quat::from_rotation_y(1.0))];
    clip_of(model, "hips", &[(0.0, Vec3::Y), (6.0 * STEP, Vec3::new(0.6, 1.0, 0.0))], &turn)
}

fn settled_tail(json: &Value) -> Vec3 {
    let model = load(json);
    position(&model, &simulate_springs(&model, &Clip::default()), 0.0, "hair")
}

#[test]
fn a_tail_lags_by_verlet_steps_and_then_settles() {
    let model = load(&doll());
    let clip = simulate_springs(&model, &shove(&model));
    let (mut tail, mut previous) = (TAIL, TAIL);
    for step in 1..=6 {
        let root = ROOT + Vec3::X * 0.1 * step as f32;
        let free = tail + (tail - previous) * 0.6 + Vec3::NEG_Y * STEP;
        (tail, previous) = (root + (free - root).normalize() * 0.2, tail);
        assert_near(position(&model, &clip, step as f32 * STEP, "hair"), tail);
    }
    assert_near(position(&model, &clip, 4.0, "hair"), TAIL + Vec3::X * 0.6);
    assert_eq!(simulate_springs(&model, &clip), clip);
}

#[test]
fn the_motion_of_the_centre_gives_no_inertia() {
    let mut json = doll();
    spring(&mut json)["center"] = 8.into();
    let model = load(&json);
    let clip = simulate_springs(&model, &shove(&model));
    assert_near(position(&model, &clip, 3.0 * STEP, "hair"), TAIL + Vec3::X * 0.3);
}

#[test]
fn gravity_and_stiffness_balance_before_the_clip_starts() {
    let offset = Vec3::new(1.0, -1.0, 0.0).normalize() * 0.2;
    let mut json = doll();
    spring(&mut json)["joints"][0]["gravityDir"] = json!([1, 0, 0]);
    spring(&mut json)["joints"][0]["gravityPower"] = 1.into();
    assert_near(settled_tail(&json), ROOT + offset);

    // Unity's X is the other way.
    let mut json = old_doll();
    let group = &mut json["extensions"]["VRM"]["secondaryAnimation"]["boneGroups"][0];
    group["gravityDir"] = json!({ "x": -1, "y": 0, "z": 0 });
    group["gravityPower"] = 1.into();
    assert_near(settled_tail(&json), Vec3::new(0.0, 1.5, 0.2) + offset);
}

#[test]
fn each_collider_holds_the_tail_at_its_surface() {
    let centre = Vec3::new(0.0, 1.3, -0.15);
    let sphere = json!({ "sphere": { "offset": [0, 0.3, -0.15], "radius": 0.1 } });
    let capsule = json!({ "capsule": { "offset": [-1, 0.3, -0.15], "tail": [1, 0.3, -0.15], "radius": 0.1 } });
    for shape in [sphere, capsule] {
        let tail = settled_tail(&with_colliders(&[shape]));
        assert!((tail.distance(centre) - 0.12).abs() < 3e-3 && tail.z < -0.25, "{tail}");
    }
    let inside = json!({ "sphere": { "offset": [0, 0.3, 0], "radius": 0.15, "inside": true } });
    let tail = settled_tail(&with_colliders(&[inside]));
    assert!((tail.distance(Vec3::Y * 1.3) - 0.13).abs() < 3e-3, "{tail}");
    let tail = settled_tail(&with_colliders(&[json!({ "plane": { "offset": [0, 0, -0.23], "normal": [0, 0, -1] } })]));
    assert!((tail.z + 0.25).abs() < 3e-3, "{tail}");

    // Version 0.x has Z the other way, and so does its turned avatar.
    let mut json = old_doll();
    let animation = &mut json["extensions"]["VRM"]["secondaryAnimation"];
    animation["colliderGroups"] =
        json!([{ "node": 8, "colliders": [{ "offset": { "y": 0.3, "z": 0.15 }, "radius": 0.12 }] }]);
    animation["boneGroups"][0]["colliderGroups"] = json!([0]);
    let tail = settled_tail(&json);
    assert!((tail.distance(Vec3::new(0.0, 1.3, 0.15)) - 0.12).abs() < 3e-3 && tail.z > 0.25, "{tail}");
}

#[test]
fn a_loop_is_one_pass_of_the_motion_that_goes_on_for_ever() {
    let model = load(&doll());
    // In each second the hips sway once, and travel a metre.
    let swaying = |passes: usize, rotations: &[(f32, Quat)]| {
        let key = |key: usize| (key as f32 / 2.0, Vec3::new(0.3 * (key % 2) as f32, 1.0, key as f32 / 2.0));
        simulate_springs(&model, &clip_of(&model, "hips", &Vec::from_iter((0..=2 * passes).map(key)), rotations))
    };
    let (once, open) = (swaying(1, &[]), swaying(6, &[(5.5, Quat::IDENTITY), (6.0, Quat::from_rotation_y(1.0))]));
    assert!(rotation(&model, &once, 0.0, "hair root").angle_between(Quat::IDENTITY) > 0.1);
    for time in [0.0, 0.05, 0.6, 1.0] {
        let endless = position(&model, &open, 4.0 + time, "hair tip") - Vec3::Z * 4.0;
        assert_near(position(&model, &once, time, "hair tip"), endless);
    }
}

#[test]
fn a_loop_has_no_seam_though_nothing_damps_it() {
    let mut json = doll();
    (0..2).for_each(|joint| spring(&mut json)["joints"][joint]["dragForce"] = 0.into());
    let model = load(&json);
    let clip = simulate_springs(&model, &model.clips()[0]);
    assert_near(position(&model, &clip, 1.0, "hair tip"), position(&model, &clip, 0.0, "hair tip"));
}

#[test]
fn an_endless_clip_is_simulated_only_up_to_the_limit() {
    let model = load(&doll());
    let clip = simulate_springs(&model, &Clip { duration: 1e30, ..shove(&model) });
    assert_eq!((clip.key_times().pop(), max_spring_seconds(&model)), (Some(600.0), 600.0));
}
