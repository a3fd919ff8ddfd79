//! Models that name files outside their folder.

#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rigview::export::{self, GlbOptions};
use rigview::import::{Cause, Importer};
use rigview::model::{Code, Prop};

use crate::support::*;

/// The model loads with `secret` listed and named by an export; confined, it is refused for that file.
#[track_caller]
fn assert_outside(importer: Importer, model: &Path, secret: &Path) {
    let secret = secret.canonicalize().unwrap();
    let loaded = importer.load(model).unwrap();
    assert_eq!(loaded.outside_files().collect::<Vec<_>>(), [&secret]);
    let warnings = export::glb(secret.with_file_name("out.glb"), &loaded, GlbOptions::default()).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains(secret.to_str().unwrap())), "{warnings:?}");
    let cause = importer.confined(true).load(model).unwrap_err().cause;
    assert!(matches!(&cause, Cause::OutsideFolder(path) if *path == secret), "{cause}");
}

fn textured(scratch: &Scratch, uri: &str) -> PathBuf {
    let mut arm = arm::gltf();
    arm.set_texture(uri);
    scratch.write("model/arm.gltf", arm.text())
}

#[test]
fn a_buffer_outside_is_named_or_refused_however_it_is_reached() {
    let (scratch, arm) = (Scratch::new(), arm::gltf());
    let secret = scratch.write("model-private/data.bin", &arm.buffer);
    scratch.write("model/sub/keep", "");
    let absolute = secret.to_str().unwrap();
    for uri in [
        "../model-private/data.bin",
        "sub/../../model-private/data.bin",
        "%2E%2E%2Fmodel-private/data.bin",
        "..\\MODEL-PRIVATE\\data.bin",
        "../../../model-private/data.bin",
        absolute,
        &format!("file://{absolute}"),
    ] {
        assert_outside(Importer::default(), &scratch.write("model/arm.gltf", arm.text_with(uri)), &secret);
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_outside_counts_as_outside() {
    let (scratch, arm) = (Scratch::new(), arm::gltf());
    let secret = scratch.write("model-private/data.bin", &arm.buffer);
    scratch.write("model/keep", "");
    symlink(&secret, scratch.path().join("model/link.bin")).unwrap();
    symlink("../model-private", scratch.path().join("model/folder")).unwrap();
    for uri in ["link.bin", "folder/data.bin"] {
        assert_outside(Importer::default(), &scratch.write("model/arm.gltf", arm.text_with(uri)), &secret);
    }
}

#[test]
fn a_texture_outside_is_named_or_refused() {
    let scratch = Scratch::new();
    let secret = scratch.write("private/photo.png", png(&[[1; 4]]));
    assert_outside(Importer::default(), &textured(&scratch, "../private/photo.png"), &secret);
}

#[test]
fn a_prop_brings_its_outside_files_also_when_it_is_on_another_prop() {
    let scratch = Scratch::new();
    let secret = scratch.write("private/photo.png", png(&[[1; 4]])).canonicalize().unwrap();
    let mut model = rigview::import::load(textured(&scratch, "../private/photo.png")).unwrap();
    for _ in 0..2 {
        let prop = Prop::new("prop", &model).unwrap();
        model = arm::gltf().load();
        model.attach(prop, model.joints()[0], Default::default()).unwrap();
        assert_eq!(model.outside_files().collect::<Vec<_>>(), [&secret]);
    }
}

#[test]
fn a_confined_search_keeps_to_the_folder() {
    let (scratch, confined) = (Scratch::new(), Importer::default().confined(true));
    let above = scratch.write("textures/skin.png", png(&[[1; 4]]));
    let model = textured(&scratch, "skin.png");
    assert_eq!(rigview::import::load(&model).unwrap().outside_files().count(), 1);
    assert_eq!(codes(&confined.load(&model).unwrap()), [Code::MissingTexture]);

    scratch.write("model/maps/skin.png", png(&[[2; 4]]));
    let model = confined.load(textured(&scratch, above.to_str().unwrap())).unwrap();
    assert_eq!((&model.images()[0].rgba[..], model.outside_files().count()), (&[2; 4][..], 0));
}

#[test]
#[cfg(unix)]
fn links_that_stay_inside_are_followed() {
    let (scratch, arm) = (Scratch::new(), arm::gltf());
    scratch.write("model/data/arm.bin", &arm.buffer);
    scratch.write("model/arm.gltf", arm.text_with("../model/link.bin"));
    symlink("data/arm.bin", scratch.path().join("model/link.bin")).unwrap();
    symlink("model", scratch.path().join("alias")).unwrap();
    let model = Importer::default().confined(true).load(scratch.path().join("alias/arm.gltf")).unwrap();
    assert_eq!(model.outside_files().count(), 0);
}

#[test]
#[cfg(unix)]
fn a_rig_folder_is_confined_too() {
    let scratch = Scratch::new();
    let (folder, secret) = (scratch.write_rig("rig"), scratch.path().join("mesh.obj"));
    std::fs::rename(folder.join("mesh.obj"), &secret).unwrap();
    symlink(&secret, folder.join("mesh.obj")).unwrap();
    assert_outside(Importer::default(), &folder, &secret);
}

#[test]
fn added_clips_bring_their_outside_data_and_not_their_textures() {
    let (scratch, mut arm) = (Scratch::new(), arm::gltf());
    let secret = scratch.write("private/data.bin", &arm.buffer).canonicalize().unwrap();
    scratch.write("private/photo.png", png(&[[1; 4]]));
    arm.set_texture("../private/photo.png");
    let clips = scratch.write("clips/arm.gltf", arm.text_with("../private/data.bin"));
    let model = Importer::default().add_clips(&arm::gltf().load(), clips).unwrap();
    assert_eq!(model.outside_files().collect::<Vec<_>>(), [&secret]);
}

#[cfg(all(feature = "assimp", feature = "window"))]
#[test]
fn assimp_is_confined_here_and_in_its_child() {
    let scratch = Scratch::new();
    let secret = scratch.write("private/paint.mtl", "newmtl paint\nKd 1 0 0\n");
    let text = "mtllib ../private/paint.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let model = scratch.write("model/triangle.obj", text);
    for importer in [Importer::default(), crate::child::isolated()] {
        assert_outside(importer, &model, &secret);
    }
}
