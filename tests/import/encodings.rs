//! Text encodings, line ends and odd file names make no difference to what loads.

use rigview::import;

use crate::support::*;

/// The extension and text of the arm in each format that is one text file.
fn texts() -> Vec<(&'static str, String)> {
    let extensions: &[&str] = if cfg!(feature = "assimp") { &["fbx", "dae", "x", "bvh"] } else { &["fbx"] };
    let fixtures = extensions.iter().map(|&extension| (extension, edited(&format!("formats/arm.{extension}"), &[])));
    fixtures.chain([("gltf", arm::gltf().text())]).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_line_ends_and_file_names_make_no_difference() {
    let scratch = Scratch::new();
    for (extension, text) in texts() {
        let clean = import::load(scratch.write(format!("clean.{extension}"), &text)).unwrap();
        let variants = [
            (format!("bom.{extension}"), format!("\u{feff}{text}").into_bytes()),
            (format!("crlf.{extension}"), text.replace('\n', "\r\n").into_bytes()),
            (format!("utf16le.{extension}"), utf16(&text, u16::to_le_bytes)),
            (format!("utf16be.{extension}"), utf16(&text, u16::to_be_bytes)),
            (format!("unended.{extension}"), text.trim_end().into()),
            (format!("UPPER.{}", extension.to_uppercase()), text.clone().into_bytes()),
            (format!("мои модели/腕 (final) v1.2 100%.{extension}"), text.clone().into_bytes()),
        ];
        for (name, bytes) in variants {
            let variant = import::load(scratch.write(&name, bytes)).unwrap();
            assert_eq!((variant.meshes(), variant.clips()), (clean.meshes(), clean.clips()), "{name}");
        }
    }
}

#[test]
fn names_that_are_not_utf8_load() {
    for (extension, text) in texts() {
        let latin1: Vec<u8> = text.replace("elbow", "coudé").chars().map(|character| character as u8).collect();
        let model = import::load(Scratch::new().write(format!("arm.{extension}"), latin1)).unwrap();
        assert!(model.joints().iter().any(|&joint| model.skeleton().name(joint).contains("coud")), "{extension}");
        assert_eq!(model.findings(), [], "{extension}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn paths_that_are_not_utf8_load() {
    use std::os::unix::ffi::OsStrExt;

    for (extension, text) in texts() {
        let name = [b"mod\xe8les/\xe9paule.", extension.as_bytes()].concat();
        let model = import::load(Scratch::new().write(std::ffi::OsStr::from_bytes(&name), text)).unwrap();
        assert_eq!(model.clips().len(), 1, "{extension}");
    }
}

#[test]
fn a_buffer_is_found_through_percent_signs_and_other_case() {
    let (scratch, arm) = (Scratch::new(), arm::gltf());
    scratch.write("Bras é.BIN", &arm.buffer);
    for uri in ["Bras%20%C3%A9.BIN", "Bras é.BIN", "bras%20%C3%A9.bin", r".\Bras é.BIN"] {
        arm::assert_bends(&import::load(scratch.write("arm.gltf", arm.text_with(uri))).unwrap(), 0, uri);
    }
}

#[test]
fn a_signature_outweighs_a_wrong_extension() {
    let scratch = Scratch::new();
    arm::assert_bends(&import::load(scratch.write("arm.glb", read("formats/arm.fbx"))).unwrap(), 0, "FBX");
    assert_eq!(import::load(scratch.write("download", read("packed/draco.glb"))).unwrap().triangle_count(), 256);
}

#[test]
#[cfg(feature = "assimp")]
fn assimp_finds_a_second_file_in_other_case_and_with_a_bom() {
    let scratch = Scratch::new();
    scratch.write("ARM.MD5ANIM", format!("\u{feff}{}", edited("formats/arm.md5anim", &[("\n", "\r\n")])));
    arm::assert_bends(&import::load(scratch.write("Arm.MD5MESH", read("formats/arm.md5mesh"))).unwrap(), 0, "MD5");
}

#[test]
fn every_file_of_a_model_may_be_utf16() {
    let scratch = Scratch::new();
    let mut models = vec![("rig-folder", RIG_FILES.to_vec(), "skeleton.bf")];
    if cfg!(feature = "assimp") {
        models.push(("formats", vec!["arm.obj", "arm.mtl"], "arm.obj"));
        models.push(("formats", vec!["arm.md5mesh", "arm.md5anim"], "arm.md5mesh"));
    }
    for (folder, files, main) in models {
        for name in files {
            scratch.write(name, utf16(&edited(&format!("{folder}/{name}"), &[]), u16::to_le_bytes));
        }
        let clean = import::load(fixture(&format!("{folder}/{main}"))).unwrap();
        let variant = import::load(scratch.path().join(main)).unwrap();
        assert_eq!((variant.meshes(), variant.clips()), (clean.meshes(), clean.clips()), "{main}");
        assert_eq!(variant.materials(), clean.materials(), "{main}");
    }
}

#[test]
#[cfg(feature = "assimp")]
fn a_binary_stl_whose_header_is_utf16_is_not_decoded() {
    let mut stl = utf16("exported mesh", u16::to_le_bytes);
    stl.resize(80, 0);
    stl.extend(1u32.to_le_bytes());
    stl.extend([0f32, 0.0, 1.0].into_iter().flat_map(f32::to_le_bytes));
    stl.extend(arm::points(0.0).into_iter().flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes));
    stl.extend([0, 0]);
    let model = import::load(Scratch::new().write("arm.stl", stl)).unwrap();
    assert_same_points(&posed(&model, 0, 0.0), &arm::points(0.0), "binary STL");
}
