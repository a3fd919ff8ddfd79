//! Preview surfaces, their textures, and how meshes are bound to them.

use rigview::glam::{Vec2, Vec4};
use rigview::import;
use rigview::model::{AlphaMode, Code, Material, Texture, TextureWrap};

use super::*;

const TEXELS: [[u8; 4]; 2] = [[10, 20, 30, 255], [40, 50, 60, 100]];

/// A triangle whose surface has `inputs`, beside a texture shader called `map`. Paths start at the material.
fn painted_layer(inputs: &str, map_inputs: &str, shaders: &str) -> String {
    let body = format!(
        r#"def Mesh "mesh" {{ TRIANGLE
            texCoord2f[] primvars:st = [(0, 0)]
            texCoord2f[] primvars:other = [(0.5, 0.25)]
            rel material:binding = </paint>
        }}
        def Material "paint" {{
            token outputs:surface.connect = <surface.outputs:surface>
            asset inputs:picture = @maps/map.png@
            def Shader "surface" {{ uniform token info:id = "UsdPreviewSurface"
                {inputs}
            }}
            def Shader "map" {{ uniform token info:id = "UsdUVTexture"
                asset inputs:file.connect = </paint.inputs:picture>
                {map_inputs}
            }}
            {shaders}
        }}"#
    );
    layer("", &body.replace("= <surface", "= </paint/surface").replace("<map.", "</paint/map."))
}

fn painted(inputs: &str, map_inputs: &str, shaders: &str) -> Model {
    let text = painted_layer(inputs, map_inputs, shaders);
    try_package(&[("root.usda", text.as_bytes()), ("maps/map.png", &png(&TEXELS))]).unwrap()
}

fn texels(model: &Model, map: fn(&Material) -> Option<Texture>) -> &[[u8; 4]] {
    model.images()[map(&model.materials()[0]).unwrap().image].rgba.as_chunks().0
}

const COLOR: &str = "color3f inputs:diffuseColor.connect = <map.outputs:rgb>";

#[test]
fn constants_become_factors() {
    let inputs =
        "color3f inputs:diffuseColor = (1, 0.5, 0); color3f inputs:emissiveColor = (0, 2, 0); float inputs:metallic = 1
        float inputs:roughness = 0.25; float inputs:opacity = 0.5; float inputs:clearcoat = 0.75; float inputs:ior = 2";
    let model = painted(inputs, "", "");
    let (material, extensions) = (&model.materials()[0], &model.material_extensions()[0]);
    assert_eq!((material.base_color, material.alpha), (Vec4::new(1.0, 0.5, 0.0, 0.5), AlphaMode::Blend));
    assert_eq!((material.emissive, material.metallic, material.roughness), (Vec3::Y * 2.0, 1.0, 0.25));
    assert_eq!((extensions.clearcoat, extensions.ior, codes(&model)), (0.75, 2.0, vec![]));

    let model = painted("int inputs:useSpecularWorkflow = 1; color3f inputs:specularColor = (1, 0, 0)", "", "");
    assert_eq!((model.material_extensions()[0].specular_color, model.materials()[0].base_color.x), (Vec3::X, 0.18));
}

#[test]
fn a_texture_has_its_coordinates_through_a_node_graph() {
    let graph = r#"def NodeGraph "graph" {
        float2 outputs:uv.connect = </paint/graph/place.outputs:result>
        def Shader "place" { uniform token info:id = "UsdTransform2d"
            float2 inputs:in.connect = </paint/graph/reader.outputs:result>
            float2 inputs:scale = (2, 4); float inputs:rotation = 90; float2 inputs:translation = (3, 0)
        }
        def Shader "reader" { uniform token info:id = "UsdPrimvarReader_float2"; string inputs:varname = "other" }
    }"#;
    let map_inputs = "float2 inputs:st.connect = </paint/graph.outputs:uv>; token inputs:wrapT = \"mirror\"; float4 inputs:scale = (1, 0.5, 1, 1)";
    let model = painted(COLOR, map_inputs, graph);
    let (material, map) = (&model.materials()[0], model.materials()[0].base_color_map.unwrap());
    let uv = map.transform.transform_point2(model.meshes()[0].vertices.uvs[map.uv_set][0]);
    assert!(uv.abs_diff_eq(Vec2::new(2.0, 0.0), 1e-5), "{uv}");
    assert_eq!((map.wrap, material.base_color.y), ([TextureWrap::Repeat, TextureWrap::Mirror], 0.5));
    assert_eq!(texels(&model, |material| material.base_color_map), TEXELS);
}

