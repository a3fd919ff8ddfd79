//! Sublayers, references, payloads, variants and value clips.

use rigview::import;
use rigview::model::Code;

use super::*;

/// A layer whose triangle moves along X at one metre for each time code.
fn sliding() -> String {
    let body = r#"def Mesh "mesh" { TRIANGLE
        double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 4: (4, 0, 0) }
        uniform token[] xformOpOrder = ["xformOp:translate"]
    }"#;
    layer("defaultPrim = \"mesh\"", body)
}

#[test]
fn layer_offsets_and_rates_retime_what_they_bring() {
    let roots = [
        (layer("subLayers = [@parts/slide.usda@ (offset = 1; scale = 2)]", ""), 1.0),
        (layer("", "def \"a\" (references = @./parts/slide.usda@ (offset = 1)) {}"), 2.0),
        (layer("", "def \"a\" (payload = @parts/slide.usda@</mesh>) {}"), 3.0),
        (layer("timeCodesPerSecond = 30\nsubLayers = [@parts/slide.usda@]", ""), 3.0),
    ];
    for (root, x) in roots {
        let model = layers(&[("root.usda", root), ("parts/slide.usda", sliding())]);
        assert_triangles_at(&model, 3.0, &[Vec3::X * x]);
        assert_eq!(codes(&model), []);
    }
}

#[test]
fn a_stronger_default_overrules_weaker_samples() {
    let root = layer("subLayers = [@slide.usda@]", "over \"mesh\" { double3 xformOp:translate = (0, 5, 0) }");
    assert_triangles_at(&layers(&[("root.usda", root), ("slide.usda", sliding())]), 3.0, &[Vec3::Y * 5.0]);
}

#[test]
fn the_selected_variant_is_shown() {
    let model = stage(
        r#"def Xform "thing" (variants = { string look = "b" }; prepend variantSets = "look") {
            variantSet "look" = { "a" { def Mesh "first" { TRIANGLE } } "b" { def Mesh "second" { TRIANGLE } } }
        }"#,
    );
    assert_eq!(Vec::from_iter(model.meshes().iter().map(|mesh| mesh.name.as_str())), ["second"]);
}

#[test]
fn value_clips_play() {
    let root = r#"def Mesh "copy" (
        clips = { dictionary default = {
            asset[] assetPaths = [@./slide.usda@]
            asset manifestAssetPath = @./slide.usda@
            string primPath = "/mesh"
            double2[] active = [(0, 0)]
            double2[] times = [(0, 4), (8, 0)]
        } }
    ) { TRIANGLE
        double3 xformOp:translate
        uniform token[] xformOpOrder = ["xformOp:translate"]
    }"#;
    assert_triangles_at(&layers(&[("root.usda", layer("", root)), ("slide.usda", sliding())]), 2.0, &[Vec3::X * 3.0]);
}

#[test]
fn binary_layers_of_each_version_are_their_text() {
    let text = import::load(fixture("usd/traits.usda")).unwrap();
    assert_eq!((text.meshes().len(), codes(&text)), (6, vec![Code::MissingTexture]));
    for name in ["usd/traits.usdc", "usd/traits-0.4.usdc", "usd/traits-0.6.usdc"] {
        let binary = import::load(fixture(name)).unwrap();
        assert!(binary.meshes() == text.meshes() && binary.clips() == text.clips(), "{name}");
    }
}

#[test]
fn a_layer_that_cannot_be_used_is_named() {
    let cases = [
        ("@gone.usda@", "was not found: \"gone.usda\""),
        ("@omniverse://server/gone.usd@", "was not found"),
        ("@cut.usda@", "cut.usda: the file is truncated"),
        ("@cache.abc@", "formats other than USD"),
        ("@slide.usda@</nobody>", "a prim that does not exist"),
        ("@root.usda@", "has no defaultPrim"),
        ("</b>", "cycle"),
    ];
    for (target, words) in cases {
        let faulty = format!("def \"a\" (references = {target}) {{}}\ndef \"b\" (references = </a>) {{}}");
        let load = |body: &str| {
            let (root, slide) = (layer("", body), sliding());
            try_package(&[
                ("root.usda", root.as_bytes()),
                ("slide.usda", slide.as_bytes()),
                ("cut.usda", &slide.as_bytes()[..200]),
            ])
        };
        let words = words.replace("\"gone", "\"model.usdz/gone");
        assert_says(&load(&format!("{faulty}\ndef Mesh \"mesh\" {{ TRIANGLE }}")).unwrap(), &words);
        assert_refused(load(&faulty), &words);
    }
}

