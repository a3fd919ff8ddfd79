//! Skeletons, their animations, skins and blend shapes.

use std::f32::consts::FRAC_1_SQRT_2;

use rigview::import;
use rigview::model::Code;

use super::*;

const INDICES: &str = r#"jointIndices = [0, 0, 1] (interpolation = "vertex")"#;
const WEIGHTS: &str = r#"jointWeights = [1, 1, 1] (interpolation = "vertex")"#;
const BINDING: &str = "rel skel:skeleton = </Rig/Skeleton>";
const SOURCE: &str = "rel skel:animationSource = </Rig/bend>";
const RIG: &str = "def SkelRoot \"Rig\"\n{";

#[test]
fn an_animation_of_some_joints_plays_from_text_and_binary() {
    for name in ["formats/arm.usda", "formats/arm.usdc"] {
        let model = import::load(fixture(name)).unwrap();
        arm::assert_bends(&model, 0, name);
        assert_eq!((model.joints().len(), model.clips()[0].name.as_str(), codes(&model)), (2, "bend", vec![]));
    }
}

#[test]
fn other_ways_to_say_the_same_arm() {
    let (own_order, on_root) = (
        format!("{BINDING}\nuniform token[] skel:joints = [\"shoulder/elbow\", \"shoulder\"]"),
        format!("{RIG}\n{BINDING}\n{SOURCE}"),
    );
    let moved = format!(
        "{BINDING}
        matrix4d primvars:skel:geomBindTransform = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1))
        double3 xformOp:translate = (7, 7, 7)
        uniform token[] xformOpOrder = [\"xformOp:translate\"]"
    );
    let cases: [&[(&str, &str)]; 7] = [
        &[(BINDING, &own_order), ("[0, 0, 1]", "[1, 1, 0]")],
        &[(BINDING, ""), (SOURCE, ""), (RIG, &on_root)],
        &[(BINDING, &moved), ("[(0, 1, 0), (0.5, 1, 0), (0, 3, 0)]", "[(0, 0, 0), (0.5, 0, 0), (0, 2, 0)]")],
        &[
            ("startTimeCode = 0", "startTimeCode = 100"),
            ("endTimeCode = 10", "endTimeCode = 110"),
            (" 0: [", " 100: ["),
            (" 10: [", " 110: ["),
        ],
        &[("timeCodesPerSecond", "framesPerSecond"), ("startTimeCode = 0", ""), ("endTimeCode = 10", "")],
        &[
            (r#"["shoulder/elbow"]"#, r#"["shoulder/elbow", "shoulder"]"#),
            ("[(0, 1, 0)]", "[(0, 1, 0), (0, 1, 0)]"),
            ("[(1, 0, 0, 0)]", "[(1, 0, 0, 0), (1, 0, 0, 0)]"),
            ("0.70710678)]", "0.70710678), (1, 0, 0, 0)]"),
            ("[(1, 1, 1)]", "[(1, 1, 1), (1, 1, 1)]"),
        ],
        &[
            (INDICES, "jointIndices = [0, 1, 0, 1, 0, 1] (interpolation = \"vertex\"; elementSize = 2)"),
            (
                WEIGHTS,
                "jointWeights = [1, 0, 0, 1] (interpolation = \"vertex\"; elementSize = 2)\nint[] primvars:skel:jointWeights:indices = [0, 0, 1]",
            ),
        ],
    ];
    for changes in cases {
        let model = edited_arm(changes);
        arm::assert_bends(&model, 0, changes);
        assert_eq!(codes(&model), [], "{changes:?}");
    }
}

#[test]
fn a_skeleton_without_rest_transforms_rests_as_it_was_bound() {
    let model = edited_arm(&[("restTransforms", "other")]);
    arm::assert_bends(&model, 0, "no rest");
    assert_eq!(codes(&model), [Code::SkippedData]);
}

#[test]
fn a_held_pose_is_a_clip_unless_it_is_the_rest_pose() {
    let posed_once = edited_arm(&[("0: [(1, 0, 0, 0)],", "")]);
    assert_same_points(&posed(&posed_once, 0, 0.0), &arm::points(1.0), "held");
    assert!(edited_arm(&[("10: [(0.70710678, 0, 0, 0.70710678)],", "")]).clips().is_empty());
}