#[test]
fn channels_go_where_a_material_keeps_them() {
    let inputs = "float inputs:roughness.connect = <map.outputs:r>; float inputs:metallic.connect = <map.outputs:a>
        float inputs:occlusion.connect = <map.outputs:b>";
    let model = painted(inputs, "float4 inputs:scale = (-1, 1, 1, 1); float4 inputs:bias = (1, 0, 0, 0)", "");
    assert_eq!(texels(&model, |material| material.metallic_roughness_map)[1][1..3], [215, 100]);
    assert_eq!(texels(&model, |material| material.occlusion_map)[1][0], 60);
}

#[test]
fn a_normal_map_may_point_its_green_down() {
    for (sign, green) in [(1, 20), (-1, 235)] {
        let range =
            format!("float4 inputs:scale = (2, {}, 2, 1); float4 inputs:bias = (-1, {}, -1, 0)", 2 * sign, -sign);
        let model = painted("normal3f inputs:normal.connect = <map.outputs:rgb>", &range, "");
        assert_eq!(texels(&model, |material| material.normal_map)[0], [10, green, 30, 255]);
    }
}

#[test]
fn opacity_blends_or_is_cut_at_its_threshold() {
    let cases = [
        ("a", 0.0, AlphaMode::Blend, [255, 100]),
        ("a", 0.25, AlphaMode::Mask(0.25), [255, 100]),
        ("r", 0.1, AlphaMode::Mask(0.5), [0, 255]),
    ];
    for (channel, threshold, mode, alphas) in cases {
        let inputs = format!(
            "{COLOR}; float inputs:opacity.connect = <map.outputs:{channel}>; float inputs:opacityThreshold = {threshold}"
        );
        let model = painted(&inputs, "", "");
        assert_eq!(
            texels(&model, |material| material.base_color_map),
            [[10, 20, 30, alphas[0]], [40, 50, 60, alphas[1]]]
        );
        assert_eq!(model.materials()[0].alpha, mode);
    }
}

#[test]
fn udim_tiles_beside_a_referenced_layer_become_one_image() {
    let scratch = Scratch::new();
    scratch.write("part/part.usda", painted_layer(COLOR, "", "").replace("map.png", "map.<UDIM>.png"));
    scratch.write("part/maps/map.1001.png", png(&TEXELS[..1]));
    scratch.write("part/maps/map.1012.png", png(&TEXELS[1..]));
    let model = import::load(scratch.write("root.usda", layer("subLayers = [@part/part.usda@]", ""))).unwrap();
    assert_eq!(texels(&model, |material| material.base_color_map), [[0; 4], TEXELS[1], TEXELS[0], [0; 4]]);
    let transform = model.materials()[0].base_color_map.unwrap().transform;
    assert_eq!(transform.transform_point2(Vec2::new(1.5, 1.0 - 1.5)), Vec2::new(0.75, 0.25));
}

#[test]
fn other_shaders_are_findings() {
    let noise = "def Shader \"noise\" { uniform token info:id = \"ND_noise2d_color3\" }";
    assert_says(
        &painted("color3f inputs:diffuseColor.connect = </paint/noise.outputs:out>", "", noise),
        "not evaluated",
    );
    assert_says(&painted("float inputs:displacement.connect = <map.outputs:r>", "", ""), "displacement");
    assert_says(&painted("float inputs:ior.connect = </paint/surface.inputs:ior>", "", ""), "leads nowhere");
    let model = painted(
        "uniform token info:id = \"ND_standard_surface_surfaceshader\"; color3f inputs:base_color = (0, 1, 0)",
        "",
        "",
    );
    assert_says(&model, "no UsdPreviewSurface");
    assert_eq!(model.materials()[0].base_color, Vec4::new(0.0, 1.0, 0.0, 1.0));
}

