//! Expressions: their binds, binary flags and overrides.

use rigview::animation::MorphTrack;
use rigview::model::Code;
use rigview::motion::{Symmetry, apply_expressions};

use super::*;

/// One second in which each named expression goes from one weight to another.
fn ramps(model: &Model, weights: &[(&str, [f32; 2])]) -> Clip {
    let track = |&(name, [from, to]): &(&str, [f32; 2])| MorphTrack {
        morph: model.expressions().iter().find(|expression| expression.name == name).unwrap().morph,
        weight: Track::from_keys(Interpolation::Linear, [(0.0, from), (1.0, to)]),
    };
    Clip { duration: 1.0, morphs: weights.iter().map(track).collect(), ..Clip::default() }
}

/// The weights of the morphs `smile` and `blink`.
#[track_caller]
fn assert_face(model: &Model, clip: &Clip, time: f32, [smile, blink]: [f32; 2]) {
    let weights = pose(model, clip, time).morph_weights;
    assert_near(Vec3::new(weights[0], weights[1], 0.0), Vec3::new(smile, blink, 0.0));
}

#[test]
fn overrides_and_binary_flags_decide_what_a_blink_does() {
    // While `happy` rises from 0 to 1 under a full blink: the morphs at 0, 0.499 and 0.501 s.
    let cases = [
        ("none", [false, false], [[0.0, 1.0], [0.399, 1.0], [0.401, 1.0]]),
        ("blend", [false, false], [[0.0, 1.0], [0.399, 0.501], [0.401, 0.499]]),
        ("block", [false, false], [[0.0, 1.0], [0.399, 0.0], [0.401, 0.0]]),
        ("blend", [true, false], [[0.0, 1.0], [0.0, 1.0], [0.8, 0.0]]),
        ("blend", [false, true], [[0.0, 1.0], [0.399, 0.0], [0.401, 0.0]]),
    ];
    for (kind, [happy_is_binary, blink_is_binary], faces) in cases {
        let mut json = doll();
        let presets = &mut json["extensions"]["VRMC_vrm"]["expressions"]["preset"];
        presets["happy"]["overrideBlink"] = kind.into();
        presets["happy"]["isBinary"] = happy_is_binary.into();
        presets["blink"]["isBinary"] = blink_is_binary.into();
        let model = load(&json);
        let clip = apply_expressions(&model, &ramps(&model, &[("happy", [0.0, 1.0]), ("blink", [1.0, 1.0])]));
        [0.0, 0.499, 0.501].into_iter().zip(faces).for_each(|(time, face)| assert_face(&model, &clip, time, face));
        assert_eq!(apply_expressions(&model, &clip), clip);
    }
}

#[test]
fn an_expression_adds_to_its_morphs_own_keys() {
    let model = load(&doll());
    let mut clip = ramps(&model, &[("happy", [0.0, 2.0])]);
    clip.morphs.push(MorphTrack { morph: 0, weight: Track::from_keys(Interpolation::Step, [(0.0, 0.1)]) });
    let clip = apply_expressions(&model, &clip);
    assert_face(&model, &clip, 0.25, [0.5, 0.0]);
    assert_face(&model, &clip, 0.75, [0.9, 0.0]);
}

#[test]
fn version_0_has_other_names_and_weights_in_percent() {
    let model = load(&old_doll());
    let read: Vec<_> = model.expressions().iter().map(|own| (own.name.as_str(), own.binds.clone())).collect();
    assert_eq!(read, [("happy", vec![(0, 1.0)]), ("Wink", vec![(1, 0.5)])]);
}

#[test]
fn mirroring_swaps_the_expressions_of_the_two_sides() {
    let mut json = doll();
    let bind = |index| json!({ "morphTargetBinds": [{ "node": 3, "index": index, "weight": 1 }] });
    json["extensions"]["VRMC_vrm"]["expressions"]["preset"] = json!({ "blinkLeft": bind(0), "blinkRight": bind(1) });
    let model = load(&json);
    let mirrored = Symmetry::new(&model).mirror(&ramps(&model, &[("blinkLeft", [0.0, 1.0])]));
    assert_face(&model, &apply_expressions(&model, &mirrored), 1.0, [0.0, 1.0]);
}

#[test]
fn binds_to_materials_are_named_in_a_finding() {
    for key in ["materialColorBinds", "textureTransformBinds"] {
        let mut json = doll();
        json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["blink"][key] = json!([{ "material": 0 }]);
        let model = load(&json);
        assert_eq!(codes(&model), [Code::UnsupportedFeature]);
        assert!(model.findings()[0].message.ends_with(r#"which is not shown: "blink""#));
    }
}
