//! The formats that Assimp reads.

use rigview::glam::{Vec2, Vec4};
use rigview::import::{self, Importer};
use rigview::model::Code;
use serde_json::json;

use crate::support::document::data_uri;
use crate::support::*;

fn assimp() -> Importer {
    Importer::default().assimp_only(true)
}

#[test]
fn the_arm_bends_alike_in_every_format() {
    for name in ["arm.dae", "arm.x", "arm.md5mesh", "arm.fbx"] {
        let model = assimp().load(fixture(&format!("formats/{name}"))).unwrap();
        assert_eq!((model.clips().len(), model.joints().len()), (1, 2), "{name}");
        arm::assert_bends(&model, 0, name);
    }
    arm::assert_bends(&assimp().load_bytes("arm.gltf", arm::gltf().text().as_bytes()).unwrap(), 0, "glTF");
}

#[test]
fn the_insect_moves_alike_as_glb_and_as_fbx() {
    crate::fbx::assert_insects_agree(&assimp());
}

#[test]
fn an_fbx_unit_is_applied_once() {
    let inches = edited("formats/arm.fbx", &[(r#""double", "Number", "",1"#, r#""double", "Number", "",2.54"#)]);
    for importer in [assimp(), Importer::default()] {
        let model = importer.load_bytes("arm.fbx", inches.as_bytes()).unwrap();
        assert_same_points(&posed(&model, 0, 1.0), &arm::points(1.0).map(|point| point * 2.54), "inches");
    }
}

#[test]
fn a_file_with_only_motion_is_a_skeleton() {
    for name in ["arm.bvh", "arm.md5anim"] {
        let model = import::load(fixture(&format!("formats/{name}"))).unwrap();
        assert_eq!((model.meshes(), model.clips()[0].duration), (&[][..], 1.0), "{name}");
        assert!(model.joints().contains(&model.skeleton().find("elbow").unwrap()));
    }
}

#[test]
fn a_static_model_keeps_its_material_and_lists_its_files() {
    let loaded = Importer::default().load_all(&[fixture("formats/arm.obj")], &[]).unwrap().remove(0);
    assert_eq!(loaded.files, [fixture("formats/arm.obj"), fixture("formats/arm.mtl")]);
    let mesh = &loaded.model.meshes()[0];
    let material = &loaded.model.materials()[mesh.material];
    assert_eq!((material.base_color, material.roughness), (Vec4::new(1.0, 0.5, 0.25, 1.0), 0.5));
    assert!(material.double_sided);
    assert_eq!(mesh.vertices.uvs[0], [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
    assert_eq!(posed(&loaded.model, 0, 0.0), arm::points(0.0));
}

#[test]
fn separate_roughness_and_metal_maps_are_packed() {
    let scratch = Scratch::new();
    scratch.write("arm.mtl", "newmtl skin\nPm 0.2\nmap_Pr rough.png\nmap_Pm metal.png\n");
    scratch.write("rough.png", png(&[[40, 40, 40, 255]]));
    let path = scratch.write("arm.obj", read("formats/arm.obj"));
    assert_eq!(import::load(&path).unwrap().images()[0].rgba, [255, 40, 51, 255], "a missing map leaves its factor");
    scratch.write("metal.png", png(&[[200, 200, 200, 255]]));
    assert_eq!(import::load(&path).unwrap().images()[0].rgba, [255, 40, 200, 255]);
}

#[test]
fn embedded_textures_and_morphs_match_the_exact_reader() {
    let mut arm = arm::gltf();
    arm.set_texture(&data_uri(&png(&[[1, 2, 3, 255]])).replace("application/octet-stream", "image/png"));
    arm.json["materials"][0]["alphaMode"] = "BLEND".into();
    arm.primitive()["targets"] = json!([{ "POSITION": arm.accessor(&[[0f32, 0.0, 2.0]; 3]) }]);
    arm.json["animations"][0]["channels"][0]["target"] = json!({ "node": 2, "path": "weights" });
    arm.set_keys(&[0.0, 1.0], &[[0.0], [1.0]]);
    let (exact, model) = (arm.load(), assimp().load_bytes("arm.gltf", arm.text().as_bytes()).unwrap());
    assert_eq!(posed(&model, 0, 0.25), posed(&exact, 0, 0.25));
    assert_eq!((&model.materials()[0], model.images()), (&exact.materials()[0], exact.images()));
}

#[test]
fn a_bone_or_track_without_a_node_is_a_warning() {
    let text = edited("formats/arm.x", &[("Frame elbow", "Frame wrist")]);
    let model = assimp().load_bytes("arm.x", text.as_bytes()).unwrap();
    assert_eq!(codes(&model), [Code::MissingJoint, Code::TrackWithoutTarget, Code::UnweightedVertex]);
    assert_eq!(model.findings()[0].place.joint.as_deref(), Some("elbow"));
}

#[test]
fn collada_with_a_morph_loads_without_it_and_says_so() {
    let morph = r##"<library_controllers><controller id="morph"><morph source="#shape"><targets>
        <input semantic="MORPH_TARGET" source="#joints"/><input semantic="MORPH_WEIGHT" source="#weights"/>
        </targets></morph></controller>"##;
    let text = edited(
        "formats/arm.dae",
        &[(r##"<skin source="#shape""##, r##"<skin source="#morph""##), ("<library_controllers>", morph)],
    );
    let model = assimp().load_bytes("arm.dae", text.as_bytes()).unwrap();
    arm::assert_bends(&model, 0, "with a morph");
    assert_eq!(codes(&model), [Code::UnsupportedFeature]);
}

#[test]
fn a_collada_skins_own_bind_shape_matrix_counts() {
    let own = r#"<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 4 0 0 0 1</bind_shape_matrix><source id="joints">"#;
    let text = edited("formats/arm.dae", &[(r#"<source id="joints">"#, own)]);
    let model = assimp().load_bytes("arm.dae", text.as_bytes()).unwrap();
    assert_same_points(&posed(&model, 0, 1.0), &arm::points(1.0).map(|point| point.with_z(2.0)), "moved");
}
