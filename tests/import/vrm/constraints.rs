//! Roll, aim and rotation constraints.

use rigview::motion::{apply_constraints, bake_vrm};

use super::*;

fn constrain(json: &mut Value, node: usize, constraint: Value) {
    json["nodes"][node]["extensions"] = json!({ "VRMC_node_constraint": { "constraint": constraint } });
}

fn turning_head(model: &Model, turn: Quat) -> Clip {
    clip_of(model, "head", &[], &[(0.0, Quat::IDENTITY), (1.0, turn)])
}

#[test]
fn a_rotation_constraint_copies_a_share_of_the_turn_from_rest() {
    let (mut json, rest) = (doll(), Quat::from_rotation_z(1.0));
    json["nodes"][7]["rotation"] = json!(rest);
    let model = load(&json);
    let clip = apply_constraints(&model, &turning_head(&model, Quat::from_rotation_x(1.2)));
    assert_same_rotation(rotation(&model, &clip, 0.5, "collar"), rest * Quat::from_rotation_x(0.3));
}

#[test]
fn a_roll_constraint_takes_only_the_twist_about_its_own_axis() {
    // The collar's X lies along the head's Y.
    let (mut json, rest) = (doll(), Quat::from_rotation_z(90f32.to_radians()));
    json["nodes"][7]["rotation"] = json!(rest);
    constrain(&mut json, 7, json!({ "roll": { "source": 6, "rollAxis": "X", "weight": 0.5 } }));
    let model = load(&json);
    let clip = turning_head(&model, Quat::from_rotation_x(0.7) * Quat::from_rotation_y(1.0));
    let collar = rotation(&model, &apply_constraints(&model, &clip), 1.0, "collar");
    assert_same_rotation(collar, rest * Quat::from_rotation_x(0.5));
}

#[test]
fn an_aim_constraint_points_at_its_source_once_that_is_placed() {
    let mut json = doll();
    constrain(&mut json, 4, json!({ "aim": { "source": 7, "aimAxis": "NegativeY" } }));
    constrain(&mut json, 6, json!({ "rotation": { "source": 7 } }));
    json["nodes"][7]["extensions"] = json!({});
    let model = load(&json);
    let clip = clip_of(&model, "collar", &[], &[(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(1.0))]);
    let clip = apply_constraints(&model, &clip);
    assert_same_rotation(rotation(&model, &clip, 1.0, "head"), Quat::from_rotation_z(1.0));
    let wanted = position(&model, &clip, 1.0, "collar") - position(&model, &clip, 1.0, "left eye");
    assert_near(world(&model, &clip, 1.0, "left eye").transform_vector3(Vec3::NEG_Y), wanted.normalize());
}

#[test]
fn a_constraint_follows_a_spring_joint() {
    let mut json = doll();
    constrain(&mut json, 7, json!({ "rotation": { "source": 2 } }));
    let model = load(&json);
    let clip = bake_vrm(&model, &model.clips()[0]);
    let hair = rotation(&model, &clip, 0.4, "hair root");
    assert!(hair.angle_between(Quat::IDENTITY) > 0.05);
    assert_same_rotation(rotation(&model, &clip, 0.4, "collar"), hair);
    assert_eq!(bake_vrm(&model, &clip), clip);
}