#[test]
fn the_stage_says_which_samples_play() {
    let model = edited_arm(&[("startTimeCode = 0", "startTimeCode = 2"), ("endTimeCode = 10", "endTimeCode = 7")]);
    assert_eq!(model.clips()[0].duration, 0.5);
    assert_same_points(&posed(&model, 0, 0.0), &arm::points(0.2), "start");
    assert_same_points(&posed(&model, 0, 0.5), &arm::points(0.7), "end");
}

#[test]
fn centimetres_are_the_default_and_z_may_be_up() {
    let model = edited_arm(&[("metersPerUnit = 1", ""), ("\"Y\"", "\"Z\"")]);
    let expected = arm::points(0.3).map(|point| Vec3::new(point.x, point.z, -point.y) / 100.0);
    assert_same_points(&posed(&model, 0, 0.3), &expected, "turned");
}

#[test]
fn a_rigid_binding_moves_all_points_alike() {
    let model = edited_arm(&[(INDICES, "jointIndices = [1]"), (WEIGHTS, "jointWeights = [1]")]);
    let expected = [Vec3::new(1.0, 2.0, 0.0), Vec3::new(1.0, 2.5, 0.0), Vec3::new(-1.0, 2.0, 0.0)];
    assert_same_points(&posed(&model, 0, 1.0), &expected, "rigid");
}

#[test]
fn dual_quaternions_keep_the_length_that_linear_blending_loses() {
    for (method, reach) in [("classicLinear", 0.5), ("dualQuaternion", FRAC_1_SQRT_2)] {
        let model = edited_arm(&[
            (INDICES, "jointIndices = [0, 1] (elementSize = 2)"),
            (WEIGHTS, "jointWeights = [0.5, 0.5] (elementSize = 2)"),
            (RIG, &format!("{RIG}\nuniform token primvars:skel:skinningMethod = \"{method}\"")),
        ]);
        assert!(posed(&model, 0, 1.0)[2].abs_diff_eq(Vec3::new(-reach, 2.0 + reach, 0.0), 1e-4), "{method}");
    }
}

fn with_blend_shape(weights: &str) -> Model {
    let shape = format!(
        r#"{BINDING}
        uniform token[] skel:blendShapes = ["bulge"]
        rel skel:blendShapeTargets = </Rig/arm/shape>
        def BlendShape "shape" {{
            uniform int[] pointIndices = [1]
            uniform vector3f[] offsets = [(1, 0, 0)]
            uniform vector3f[] inbetweens:early = [(0, 0, 1)] (weight = 0.25)
        }}"#
    );
    let keys =
        format!("uniform token[] blendShapes = [\"other\", \"bulge\"]\nfloat[] blendShapeWeights{weights}\nhalf3[]");
    edited_arm(&[(BINDING, &shape), ("half3[]", &keys)])
}

#[test]
fn a_blend_shape_passes_through_its_in_between() {
    let model = with_blend_shape(".timeSamples = { 0: [1, 0], 10: [1, 1] }");
    assert_eq!(model.morph_names(), ["bulge at 25%", "bulge"]);
    for (time, x, z) in [(0.125, 0.5, 0.5), (0.25, 0.5, 1.0), (0.625, 1.0, 0.5), (1.0, 1.5, 0.0)] {
        assert!(posed(&model, 0, time)[1].abs_diff_eq(Vec3::new(x, 1.0, z), 1e-4), "at {time}");
    }
    let held = with_blend_shape(" = [0, 0.625]");
    assert!(posed(&held, 9, 0.0)[1].abs_diff_eq(Vec3::new(1.0, 1.0, 0.5), 1e-4));
}

#[test]
fn an_animation_that_is_not_bound_is_a_clip_of_its_own() {
    let model = edited_arm(&[(SOURCE, ""), (" 0: [", " 100: ["), (" 10: [", " 110: [")]);
    arm::assert_bends(&model, 0, "unbound");
}

