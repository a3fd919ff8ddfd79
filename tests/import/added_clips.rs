//! Clips from other files.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use rigview::glam::{Mat4, Quat, Vec3};
use rigview::import::{self, ImportError, Importer};
use rigview::model::{Code, Model};
use serde_json::json;

use crate::fbx::{STRETCHED, stretching_arm};
use crate::support::document::Document;
use crate::support::*;

fn with_clips_of(model: &Model, name: &str, contents: impl AsRef<[u8]>) -> Result<Model, ImportError> {
    Importer::default().add_clips(model, Scratch::new().write(name, contents))
}

/// The arm without its mesh, and with other names.
fn motion(shoulder: &str, elbow: &str) -> Document {
    let mut motion = arm::gltf();
    motion.json["nodes"][0]["name"] = shoulder.into();
    motion.json["nodes"][1]["name"] = elbow.into();
    motion.json["nodes"][2] = json!({});
    motion
}

#[test]
fn clips_cross_formats_and_units() {
    let names: &[&str] =
        if cfg!(feature = "assimp") { &["arm.fbx", "arm.dae", "arm.x", "arm.bvh"] } else { &["arm.fbx"] };
    for model in [arm::gltf().load(), import::load(fixture("formats/arm.fbx")).unwrap()] {
        for name in names {
            let both = Importer::default().add_clips(&model, fixture(&format!("formats/{name}"))).unwrap();
            assert_eq!((both.clips()[1].name.as_str(), both.findings()), ("arm", &[][..]), "{name}");
            arm::assert_bends(&both, 0, "its own clip");
            arm::assert_bends(&both, 1, name);
        }
    }
}

#[test]
fn the_insect_takes_its_clips_from_its_other_format() {
    for (own, other) in [("insect.glb", "insect.fbx"), ("insect.fbx", "insect.glb")] {
        let model = Importer::default().add_clips(&import::load(asset(own)).unwrap(), asset(other)).unwrap();
        let [mine, added] = ["Fly", "insect/Fly"].map(|name| model.find_clip(name).unwrap());
        assert_same_points(&posed(&model, added, 0.61), &posed(&model, mine, 0.61), own);
    }
}

#[test]
fn root_motion_crosses_from_z_up_centimetres() {
    let mut source = motion("shoulder", "elbow");
    let (lie_down, stand_up) = (Quat::from_rotation_x(-FRAC_PI_2), Quat::from_rotation_x(FRAC_PI_2));
    source.json["nodes"][2] =
        json!({ "name": "Armature", "rotation": lie_down, "scale": [0.01, 0.01, 0.01], "children": [0] });
    source.json["nodes"][0]["translation"] = json!([0, 0, 100]);
    source.json["nodes"][0]["rotation"] = json!(stand_up);
    source.json["nodes"][1]["translation"] = json!([0, 100, 0]);
    source.json["scenes"][0]["nodes"] = json!([2]);
    source.json["animations"][0]["channels"][0]["target"] = json!({ "node": 0, "path": "translation" });
    source.set_keys(&[0.0, 1.0], &[[0.0, 0.0, 100.0], [0.0, -200.0, 150.0]]);
    let model = with_clips_of(&arm::gltf().load(), "leap.gltf", source.text()).unwrap();
    assert_same_points(&posed(&model, 1, 1.0), &arm::points(0.0).map(|point| point + Vec3::new(0.0, 0.5, 2.0)), "leap");
}

#[test]
fn a_model_keeps_its_own_size_and_heading() {
    let mut giant = arm::gltf();
    let placed = Mat4::from_scale_rotation_translation(Vec3::splat(3.0), Quat::from_rotation_y(0.5), Vec3::X);
    let root = giant.push("nodes", json!({ "matrix": placed, "children": [0] }));
    giant.json["scenes"][0]["nodes"] = json!([root, 2]);
    let mut source = motion("shoulder", "elbow");
    source.json["animations"][0]["channels"][0]["target"] = json!({ "node": 0, "path": "translation" });
    source.set_keys(&[0.0], &[[1.0, 1.0, 0.0]]);
    let model = with_clips_of(&giant.load(), "step.gltf", source.text()).unwrap();
    assert_same_points(
        &posed(&model, 1, 0.0),
        &arm::points(0.0).map(|p| placed.transform_point3(p + Vec3::X)),
        "giant",
    );
}

