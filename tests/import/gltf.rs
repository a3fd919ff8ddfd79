//! The glTF reader's geometry, hierarchy and animation.

use std::fs;

use rigview::glam::{Vec2, Vec3, Vec4};
use rigview::import;
use serde_json::{Value, json};

use crate::support::document::Document;
use crate::support::*;

#[test]
fn each_feature_poses_as_the_specification_says() {
    let files = fs::read_dir(fixture("poses")).unwrap().map(|entry| entry.unwrap().path());
    let models: Vec<_> = files.filter(|path| path.extension().unwrap() == "gltf").collect();
    assert_eq!(models.len(), 27);
    for path in models {
        let expected = expected_points(path.with_extension("xyz").to_str().unwrap());
        assert_same_points(&posed(&import::load(&path).unwrap(), 0, 0.8), &expected, path);
    }
}

#[test]
fn compressed_files_pose_like_their_original() {
    for name in ["quantised", "meshopt", "meshopt-khr", "meshopt-filters", "draco"] {
        let model = import::load(fixture(&format!("packed/{name}.glb"))).unwrap();
        assert_same_points(&posed(&model, 0, 0.8), &expected_points("poses/morph-then-skin.xyz"), name);
        assert_eq!(model.findings(), [], "{name}");
    }
}

#[test]
fn a_skin_without_bind_matrices_binds_at_the_origin() {
    let mut arm = arm::gltf();
    arm.json["skins"][0] = json!({ "joints": [0, 1] });
    assert_eq!(posed(&arm.load(), 0, 0.0), [Vec3::Y * 2.0, Vec3::new(0.5, 2.0, 0.0), Vec3::Y * 5.0]);
}

fn square(mode: u32, corners: [[f32; 3]; 4]) -> Document {
    let mut square = arm::gltf();
    *square.primitive() = json!({ "mode": mode });
    square.set_attribute("POSITION", &corners);
    square
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    for document in [square(5, [a, b, d, c]), square(6, [a, b, c, d])] {
        let model = document.load();
        assert_eq!(model.triangle_count(), 2);
        assert_eq!(model.meshes()[0].vertices.normals, [Vec3::Z; 4]);
    }
    assert_eq!(square(1, [a, b, c, d]).load().meshes(), [], "lines are left out");
}

#[test]
fn integers_are_scaled_only_where_normalised() {
    let mut arm = arm::gltf();
    arm.set_attribute("POSITION", &[[0i16, 1, 0], [-300, 1, 0], [0, 3, 0]]);
    arm.set_attribute("NORMAL", &[[0i8, 0, -128]; 3])["normalized"] = true.into();
    arm.set_attribute("TEXCOORD_0", &[[65535u16, 13107]; 3])["normalized"] = true.into();
    arm.set_attribute("COLOR_0", &[[255u8, 51, 0]; 3])["normalized"] = true.into();
    let model = arm.load();
    let vertices = &model.meshes()[0].vertices;
    assert_eq!(vertices.positions[1], Vec3::new(-300.0, 1.0, 0.0));
    assert_eq!((vertices.normals[0], vertices.uvs[0][0]), (Vec3::NEG_Z, Vec2::new(1.0, 0.2)));
    assert_eq!(vertices.colors[0], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn primitives_that_share_vertices_keep_only_their_own() {
    let mut square = square(4, [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]]);
    let halves = [[[0u8], [1], [2]], [[0], [2], [3]]].map(|corners| {
        let mut half = square.primitive().clone();
        half["indices"] = square.accessor(&corners).into();
        half
    });
    square.json["meshes"][0]["primitives"] = json!(halves);
    let model = square.load();
    assert_eq!(model.vertex_count(), 6);
    assert_eq!(model.meshes()[1].vertices.positions, [Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0), Vec3::Y]);
}

#[test]
fn instances_are_placed_and_invisible_nodes_are_not() {
    let mut arm = arm::gltf();
    let offsets = arm.accessor(&[[0f32, 0.0, 0.0], [0.0, 0.0, 5.0]]);
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": offsets } } });
    arm.json["nodes"][2] = json!({ "mesh": 0, "extensions": instancing });
    arm.json["nodes"][1]["mesh"] = 0.into();
    arm.json["nodes"][0]["extensions"] = json!({ "KHR_node_visibility": { "visible": false } });
    let expected = [arm::points(0.0), arm::points(0.0).map(|point| point + Vec3::Z * 5.0)];
    assert_eq!(posed(&arm.load(), 0, 0.0), expected.as_flattened());
}

