//! Stacks of transform operations, point instancers, and what is shown.

use super::*;

fn moved(operations: &str, order: &str) -> Model {
    let order: Vec<String> = order.split(' ').map(|name| format!("{:?}", name.replace('.', "xformOp:"))).collect();
    stage(&format!(
        r#"def Xform "parent" {{
            double3 xformOp:translate = (0, 0, 10)
            uniform token[] xformOpOrder = ["xformOp:translate"]
            def Mesh "mesh" {{ TRIANGLE {operations}
                uniform token[] xformOpOrder = [{}]
            }}
        }}"#,
        order.join(", ")
    ))
}

#[test]
fn each_kind_of_operation_moves_a_point() {
    let cases = [
        ("float3 xformOp:rotateXYZ = (90, 0, 90)", ".rotateXYZ", [0.0, 1.0, 10.0]),
        ("float3 xformOp:rotateZYX = (90, 0, 90)", ".rotateZYX", [0.0, 0.0, 11.0]),
        ("half xformOp:rotateY = 90", ".rotateY", [0.0, 0.0, 9.0]),
        ("quatd xformOp:orient = (0, 0, 1, 0)", ".orient", [-1.0, 0.0, 10.0]),
        ("double xformOp:translateY = 2\nfloat xformOp:scaleX = -3", ".translateY .scaleX", [-3.0, 2.0, 10.0]),
        ("double xformOp:translateY = 2", "!resetXformStack! .translateY", [1.0, 2.0, 0.0]),
        (
            "matrix4d xformOp:transform = ((1, 2, 3, 0), (0, 1, 0, 0), (0, 5, 1, 0), (1, 0, 0, 1))",
            ".transform",
            [2.0, 2.0, 13.0],
        ),
    ];
    for (operations, order, expected) in cases {
        let model = moved(operations, order);
        let point = posed(&model, 0, 0.0)[0];
        assert!(point.abs_diff_eq(expected.into(), 1e-4), "{order}: {point}");
        assert!(model.findings().is_empty() && model.clips().is_empty());
    }
}

#[test]
fn a_whole_turn_about_a_pivot_plays_between_two_samples() {
    let operations =
        "float3 xformOp:translate:pivot = (2, 0, 0)\nfloat xformOp:rotateZ.timeSamples = { 0: 0, 1: 360.0 }";
    let model = moved(operations, ".translate:pivot .rotateZ !invert!.translate:pivot");
    for time in [0.1, 0.25, 0.6] {
        let (sine, cosine) = (time * std::f32::consts::TAU).sin_cos();
        assert!(posed(&model, 0, time)[0].abs_diff_eq(Vec3::new(2.0 - cosine, -sine, 10.0), 2e-3), "at {time}");
    }
}

#[test]
fn angles_that_wrap_between_two_frames_do_not_spin() {
    let model = moved("float xformOp:rotateZ.timeSamples = { 0: 170, 0.04: -170 }", ".rotateZ");
    assert!(posed(&model, 0, 0.02)[0].abs_diff_eq(Vec3::new(-1.0, 0.0, 10.0), 1e-3));
}

#[test]
fn a_spline_is_a_finding() {
    let spline = "double xformOp:translateX.spline = { hermite, 0: 0; post curve (1), 1: 2; pre (0), }";
    assert_says(&moved(spline, ".translateX"), "splines are not evaluated");
}

#[test]
fn a_point_instancer_places_and_moves_its_visible_instances() {
    let model = stage(
        r#"def PointInstancer "many" {
            rel prototypes = </many/one>
            int[] protoIndices = [0, 0, 0]
            int64[] invisibleIds = [1]
            point3f[] positions.timeSamples = { 0: [(5, 0, 0), (6, 0, 0), (7, 0, 0)], 2: [(5, 0, 0), (6, 0, 0), (7, 4, 0)] }
            def Mesh "one" { TRIANGLE }
        }"#,
    );
    assert_triangles_at(&model, 1.0, &[Vec3::X * 5.0, Vec3::new(7.0, 2.0, 0.0)]);
}

#[test]
fn only_what_would_be_rendered_is_shown() {
    let proxy = r#"def Mesh "proxy" { TRIANGLE uniform token purpose = "proxy" }"#;
    let model = stage(&format!(
        r#"def Mesh "plain" {{ TRIANGLE }}
        def Scope "final" {{ uniform token purpose = "render"; def Mesh "render" {{ TRIANGLE }} }}
        {proxy}
        def Mesh "guide" {{ TRIANGLE uniform token purpose = "guide" }}
        def Xform "hidden" {{ token visibility = "invisible"; def Mesh "child" {{ TRIANGLE }} }}
        def Xform "inactive" (active = false) {{ def Mesh "child" {{ TRIANGLE }} }}
        class "abstract" {{ def Mesh "child" {{ TRIANGLE }} }}
        over Mesh "undefined" {{ TRIANGLE }}"#
    ));
    assert_eq!(Vec::from_iter(model.meshes().iter().map(|mesh| mesh.name.as_str())), ["plain", "render"]);
    assert_eq!(stage(proxy).meshes().len(), 1);
}

#[test]
fn visibility_alone_makes_a_clip() {
    let model =
        stage(r#"def Mesh "mesh" { TRIANGLE token visibility.timeSamples = { 1: "invisible", 2: "inherited" } }"#);
    assert_eq!(posed(&model, 0, 1.9), [Vec3::ZERO; 3]);
    assert_triangles_at(&model, 2.0, &[Vec3::ZERO]);
}

#[test]
fn a_scope_or_a_prim_without_a_type_does_not_move() {
    for type_name in ["Scope", ""] {
        let model = stage(&format!(
            r#"def {type_name} "group" {{
                double3 xformOp:translate = (5, 0, 0)
                uniform token[] xformOpOrder = ["xformOp:translate"]
                def Mesh "mesh" {{ TRIANGLE }}
            }}"#
        ));
        assert_triangles_at(&model, 0.0, &[Vec3::ZERO]);
        assert_says(&model, "is ignored");
    }
}

#[test]
fn inactive_instances_are_hidden_and_velocities_are_a_finding() {
    let instancer = r#"def PointInstancer "many" (inactiveIds = [0, 1]) {
        rel prototypes = </many/one>
        int[] protoIndices = [0, 0, 0]
        point3f[] positions = [(5, 0, 0), (6, 0, 0), (7, 0, 0)]
        vector3f[] velocities = [(0, 1, 0), (0, 1, 0), (0, 1, 0)]
        def Mesh "one" { TRIANGLE }
    }"#;
    assert_triangles_at(&stage(instancer), 0.0, &[Vec3::X * 7.0]);
    let root =
        layer("subLayers = [@many.usda@]", "over \"many\" (delete inactiveIds = [0]\nappend inactiveIds = [2]) {}");
    let model = layers(&[("root.usda", root), ("many.usda", layer("", instancer))]);
    assert_triangles_at(&model, 0.0, &[Vec3::X * 5.0]);
    assert_says(&model, "velocities");
}

#[test]
fn a_value_is_held_through_a_blocked_sample() {
    let model = moved("double xformOp:translateX.timeSamples = { 0: 0, 1: 1, 2: None, 4: 7 }", ".translateX");
    for (time, x) in [(1.5, 1.0), (3.0, 1.0), (4.0, 7.0)] {
        assert_triangles_at(&model, time, &[Vec3::new(x, 0.0, 10.0)]);
    }
}
