//! What users have in place of a model, and the cause that the error must name.

use std::fs;

use rigview::import::{self, Importer};
use rigview::model::limits;

use crate::support::*;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:0123abcd\nsize 162852\n";

#[test]
fn placeholders_and_archives_are_named_whatever_the_extension() {
    let zip = [b"PK\x03\x04".as_slice(), &[0; 60]].concat();
    let cases: [(&[u8], &str); 5] = [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf\r\n", "the file is empty"),
        (LFS_POINTER.as_bytes(), "the file is a Git LFS pointer, not a model (run `git lfs pull`)"),
        (b"\n\n<!DOCTYPE html>\n<html lang=\"en\"><body>Sign in</body></html>", "an HTML page"),
        (&zip, "a ZIP archive"),
    ];
    let scratch = Scratch::new();
    for extension in ["glb", "gltf", "fbx", "dae", "bvh", "obj", "x", "md5mesh", "stl", "zip"] {
        for (bytes, cause) in cases {
            assert_refused(import::load(scratch.write(format!("walk.{extension}"), bytes)), cause);
        }
    }
}

#[test]
fn a_truncated_download_is_named() {
    let mut files = vec![
        ("a.gltf", arm::gltf().text().into_bytes()),
        ("a.glb", read("packed/quantised.glb")),
        ("ascii.fbx", read("formats/arm.fbx")),
        ("binary.fbx", fs::read(asset("insect.fbx")).unwrap()),
    ];
    if cfg!(feature = "assimp") {
        files.extend([("a.dae", read("formats/arm.dae")), ("a.bvh", read("formats/arm.bvh"))]);
    }
    for (name, bytes) in files {
        for percent in [20, 45, 70, 97] {
            assert_refused(Importer::default().load_bytes(name, &bytes[..bytes.len() * percent / 100]), "truncated");
        }
    }
}

#[test]
fn every_prefix_of_an_ascii_fbx_is_truncated() {
    let bytes = read("formats/arm.fbx");
    for length in 5..bytes.trim_ascii_end().len() {
        assert_refused(Importer::default().load_bytes("arm.fbx", &bytes[..length]), "truncated");
    }
}

#[test]
fn a_buffer_that_is_missing_or_damaged_is_named() {
    let (scratch, arm) = (Scratch::new(), arm::gltf());
    let path = scratch.write("arm.gltf", arm.text_with("arm.bin"));
    assert_refused(import::load(&path), "it needs arm.bin, which is missing");
    scratch.write("arm.bin", LFS_POINTER);
    assert_refused(import::load(&path), "it needs arm.bin, which is a Git LFS pointer");
    scratch.write("arm.bin", &arm.buffer[..40]);
    assert_refused(import::load(&path), "arm.bin is truncated: it has 40 of its");
}

#[test]
fn missing_unknown_and_oversized_files_are_named() {
    let scratch = Scratch::new();
    assert_refused(import::load(scratch.path().join("gone.glb")), "gone.glb: no such file");
    assert_refused(Importer::default().load_bytes("new\nline.glb", b""), r"new\nline.glb: the file is empty");
    assert_refused(import::load(scratch.write("notes.txt", "Dear diary")), "not in a known model format");
    assert_refused(import::load(scratch.write("none.gltf", r#"{"asset":{"version":"2.0"}}"#)), "no triangles");
    let huge = scratch.write("huge.glb", "");
    fs::File::options().write(true).open(&huge).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    assert_refused(import::load(huge), "2049 MiB, and the limit is 2048");
}
