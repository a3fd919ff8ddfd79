//! The axes, units, timing and text of the formats that Assimp reads.

use std::io::Write;

use rigview::glam::Vec3;
use rigview::import::{self, Importer};
use rigview::model::{AlphaMode, Code, Model};
use rigview::skinning::Poser;

use crate::support::*;

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    Importer::default().load_bytes(name, bytes.as_ref()).unwrap()
}

#[test]
fn smd_stands_up_and_plays_at_30_frames_a_second() {
    let scratch = Scratch::new();
    scratch.write("my skin.png", png(&[[1, 2, 3, 255]]));
    let plain = edited("formats/arm.smd", &[("skin.png", "my skin.png")]);
    let indented = format!("// Made by hand\n{}", plain.replace('\n', "\n\n  "));
    for text in [plain.replace('\n', "\r"), indented, plain] {
        let model = import::load(scratch.write("arm.smd", &text)).unwrap();
        arm::assert_bends(&model, 0, &text);
        assert_eq!((model.findings(), model.image_count()), (&[][..], 1));
    }
}

#[test]
fn an_smd_of_a_mesh_has_no_clip_and_takes_those_of_others() {
    let (scratch, text) = (Scratch::new(), edited("formats/arm.smd", &[]));
    let mesh = text.replace("time 30\n0 0 0 1 0 0 0\n1 0 0 1 0 -1.5707963 0\n", "");
    let paths = [scratch.write("arm.smd", mesh), scratch.write("bend.smd", text.split("triangles").next().unwrap())];
    let model = Importer::default().load_all(&paths, &[]).unwrap().remove(0).model;
    assert_eq!(model.clips().len(), 1);
    arm::assert_bends(&model, 0, "two files");
}

#[test]
fn csm_is_in_millimetres_with_z_up_and_starts_at_its_first_frame() {
    let text = "$FirstFrame 101\n$LastFrame 111\n$Rate 10\n$Order\nHEAD\n$Points\n101 0 0 1700\n111 500 200 1700\n";
    let model = load("walk.csm", text);
    assert_eq!(model.clips()[0].duration, 1.0);
    let mut poser = Poser::default();
    poser.play(&model, &rigview::animation::Player::once_at(0, 0.5), Default::default());
    let head = Vec3::from(poser.world()[model.skeleton().find("HEAD").unwrap().index()].translation);
    assert!(head.abs_diff_eq(Vec3::new(0.25, 1.7, -0.1), 1e-5), "{head}");
}

#[test]
fn opengex_follows_its_metrics() {
    let mesh = r#"GeometryNode $node {ObjectRef {ref {$shape}}}
        GeometryObject $shape {Mesh (primitive = "triangles") {
            VertexArray (attrib = "position") {float[3] {{0, 0, 0}, {100, 0, 0}, {0, 0, 200}}}
            IndexArray {unsigned_int32[3] {{0, 1, 2}}}
        }}"#;
    for (up, tip) in [("z", Vec3::Y), ("y", Vec3::Z)] {
        let metrics =
            format!("Metric (key = \"distance\") {{float {{0.01}}}}\nMetric (key = \"up\") {{string {{\"{up}\"}}}}\n");
        assert_same_points(&posed(&load("a.ogex", metrics + mesh), 0, 0.0), &[Vec3::ZERO, Vec3::X, tip * 2.0], up);
    }
}

#[test]
fn three_mf_has_z_up_and_its_own_unit() {
    let relationships = r#"<Relationships><Relationship Target="/3D/3dmodel.model" Id="a"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    let body = r#"<resources><object id="1" type="model"><mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>
        <build><item objectid="1"/></build></model>"#;
    for (unit, metres) in [("", 0.001), (r#"unit="inch""#, 0.0254)] {
        let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
        for (name, text) in [("_rels/.rels", relationships), ("3D/3dmodel.model", &format!("<model {unit}>{body}"))] {
            let (mut entry, config) = archive.new_file(name).start().unwrap();
            let mut writer = config.wrap(&mut entry);
            writer.write_all(text.as_bytes()).unwrap();
            let (_, descriptor) = writer.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        let model = load("a.3mf", archive.finish().unwrap());
        assert_same_points(&posed(&model, 0, 0.0), &[Vec3::ZERO, Vec3::X, Vec3::Y * 2.0].map(|p| p * metres), unit);
    }
}

/// A Half-Life model of one bone and no mesh, with one sequence of 16 frames at 30 a second.
#[test]
fn a_half_life_clip_ends_at_its_last_frame() {
    let (bone, sequence, group, keys, texture, pixels) = (244, 356, 532, 636, 660, 740);
    let mut file = vec![0; 1600];
    file[..4].copy_from_slice(b"IDST");
    let header = [(4, 10), (72, 1600), (140, 1), (144, bone), (164, 1), (168, sequence), (172, 1), (176, group)];
    let parts = [(bone + 32, u32::MAX), (sequence + 32, 30f32.to_bits()), (sequence + 56, 16)];
    let one_pixel = [(180, 1), (184, texture), (texture + 68, 1), (texture + 72, 1), (texture + 76, pixels)];
    for (offset, value) in
        header.into_iter().chain(parts).chain(one_pixel).chain([(sequence + 120, 1), (sequence + 124, keys)])
    {
        file[offset as usize..][..4].copy_from_slice(&value.to_le_bytes());
    }
    assert_eq!(load("man.mdl", file).clips()[0].duration, 0.5);
}

#[test]
fn directx_without_a_rate_counts_ticks_or_frames_and_says_so() {
    for last_key in ["4800;4;0.7", "25;4;0.7"] {
        let text = edited("formats/arm.x", &[("AnimTicksPerSecond { 10; }", ""), ("10;4;0.7", last_key)]);
        let model = load("arm.x", text);
        arm::assert_bends(&model, 0, last_key);
        assert_eq!(codes(&model), [Code::InvalidTiming]);
    }
}

#[test]
fn a_directx_texture_multiplies_emission() {
    let material = r#"3;0,2,1;; MeshMaterialList { 1; 1; 0;; Material {
        1.0;1.0;1.0;0.5;; 1.0; 0.0;0.0;0.0;; 0.25;0.25;0.25;; TextureFilename { "skin.png"; } } }"#;
    let scratch = Scratch::new();
    scratch.write("skin.png", png(&[[200, 0, 0, 255]]));
    let model = import::load(scratch.write("arm.x", edited("formats/arm.x", &[("3;0,2,1;;", material)]))).unwrap();
    let material = &model.materials()[0];
    assert!(material.emissive_map.is_some() && material.emissive_map == material.base_color_map);
    assert_eq!((material.emissive, material.base_color.w, material.alpha), (Vec3::splat(0.25), 0.5, AlphaMode::Blend));
}

#[test]
fn obj_keeps_indented_lines_and_vertices_with_an_alpha() {
    let quad = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n";
    let expected = posed(&load("a.obj", quad), 0, 0.0);
    let changes = [("f 2", "  f 2"), ("v 1", "\tv 1"), ("\n", "\r"), (" 0\n", " 0 1 1 1 0.5\n"), (" 4 3", " 4\\\n 3")];
    for (old, new) in changes {
        let model = load("a.obj", quad.replace(old, new));
        assert_eq!((model.triangle_count(), posed(&model, 0, 0.0)), (2, expected.clone()), "{new:?}");
    }
}