#[test]
fn joints_with_other_axes_move_alike() {
    // Its bones run along X, so the same bend is written otherwise.
    let mut source = motion("shoulder", "elbow");
    source.json["nodes"][0]["rotation"] = json!(Quat::from_xyzw(0.5, 0.5, 0.5, 0.5));
    source.json["nodes"][1]["translation"] = json!([1, 0, 0]);
    source.set_keys(&[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]]);
    arm::assert_bends(&with_clips_of(&arm::gltf().load(), "bend.gltf", source.text()).unwrap(), 1, "other axes");
}

#[test]
fn names_match_through_prefixes_and_case() {
    for prefix in ["mixamorig:", "mixamorig1:", "mixamorig", "mixamorig_", "Rig|", "Bip01 ", "Armature_"] {
        let decorated = motion(&format!("{prefix}Shoulder"), &format!("{prefix}Elbow"));
        arm::assert_bends(&with_clips_of(&arm::gltf().load(), "a.gltf", decorated.text()).unwrap(), 1, prefix);
        let mut model = arm::gltf();
        (0..2).for_each(|node| model.json["nodes"][node] = decorated.json["nodes"][node].clone());
        arm::assert_bends(&with_clips_of(&model.load(), "a.gltf", arm::gltf().text()).unwrap(), 1, prefix);
    }
}

#[test]
fn a_clip_brings_its_scale_helpers_and_the_old_clips_survive() {
    let plain = edited("formats/arm.fbx", &[(",0,300,0", ",50,300,0")]);
    let before = Importer::default().load_bytes("arm.fbx", plain.as_bytes()).unwrap();
    let after = with_clips_of(&before, "stretch.fbx", stretching_arm()).unwrap();
    assert_eq!(after.skeleton().len(), before.skeleton().len() + 1);
    assert_same_points(&posed(&after, 1, 1.0), &STRETCHED, "the added clip");
    assert_same_points(&posed(&after, 0, 0.6), &posed(&before, 0, 0.6), "its own clip");
}

#[test]
fn lost_tracks_are_counted_and_none_found_is_an_error() {
    let model = arm::gltf().load();
    let mut source = motion("tail", "elbow");
    let channels = source.json["animations"][0]["channels"].as_array_mut().unwrap();
    channels.push(json!({ "sampler": 0, "target": { "node": 0, "path": "rotation" } }));
    let both = with_clips_of(&model, "wag.gltf", source.text()).unwrap();
    assert_eq!(codes(&both), [Code::TrackWithoutTarget]);
    assert!(
        both.findings()[0].to_string().starts_with(r#"clip "wag", joint "tail": 1 of its 2 tracks found no joint"#)
    );

    assert_refused(
        with_clips_of(&model, "wag.gltf", motion("tail", "tip").text()),
        "none of its 1 tracks names a joint",
    );
    source.json["animations"] = json!([]);
    assert_refused(with_clips_of(&model, "still.gltf", source.text()), "it has no clips");
}

#[test]
fn a_file_without_a_mesh_adds_to_the_model_before_it() {
    let scratch = Scratch::new();
    let arm = scratch.write("arm.gltf", arm::gltf().text());
    let [walk, run] = ["walk.gltf", "run.gltf"].map(|name| scratch.write(name, motion("shoulder", "elbow").text()));
    let stranger = scratch.write("wag.gltf", motion("tail", "tip").text());
    let importer = Importer::default();

    let paths = [stranger.clone(), arm.clone(), walk.clone(), asset("insect.glb")];
    let all = importer.load_all(&paths, std::slice::from_ref(&run)).unwrap();
    let clips = all.iter().map(|loaded| loaded.model.clips().iter().map(|clip| clip.name.as_str()).collect::<Vec<_>>());
    assert_eq!(clips.collect::<Vec<_>>(), [&["bend"][..], &["bend", "walk", "run"], &["Fly", "Crawl", "Idle"]]);
    assert_eq!(all[1].files, [arm.clone(), walk, run.clone()]);

    assert_refused(importer.load_all(&[arm, stranger], &[]), "wag.gltf: none of its");
    assert_refused(importer.load_all(&[asset("insect.glb")], &[run]), "run.gltf: none of its");
}