#[test]
fn rare_but_valid_json_loads() {
    let mut arm = arm::gltf();
    let pointer = |to: &str| {
        let extensions = json!({ "KHR_animation_pointer": { "pointer": to } });
        json!({ "sampler": 0.0, "target": { "path": "pointer", "extensions": extensions } })
    };
    arm.json["animations"][0]["channels"] = json!([pointer("/nodes/1/rotation"), pointer("/materials/0/alphaCutoff")]);
    arm.json["meshes"][0]["extras"] = json!({ "note": [1, 2] });
    arm.push("scenes", json!({}));
    arm::assert_bends(&arm.load(), 0, "animation pointer");
}

#[test]
fn morphs_take_their_names_from_extras() {
    let mut arm = arm::gltf();
    arm.primitive()["targets"] = json!([{ "POSITION": arm.accessor(&[[0f32, 0.0, 2.0]; 3]) }]);
    arm.json["meshes"][0]["extras"] = json!({ "targetNames": ["reach"] });
    arm.json["nodes"][2]["weights"] = json!([0.5]);
    let model = arm.load();
    assert_eq!(model.morph_names(), ["reach"]);
    assert_eq!(posed(&model, 0, 0.0)[0], Vec3::new(0.0, 1.0, 1.0));

    arm.json["meshes"][0]["extras"] = json!({ "note": 1 });
    arm.primitive()["extras"] = json!({ "targetNames": ["as VRM 0 has it"] });
    assert_eq!(arm.load().morph_names(), ["as VRM 0 has it"]);
}

#[test]
fn a_broken_document_is_refused_with_its_cause() {
    let cases: [(&str, Value, &str); 10] = [
        ("/asset/version", json!("1.0"), "glTF 1"),
        ("/nodes/0/children", json!([7]), "node 7 does not exist"),
        ("/nodes/1", json!({ "children": [0] }), "cycle"),
        ("/nodes/2", json!({ "children": [1] }), "two parents"),
        ("/nodes/2/mesh", json!(3), "mesh 3 does not exist"),
        ("/skins/0/joints", json!([0, 1, 2]), "3 joints and 2 inverse bind matrices"),
        ("/accessors/0/count", json!(u64::MAX), "past the end of buffer view 0"),
        ("/accessors/0/type", json!("VEC2"), "each POSITION should have 3 numbers"),
        ("/accessors/0", json!({ "componentType": 5126, "type": "VEC3", "count": 1u64 << 32 }), "the limit is"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of buffer 0"),
    ];
    for (place, value, cause) in cases {
        let mut arm = arm::gltf();
        *arm.json.pointer_mut(place).unwrap() = value;
        assert_refused(arm.try_load(), cause);
    }
}

#[test]
fn only_a_required_extension_must_be_known() {
    let mut arm = arm::gltf();
    arm.json["extensionsUsed"] = json!(["VENDOR_fur"]);
    arm::assert_bends(&arm.load(), 0, "an optional extension");
    arm.json["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_materials_clearcoat", "VENDOR_fur"]);
    assert_refused(arm.try_load(), "the extension VENDOR_fur,");
}

#[test]
fn a_deep_hierarchy_needs_no_stack() {
    let mut arm = arm::gltf();
    let depth = 100_000;
    let chain = (3..3 + depth).map(|node| json!({ "children": [if node + 1 < 3 + depth { node + 1 } else { 0 }] }));
    arm.json["nodes"].as_array_mut().unwrap().extend(chain);
    arm.json["scenes"][0]["nodes"] = json!([3, 2]);
    arm::assert_bends(&arm.load(), 0, "a deep chain");
}

#[test]
fn version_1_is_named_though_its_objects_come_before_its_version() {
    for start in [r#""accessors": { "a": {} }"#, r#""scene": "default""#] {
        let text = format!(r#"{{ {start}, "asset": {{ "version": "1.0" }} }}"#);
        assert_refused(
            import::Importer::default().load_bytes("old.gltf", text.as_bytes()),
            "glTF 1, which only Assimp",
        );
    }
}
