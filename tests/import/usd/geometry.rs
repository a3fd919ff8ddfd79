//! Polygons, primvars, moving points and primitive shapes.

use rigview::glam::{Vec2, Vec4};
use rigview::model::{AlphaMode, Mesh};

use super::*;

/// A square, and beside it a concave pentagon whose area is 0.75.
fn polygons(attributes: &str) -> Model {
    stage(&format!(
        r#"def Mesh "mesh" {{
            uniform token subdivisionScheme = "none"
            int[] faceVertexCounts = [4, 5]
            int[] faceVertexIndices = [0, 1, 2, 3, 1, 4, 5, 6, 2]
            point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0), (2, 1, 0), (1.5, 0.5, 0)]
            {attributes}
        }}"#
    ))
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices.positions[corner as usize]))
}

#[test]
fn polygons_keep_their_outline_their_side_and_their_holes() {
    for (attributes, area) in
        [("", 1.75), ("uniform token orientation = \"leftHanded\"", -1.75), ("int[] holeIndices = [0]", 0.75)]
    {
        let model = polygons(attributes);
        let areas: Vec<f32> = triangles(&model.meshes()[0]).map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
        assert_eq!(areas.iter().sum::<f32>(), area);
        assert!(areas.iter().all(|own| own * area > 0.0) && model.findings().is_empty());
    }
}

#[test]
fn a_primvar_of_each_interpolation_reaches_its_corners() {
    // The reds of the vertices at (1, 0, 0), which both faces have.
    let cases: [(&str, &str, &[f32]); 5] = [
        ("constant", "1", &[1.0]),
        ("uniform", "1, 0", &[1.0, 0.0]),
        ("vertex", "1, 0, 1, 1, 1, 1, 1", &[0.0]),
        ("varying", "0, 1, 0, 0, 0, 0, 0", &[1.0]),
        ("faceVarying", "1, 0, 1, 1, 1, 0, 0, 0, 0", &[0.0, 1.0]),
    ];
    for (interpolation, indices, expected) in cases {
        let model = polygons(&format!(
            "color3f[] primvars:displayColor = [(0, 0, 0), (1, 0, 0)] (interpolation = \"{interpolation}\")
            int[] primvars:displayColor:indices = [{indices}]"
        ));
        let vertices = &model.meshes()[0].vertices;
        let shared = vertices.positions.iter().zip(&vertices.colors).filter(|(point, _)| **point == Vec3::X);
        assert_eq!(Vec::from_iter(shared.map(|(_, color)| color.x)), expected, "{interpolation}");
        assert_eq!(model.materials()[0].base_color, Vec4::ONE);
    }
}

#[test]
fn normals_coordinates_and_inherited_opacity_are_read() {
    let model = stage(
        r#"def Scope "group" {
            float[] primvars:displayOpacity = [0.5]
            def Mesh "mesh" { TRIANGLE
                uniform bool doubleSided = true
                normal3f[] normals = [(0, 1, 0), (0, 1, 0), (0, 1, 0)]
                normal3f[] primvars:normals = [(1, 0, 0)] (interpolation = "uniform")
                texCoord2f[] primvars:任意 = [(0, 0.25), (1, 0), (1, 1)] (interpolation = "vertex")
            }
        }"#,
    );
    let (vertices, material) = (&model.meshes()[0].vertices, &model.materials()[0]);
    assert_eq!((vertices.normals[0], vertices.uvs[0][0], vertices.colors[0].w), (Vec3::X, Vec2::new(0.0, 0.75), 0.5));
    assert_eq!((material.alpha, material.double_sided), (AlphaMode::Blend, true));
    assert!(!polygons("").materials()[0].double_sided);
}

#[test]
fn moving_points_play() {
    let model = stage(
        r#"def Mesh "mesh" { TRIANGLE
            point3f[] points.timeSamples = {
                0: [(1, 0, 0), (0, 1, 0), (0, 0, 1)], 1: [(3, 0, 0), (2, 1, 0), (2, 0, 1)], 2: [(1, 2, 0), (0, 3, 0), (0, 2, 1)],
            }
        }"#,
    );
    for (time, offset) in [(0.5, Vec3::X), (1.5, Vec3::X + Vec3::Y), (2.0, Vec3::Y * 2.0)] {
        assert_triangles_at(&model, time, &[offset]);
    }
}

#[test]
fn primitive_shapes_have_their_size_and_volume() {
    use std::f32::consts::PI;
    let cases = [
        ("Cube", "double size = 3", [1.5; 3], 27.0),
        ("Sphere", "double radius = 2", [2.0; 3], 32.0 * PI / 3.0),
        ("Cylinder", "double height = 4; uniform token axis = \"X\"", [2.0, 1.0, 1.0], 4.0 * PI),
        ("Cone", "double height = 3; uniform token axis = \"Y\"", [1.0, 1.5, 1.0], PI),
        ("Capsule", "", [0.5, 0.5, 1.0], PI / 4.0 + PI / 6.0),
        ("Plane", "double width = 4; uniform token axis = \"Y\"", [2.0, 0.0, 1.0], 0.0),
    ];
    for (kind, attributes, corner, volume) in cases {
        let model = stage(&format!("def {kind} \"shape\" {{ {attributes} }}"));
        let farthest = posed(&model, 0, 0.0).into_iter().reduce(Vec3::max).unwrap();
        let enclosed: f32 = triangles(&model.meshes()[0]).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!(farthest.abs_diff_eq(corner.into(), 1e-4), "{kind} reaches {farthest}");
        assert!((enclosed - volume).abs() <= 0.03 * volume, "{kind} holds {enclosed}");
    }
}

#[test]
fn what_is_not_evaluated_or_is_faulty_is_a_finding() {
    let cases = [
        ("uniform token subdivisionScheme = \"catmullClark\"", "subdivision surfaces"),
        ("def BasisCurves \"hair\" {}", "curves are not drawn"),
        ("def NurbsPatch \"patch\" {}", "NURBS"),
        ("int[] faceVertexCounts = [4, 2000000000]", "fewer corners"),
        ("int[] faceVertexIndices = [0, 1, 2, 3, 1, 4, 5, 6, -7]", "a point that does not exist"),
        ("int[] faceVertexCounts.timeSamples = { 0: [4], 1: [4, 5] }", "faces change"),
        ("color3f[] primvars:displayColor.timeSamples = { 0: [(0, 0, 0)], 1: [(1, 1, 1)] }", "keeps the value"),
    ];
    for (attributes, words) in cases {
        assert_says(&polygons(attributes), words);
    }
}