#[test]
fn the_strongest_binding_wins() {
    let cases = [
        ("", "", ["parent", "subset"]),
        ("", "rel material:binding = </own>", ["own", "subset"]),
        (
            "rel material:binding = </parent> (bindMaterialAs = \"strongerThanDescendants\")",
            "rel material:binding = </own>",
            ["parent"; 2],
        ),
        ("rel material:binding:preview = </own>", "", ["own"; 2]),
        (
            "rel collection:some:includes = </group/mesh>\nrel material:binding:collection:some = [</group.collection:some>, </own>]",
            "",
            ["own", "subset"],
        ),
    ];
    for (on_parent, on_mesh, expected) in cases {
        let model = stage(&format!(
            r#"def Material "parent" {{}} def Material "own" {{}} def Material "subset" {{}}
            def Scope "group" {{
                rel material:binding = </parent>
                {on_parent}
                def Mesh "mesh" {{ TRIANGLE
                    int[] faceVertexCounts = [3, 3]; int[] faceVertexIndices = [0, 1, 2, 2, 1, 0]
                    {on_mesh}
                    def GeomSubset "back" {{ int[] indices = [1]; rel material:binding = </subset> }}
                }}
            }}"#
        ));
        let names = model.meshes().iter().map(|mesh| model.materials()[mesh.material].name.as_str());
        assert_eq!(Vec::from_iter(names), expected, "{on_parent} {on_mesh}");
    }
}

fn tiled(tiles: [(&str, &[u8]); 2]) -> Model {
    let text = painted_layer(COLOR, "", "").replace("maps/map.png", "<UDIM>.png");
    try_package(&[("root.usda", text.as_bytes()), tiles[0], tiles[1]]).unwrap()
}

#[test]
fn udim_tiles_have_the_size_of_the_largest() {
    let model = tiled([("1001.png", &png(&TEXELS[..1])), ("1002.png", &png(&TEXELS))]);
    assert_eq!(texels(&model, |material| material.base_color_map), [TEXELS[0], TEXELS[0], TEXELS[0], TEXELS[1]]);
}

#[test]
fn udim_tiles_shrink_to_fit_the_budget() {
    // Ten columns and rows of these would take the whole budget.
    let mut tall = std::io::Cursor::new(Vec::new());
    image::RgbaImage::new(1, 819).write_to(&mut tall, image::ImageFormat::Png).unwrap();
    let model = tiled([("1001.png", &png(&[TEXELS[0]; 819])), ("1100.png", tall.get_ref())]);
    assert_eq!((codes(&model), model.images()[0].width), (vec![Code::ShrunkTextures], 4090));
}

#[test]
fn a_missing_texture_gives_its_fallback_and_does_not_glow() {
    let inputs = format!(
        "{COLOR}; color3f inputs:emissiveColor.connect = <map.outputs:rgb>
        float inputs:roughness.connect = <map.outputs:g>; float inputs:opacity.connect = <map.outputs:a>"
    );
    let model = try_load(&painted_layer(&inputs, "float4 inputs:fallback = (1, 0.25, 0, 0.5)", "")).unwrap();
    let material = &model.materials()[0];
    assert_eq!((material.base_color, material.roughness), (Vec4::new(1.0, 0.25, 0.0, 0.5), 0.25));
    assert_eq!(codes(&model), [Code::MissingTexture]);
    assert_eq!(try_load(&painted_layer(&inputs, "", "")).unwrap().materials()[0].emissive, Vec3::ZERO);
    assert_eq!(painted(&inputs, "", "").materials()[0].emissive, Vec3::ONE);
}

#[test]
fn a_missing_primvar_gives_its_fallback() {
    let reader = r#"def Shader "reader" { uniform token info:id = "UsdPrimvarReader_float3"
        string inputs:varname = "tint"; float3 inputs:fallback = (1, 0, 0)
    }"#;
    let model = painted("color3f inputs:diffuseColor.connect = </paint/reader.outputs:result>", "", reader);
    assert_eq!(model.meshes()[0].vertices.colors, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
}

#[test]
fn a_collection_by_expression_is_a_finding() {
    let model = stage(
        r#"def Material "paint" {}
        def Mesh "mesh" { TRIANGLE
            uniform pathExpression collection:some:membershipExpression = "/mesh"
            rel material:binding:collection:some = [</mesh.collection:some>, </paint>]
        }"#,
    );
    assert_says(&model, "membershipExpression");
}