#[test]
fn layers_that_include_each_other_are_a_finding() {
    let model = layers(&[
        ("a.usda", layer("subLayers = [@b.usda@]", "")),
        ("b.usda", layer("subLayers = [@a.usda@]", "def Mesh \"mesh\" { TRIANGLE }")),
    ]);
    assert_says(&model, "cycle");
}

#[test]
fn references_that_multiply_are_refused() {
    let levels = |count, level: fn(usize) -> String| layer("", &(0..count).map(level).collect::<String>());
    let children = levels(13, |n| {
        format!(
            "def \"p{n}\" {{ def \"a\" (references = </p{0}>) {{}} def \"b\" (references = </p{0}>) {{}} }}\n",
            n + 1
        )
    });
    assert_refused(try_load(&children), "limit");
    let arcs = levels(40, |n| format!("def \"p{n}\" (references = [</p{}>, </p{}>]) {{}}\n", n + 1, n + 2));
    assert_refused(try_load(&arcs), "references and inherits on one prim");
    let instancer = "def PointInstancer \"self\" { rel prototypes = </self>; int[] protoIndices = [0, 0] }";
    assert_refused(try_load(&layer("", instancer)), "levels of prims");
    let template = "def \"a\" (clips = { dictionary default = {
        double templateStartTime = 0; double templateEndTime = 1e12; double templateStride = 1 } }) {}";
    assert_refused(try_load(&layer("", template)), "value clips");
}

/// The metadata of a prim that plays the prim at `path` of `clip.usda`.
fn clips(path: &str, times: &str) -> String {
    format!(
        r#"clips = {{ dictionary default = {{
            asset[] assetPaths = [@./clip.usda@]
            string primPath = "{path}"
            double2[] active = [(0, 0)]
            double2[] times = [{times}]
        }} }}"#
    )
}

#[test]
fn value_clips_move_what_the_stage_does_not_declare() {
    let rig = format!("def SkelRoot \"Rig\" ({})", clips("/Rig", "(0, 0), (10, 10)"));
    let still = edited("formats/arm.usda", &[("def SkelRoot \"Rig\"", &rig), ("quatf[] rotations", "quatf[] other")]);
    let clip = ("clip.usda", edited("formats/arm.usda", &[]));
    arm::assert_bends(&layers(&[("root.usda", still.clone()), clip.clone()]), 0, "in the root layer");
    let referring = |is_instance: bool| {
        let body = format!("def \"a\" (references = @still.usda@; instanceable = {is_instance}) {{}}");
        layers(&[("root.usda", layer("timeCodesPerSecond = 10", &body)), ("still.usda", still.clone()), clip.clone()])
    };
    arm::assert_bends(&referring(false), 0, "in a reference");
    assert_says(&referring(true), "an instance does not declare");
}

#[test]
fn a_looping_value_clip_jumps_back() {
    let root = format!(
        r#"def Mesh "copy" ({}) {{ TRIANGLE
            double3 xformOp:translate
            uniform token[] xformOpOrder = ["xformOp:translate"]
        }}"#,
        clips("/mesh", "(0, 0), (4, 4), (4, 0), (8, 4)")
    );
    let model = layers(&[("root.usda", layer("", &root)), ("clip.usda", sliding())]);
    for (time, x) in [(3.0, 3.0), (4.0, 0.0), (5.0, 1.0)] {
        assert_triangles_at(&model, time, &[Vec3::X * x]);
    }
}

#[test]
fn value_clips_overrule_as_many_weaker_samples() {
    let root = format!("def \"copy\" (references = @slide.usda@\n{}) {{}}", clips("/mesh", "(0, 4), (4, 0)"));
    let model = layers(&[("root.usda", layer("", &root)), ("slide.usda", sliding()), ("clip.usda", sliding())]);
    assert_triangles_at(&model, 1.0, &[Vec3::X * 3.0]);
}