#[test]
fn a_file_of_an_animation_alone_adds_its_clip() {
    let scratch = Scratch::new();
    let motion = r#"def SkelAnimation "motion" {
        uniform token[] joints = ["shoulder", "shoulder/elbow"]
        float3[] translations = [(0, 1, 0), (0, 1, 0)]
        quatf[] rotations.timeSamples = { 0: [(1, 0, 0, 0), (1, 0, 0, 0)], 1: [(1, 0, 0, 0), (0.7071, 0, 0, 0.7071)] }
        half3[] scales = [(1, 1, 1), (1, 1, 1)]
    }"#;
    let path = scratch.write("motion.usda", layer("", motion));
    let model = Importer::default().add_clips(&edited_arm(&[]), path).unwrap();
    arm::assert_bends(&model, 1, "added");
}

#[test]
fn each_instance_of_a_character_has_its_own_skeleton_and_time() {
    let body = r#"
        def "one" (instanceable = true; references = @arm.usda@) {}
        def "two" (instanceable = true; references = @arm.usda@) {
            double3 xformOp:translate = (0, 0, 1)
            uniform token[] xformOpOrder = ["xformOp:translate"]
        }
        def "slow" (references = @arm.usda@ (scale = 2)) {}"#;
    let model = layers(&[("root.usda", layer("", body)), ("arm.usda", edited("formats/arm.usda", &[]))]);
    let expected = [arm::points(0.8), arm::points(0.8).map(|point| point + Vec3::Z), arm::points(0.4)];
    assert_same_points(&posed(&model, 0, 0.8), expected.as_flattened(), "three arms");
    assert_eq!(model.joints().len(), 6);
}

#[test]
fn a_skin_is_hidden_from_its_sample_on() {
    let model = edited_arm(&[(
        RIG,
        &format!("{RIG}\ntoken visibility.timeSamples = {{ 0: \"inherited\", 5: \"invisible\" }}"),
    )]);
    assert_same_points(&posed(&model, 0, 0.49), &arm::points(0.49), "shown");
    let hidden = posed(&model, 0, 0.7);
    assert!(hidden.iter().all(|point| point.abs_diff_eq(hidden[0], 1e-3)), "{hidden:?}");
}

#[test]
fn faults_of_a_rig_are_findings() {
    let cases = [
        ("</Rig/Skeleton>", "</Rig/Nobody>", "a skeleton that does not exist"),
        ("</Rig/bend>", "</Rig/nothing>", "an animation that does not exist"),
        (r#"["shoulder/elbow"]"#, r#"["shoulder/wrist"]"#, "a joint that its skeleton lacks"),
        ("[(1, 1, 1)]", "[(1, 1, 1), (1, 1, 1)]", "more or fewer values"),
        ("[0, 0, 1]", "[0, 0]", "does not fit its mesh"),
        ("[0, 0, 1]", "[0, 0, 5]", "joint 5"),
    ];
    for (old, new, words) in cases {
        assert_says(&edited_arm(&[(old, new)]), words);
    }
}

#[test]
fn older_files_give_their_range_as_frames() {
    let model = edited_arm(&[("startTimeCode = 0", "startFrame = 2"), ("endTimeCode = 10", "endFrame = 7")]);
    assert_eq!(model.clips()[0].duration, 0.5);
}

#[test]
fn a_pose_just_off_the_rest_pose_is_a_clip() {
    let model = edited_arm(&[("10: [(0.70710678, 0, 0, 0.70710678)],", ""), ("= [(0, 1, 0)]", "= [(0, 1.0005, 0)]")]);
    assert_eq!(model.clips().len(), 1);
}

#[test]
fn dual_quaternions_under_a_non_uniform_scale_are_a_finding() {
    for (scale, expected) in [("2, 2, 2", vec![]), ("1, 2, 3", vec![Code::UnsupportedFeature])] {
        let rig = format!(
            r#"{RIG}
            uniform token primvars:skel:skinningMethod = "dualQuaternion"
            float3 xformOp:scale = ({scale})
            uniform token[] xformOpOrder = ["xformOp:scale"]"#
        );
        assert_eq!(codes(&edited_arm(&[(RIG, &rig)])), expected);
    }
}
