//! Assimp in a child process.

use std::process::{Command, Stdio};

use rigview::import::Importer;
use serde_json::json;

use crate::support::*;

pub fn isolated() -> Importer {
    Importer::default().isolated(env!("CARGO_BIN_EXE_rigview").into())
}

#[test]
fn the_child_reads_what_this_process_would() {
    let paths = [fixture("formats/arm.md5mesh")];
    let [here, there] =
        [Importer::default(), isolated()].map(|importer| importer.load_all(&paths, &[]).unwrap().remove(0));
    assert_eq!((there.model.meshes(), there.model.clips()), (here.model.meshes(), here.model.clips()));
    assert_eq!(there.files, [fixture("formats/arm.md5mesh"), fixture("formats/arm.md5anim")]);
    arm::assert_bends(&isolated().load_bytes("arm.x", &read("formats/arm.x")).unwrap(), 0, "from memory");
    assert_refused(isolated().load_bytes("notes.txt", b"Dear diary"), "not in a known model format");
}

#[test]
fn a_crash_in_assimp_is_an_error() {
    // Valid glTF, on which Assimp 6.0 reads through a null pointer.
    let mut arm = arm::gltf();
    arm.json["skins"][0] = json!({ "joints": [0, 1] });
    assert_refused(isolated().assimp_only(true).load_bytes("arm.gltf", arm.text().as_bytes()), "Assimp crashed");
}

#[test]
#[cfg(target_os = "linux")]
fn a_count_that_asks_for_all_memory_is_an_error() {
    let huge_count = edited("formats/arm.bvh", &[("Frames: 3", "Frames: 2000000000")]);
    assert_refused(isolated().assimp_only(true).load_bytes("arm.bvh", huge_count.as_bytes()), "out of memory");
}

#[test]
#[cfg(unix)]
fn a_child_that_hangs_or_gives_no_reply_is_an_error() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    for (script, cause) in [("echo hello", "gave no reply"), ("exec sleep 600", "did not finish it in 20 s")] {
        // Written by another process, so that no fork of this one holds it open while it runs.
        let program = scratch.path().join("child");
        let text = scratch.write("text", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&text, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(Command::new("cp").args([&text, &program]).status().unwrap().success());
        assert_refused(Importer::default().isolated(program).load(fixture("formats/arm.x")), cause);
    }
}

#[test]
fn the_child_ends_when_its_parent_has_gone() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rigview"));
    command.arg("--assimp-child").arg(asset("insect.fbx")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // Nothing reads its large reply, so only the closing of its input can end it.
    drop(child.stdin.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
