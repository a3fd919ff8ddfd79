//! A VRM animation's bones, expressions and gaze on other models.

use rigview::motion::{add_clips, bake_vrm};

use super::*;

/// The model with the greeting, and that clip baked. It ends with a gaze 30° to the left and 15° down.
fn greeting(mut model: Model) -> (Model, Clip) {
    let source = rigview::import::load(fixture("vrm/greet.vrma")).unwrap();
    add_clips(&mut model, &source, "greet", &Default::default()).unwrap();
    let clip = bake_vrm(&model, model.clips().last().unwrap());
    (model, clip)
}

fn turn(yaw: f32, pitch: f32) -> Quat {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians())
}

#[test]
fn bones_expressions_and_eyes_follow() {
    let (model, clip) = greeting(load(&doll()));
    assert_same_rotation(rotation(&model, &clip, 1.0, "head"), turn(0.0, 20.0));
    assert!((pose(&model, &clip, 0.5).morph_weights[0] - 0.4).abs() < 1e-5);
    assert_same_rotation(rotation(&model, &clip, 1.0, "left eye"), turn(10.0, 7.5));
    assert_same_rotation(rotation(&model, &clip, 1.0, "right eye"), turn(5.0, 7.5));
    assert!(model.findings()[0].message.ends_with(r#"left out: the expressions "wink""#), "{}", model.findings()[0]);
}

#[test]
fn version_0_nods_and_looks_the_same_way() {
    let (model, clip) = greeting(load(&old_doll()));
    let forwards = |node| world(&model, &clip, 1.0, node).transform_vector3(Vec3::NEG_Z);
    assert_near(forwards("head"), turn(0.0, 20.0) * Vec3::Z);
    assert_near(forwards("left eye"), turn(0.0, 20.0) * turn(10.0 / 3.0, 10.0 / 6.0) * Vec3::Z);
    assert_eq!(pose(&model, &clip, 1.0).morph_weights[..2], [1.0, 0.5]);
}

#[test]
fn a_gaze_by_expressions_moves_morphs_and_no_eye() {
    let mut json = doll();
    let bind = |index| json!({ "morphTargetBinds": [{ "node": 3, "index": index, "weight": 1 }] });
    let avatar = &mut json["extensions"]["VRMC_vrm"];
    avatar["lookAt"] = json!({ "type": "expression" });
    avatar["expressions"]["preset"] =
        json!({ "lookLeft": bind(0), "lookRight": bind(0), "lookDown": bind(1), "lookUp": bind(1) });
    let (model, clip) = greeting(load(&json));
    let weights = pose(&model, &clip, 1.0).morph_weights;
    assert_near(Vec3::new(weights[0], weights[1], 0.0), Vec3::new(30.0 / 90.0, 15.0 / 90.0, 0.0));
    assert_eq!(rotation(&model, &clip, 1.0, "left eye"), Quat::IDENTITY);
}

#[test]
fn a_humanoid_that_is_no_vrm_takes_the_bones_and_is_told_the_rest() {
    let (model, clip) = greeting(rigview::import::load(asset("humanoid.glb")).unwrap());
    let nod = rotation(&model, &clip, 0.0, "Head").angle_between(rotation(&model, &clip, 1.0, "Head"));
    assert!((nod.to_degrees() - 20.0).abs() < 0.1, "{nod}");
    assert!(model.findings()[0].message.ends_with(r#"the expressions "happy", "wink"; the gaze"#));
}
