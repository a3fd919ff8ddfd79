//! What a reader passes over must raise a finding or an error that names it.

use rigview::import::Importer;
use rigview::model::{Code, Model};
use serde_json::json;

use crate::support::document::Document;
use crate::support::*;

#[track_caller]
fn assert_finds(model: &Model, code: Code, words: &str) {
    let is_found = model.findings().iter().any(|finding| finding.code == code && finding.message.contains(words));
    assert!(is_found, "no {code:?} says {words:?}: {:?}", model.findings());
}

#[test]
fn gltf_names_what_it_leaves_out() {
    type Change = fn(&mut Document);
    let cases: [(Change, Code, &str); 9] = [
        (
            |arm| arm.json["animations"][0]["channels"][0]["target"]["path"] = "Rotation".into(),
            Code::SkippedData,
            "path",
        ),
        (
            |arm| drop(arm.primitive()["attributes"].as_object_mut().unwrap().remove("WEIGHTS_0")),
            Code::SkippedData,
            "pairs",
        ),
        (|arm| arm.primitive()["attributes"] = json!({ "POSITION": 0 }), Code::SkippedData, "no JOINTS_0"),
        (|arm| arm.json["nodes"][2] = json!({ "mesh": 0 }), Code::SkippedData, "no skin"),
        (|arm| arm.primitive()["mode"] = 1.into(), Code::UnsupportedFeature, "points and lines"),
        (|arm| arm.json["materials"] = json!([{ "alphaMode": "blend" }]), Code::SkippedData, "alphaMode"),
        (|arm| arm.json["textures"] = json!([{}]), Code::UnreadableTexture, "no image"),
        (|arm| arm.json["extensionsUsed"] = json!(["KHR_xmp", "ACME_fur"]), Code::UnsupportedFeature, "add: ACME_fur"),
        (
            |arm| {
                let pointer = json!({ "KHR_animation_pointer": { "pointer": "/materials/0/emissiveFactor" } });
                arm.json["animations"][0]["channels"][0]["target"] =
                    json!({ "path": "pointer", "extensions": pointer });
            },
            Code::UnsupportedFeature,
            "not played",
        ),
    ];
    assert_eq!(arm::gltf().load().findings(), []);
    for (change, code, words) in cases {
        let mut arm = arm::gltf();
        change(&mut arm);
        assert_finds(&arm.load(), code, words);
    }
}

#[test]
fn gltf_keys_before_time_zero_are_moved_and_not_cut() {
    let mut arm = arm::gltf();
    arm.json["animations"][0]["samplers"][0]["input"] = arm.accessor(&[[-0.75f32], [0.25]]).into();
    let model = arm.load();
    arm::assert_bends(&model, 0, "early keys");
    assert_finds(&model, Code::InvalidTiming, "0.75 s later");
}

#[test]
fn fbx_names_what_it_leaves_out() {
    let cases = [
        (r#"Deformer: 70, "Deformer::", "Skin" {}"#, r#"C: "OO",70,10"#, "first skin"),
        (r#"Deformer: 70, "Deformer::", "VertexCacheDeformer" {}"#, r#"C: "OO",70,10"#, "geometry caches"),
        ("Texture: 70, \"Texture::\", \"\" {\nFileName: \"a.png\"\n}", r#"C: "OP",70,40, "Bump""#, "bump"),
        (
            "Constraint: 70, \"Constraint::\", \"Aim\" {\nType: \"Aim\"\n}",
            r#"C: "OP",20,70, "Constrained Object""#,
            "constraints",
        ),
        ("", r#"C: "OP",52,40, "DiffuseColor""#, "animation of its materials"),
    ];
    for (object, connection, words) in cases {
        let more = format!("{object}\n}}\nConnections:  {{\n{connection}");
        let text = edited("formats/arm.fbx", &[("}\nConnections:  {", &more)]);
        assert_finds(
            &Importer::default().load_bytes("arm.fbx", text.as_bytes()).unwrap(),
            Code::UnsupportedFeature,
            words,
        );
    }
}

#[cfg(feature = "assimp")]
mod through_assimp {
    use rigview::import;

    use super::*;

    const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n";

    fn load(name: &str, bytes: impl AsRef<[u8]>) -> Model {
        Importer::default().load_bytes(name, bytes.as_ref()).unwrap()
    }

    fn words(values: &[u32]) -> Vec<u8> {
        values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    #[test]
    fn a_damaged_md5anim_is_named_alone_and_beside_its_mesh() {
        let whole = edited("formats/arm.md5anim", &[]);
        let cases = [
            (whole.split("frame 1").next().unwrap(), "it has 1 of its 2 frames"),
            (&whole.replace("0 0.7071068 0", "0"), "frame 1 has 4 of its 6 numbers"),
            (&whole[..whole.len() - 5], "truncated"),
            (LFS_POINTER, "Git LFS pointer"),
            ("", "the file is empty"),
        ];
        let scratch = Scratch::new();
        let mesh = scratch.write("arm.md5mesh", read("formats/arm.md5mesh"));
        assert!(!codes(&import::load(&mesh).unwrap()).contains(&Code::MissingFile), "a mesh needs no clip");
        for (text, cause) in cases {
            assert_refused(import::load(scratch.write("arm.md5anim", text)), cause);
            let model = import::load(&mesh).unwrap();
            assert_finds(&model, Code::MissingFile, cause);
            assert_eq!(model.clips(), []);
        }
    }

    #[test]
    fn a_damaged_md5mesh_or_smd_is_refused() {
        let scratch = Scratch::new();
        scratch.write("arm.md5anim", read("formats/arm.md5anim"));
        assert_refused(import::load(scratch.write("arm.md5mesh", "")), "the file is empty");
        let mesh = edited("formats/arm.md5mesh", &[]);
        assert_refused(
            import::load(scratch.write("arm.md5mesh", mesh.split("mesh {").next().unwrap())),
            "0 of its 1 meshes",
        );
        assert_refused(import::load(scratch.write("arm.smd", &read("formats/arm.smd")[..170])), "truncated");
    }

    #[test]
    fn obj_names_its_missing_materials_its_lines_and_its_unused_maps() {
        let scratch = Scratch::new();
        let path = scratch.write("a.obj", format!("mtllib a.mtl\nusemtl skin\n{TRIANGLE}"));
        assert_eq!(codes(&import::load(&path).unwrap()), [Code::MissingFile]);
        assert_finds(&import::load(&path).unwrap(), Code::MissingFile, "a.mtl");
        scratch.write("a.mtl", "newmtl fur\nmap_bump fur.png\n");
        assert_finds(&import::load(&path).unwrap(), Code::SkippedData, "material skin");
        assert_finds(&import::load(&path).unwrap(), Code::UnsupportedFeature, "bump maps");
        assert_finds(&load("a.obj", format!("{TRIANGLE}l 1 2\n")), Code::UnsupportedFeature, "points and lines");
    }

    #[test]
    fn md2_counts_the_frames_that_are_not_read() {
        let header = words(&[8, 1, 1, 52, 0, 3, 0, 1, 0, 2, 68, 68, 68, 80, 184, 184]);
        let triangle = [0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0];
        let frame = [words(&[1f32.to_bits(); 6]), vec![0; 16], words(&[0, 1, 256])].concat();
        let file = [b"IDP2".as_slice(), &header, &triangle, &frame, &frame, &[0; 64]].concat();
        assert_finds(&load("a.md2", file), Code::UnsupportedFeature, "first of its 2 frames");
    }

    #[test]
    fn iqm_counts_the_joints_and_clips_that_are_not_read() {
        // The offsets of its text, mesh, vertex array and triangle, and the counts of its joints and clips.
        let header =
            words(&[2, 220, 0, 4, 124, 1, 128, 1, 3, 152, 1, 172, 0, 5, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
        let body = words(&[0, 0, 0, 0, 3, 0, 1, 0, 0, 7, 3, 184, 0, 1, 2]);
        let positions = words(&[0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits));
        let model = load("a.iqm", [b"INTERQUAKEMODEL\0".as_slice(), &header, &body, &positions].concat());
        assert_finds(&model, Code::UnsupportedFeature, "joints are not read (it has 5)");
        assert_finds(&model, Code::UnsupportedFeature, "clips are not read (it has 2)");
    }
}
