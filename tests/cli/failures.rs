//! Bad input, and failures of the system: one clear line, the right status, and no file left behind.

use std::process::Output;

use rigview::model::Image;

use crate::sandbox::Sandbox;

#[track_caller]
pub fn assert_fails(output: &Output, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(message.starts_with("error: ") && message.contains(cause) && message.lines().count() == 1, "{message}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn each_failure_names_its_cause_and_writes_nothing() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("page.glb"), "<!DOCTYPE html><html></html>").unwrap();
    let (files, arm) = (sandbox.files(), std::fs::read(sandbox.path("arm.glb")).unwrap());
    for (args, cause) in [
        ("render gone.glb -o a.png", "cannot read gone.glb: no such file"),
        ("gone.glb", "cannot read gone.glb"),
        ("info page.glb", "HTML"),
        ("render arm.glb --clip wave -o a.png", r#"no clip "wave"; the clips are: "twist", "bend""#),
        ("pose arm.glb --clip 2 -o a.obj", r#"no clip "2""#),
        ("render arm.glb --weights knee -o a.png", r#"the joints are: "shoulder", "elbow", "wrist""#),
        ("pose arm.glb --anim bee.glb -o a.obj", "names a joint"),
        ("render arm.glb -o nowhere/a.png", "cannot write nowhere/a.png"),
        ("render arm.glb -o a.xyz", "cannot write a.xyz"),
        ("pose arm.glb -o nowhere/a.obj", "cannot write nowhere/a.obj"),
        ("pose arm.glb -o a.png", "writes .obj"),
        ("bench frame arm.glb -o arm.glb", "writes .png"),
        ("export arm.glb -o a.gltf", "writes .glb"),
        ("export arm.glb -o ./arm.glb", "--overwrite-source"),
        ("export arm.glb --max-joints 1 -o a.glb", "triangle"),
        ("render arm.glb --device no-such-card -o a.png", "there are: "),
    ] {
        assert_fails(&sandbox.command(args).output().unwrap(), cause);
        assert_eq!(sandbox.files(), files, "{args}");
    }
    assert_eq!(std::fs::read(sandbox.path("arm.glb")).unwrap(), arm);
}

#[test]
fn no_picture_replaces_a_texture_of_the_model_or_of_its_cage() {
    let sandbox = Sandbox::new();
    let tetrahedron =
        "v 9 9 9\nv 9 -9 -9\nv -9 9 -9\nv -9 -9 9\nvt 0 0\nf 1/1 2/1 3/1\nf 1/1 4/1 2/1\nf 1/1 3/1 4/1\nf 2/1 4/1 3/1";
    std::fs::write(sandbox.path("tent.obj"), format!("mtllib tent.mtl\nusemtl cloth\n{tetrahedron}\n")).unwrap();
    std::fs::write(sandbox.path("tent.mtl"), "newmtl cloth\nmap_Kd cloth_0.png\n").unwrap();
    let cloth = Image { width: 1, height: 1, rgba: vec![200; 4] };
    rigview::export::png(sandbox.path("cloth_0.png"), &cloth).unwrap();
    for args in [
        "render tent.obj -o cloth_0.png",
        "render tent.obj -o cloth_%d.png",
        "render arm.glb --cage tent.obj -o cloth_0.png",
        "bench frame tent.obj -o cloth_0.png",
    ] {
        assert_fails(&sandbox.command(&format!("{args} --validate")).output().unwrap(), "being read");
        assert_eq!(crate::pixels::open(&sandbox.path("cloth_0.png")).width, 1, "{args}");
    }
}

#[test]
fn a_usage_error_has_status_2() {
    let sandbox = Sandbox::new();
    let options = "--instances=0 --instances=1000001 --lights=65537 --resolution=0x5 --resolution=16385x1 --resolution=9000x9000 \
        --resolution=big --time=nan --speed=inf --spacing=-1 --camera=1,2 --frames=5..5 --frames=0..2 --frame-rate=0 --skinning=x --nonsense";
    for args in options
        .split_whitespace()
        .map(|option| format!("render arm.glb -o a.png {option}"))
        .chain(["pose arm.glb".into(), "check".into()])
    {
        assert_eq!(sandbox.command(&args).output().unwrap().status.code(), Some(2), "{args}");
    }
}

/// Windows and macOS always have a display, and would open the window.
#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_window_points_to_render() {
    assert_fails(&Sandbox::new().command("arm.glb").output().unwrap(), "rigview render");
}

/// Only there do the loader's variables hide every driver: Windows ignores them for an administrator, and macOS can
/// use MoltenVK without the loader.
#[cfg(target_os = "linux")]
#[test]
fn without_a_driver_only_pose_goes_on_and_only_if_the_gpu_was_not_asked_for() {
    let mut sandbox = Sandbox::new();
    sandbox.set_variable("VK_ICD_FILENAMES", "none.json");
    sandbox.set_variable("VK_DRIVER_FILES", "none.json");
    for args in ["render arm.glb -o a.png", "pose arm.glb --backend gpu -o a.obj", "bench frame"] {
        assert_fails(&sandbox.command(args).output().unwrap(), "no Vulkan driver");
    }
    let output = sandbox.command("pose arm.glb -o a.obj").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).starts_with("warning: "), "{output:?}");
    assert!(sandbox.path("a.obj").exists() && !sandbox.path("a.png").exists());
}

#[test]
fn a_crowd_too_large_for_memory_is_refused() {
    let output =
        Sandbox::new().command("render bee.glb --instances 100000 --backend cpu --validate -o a.png").output().unwrap();
    assert_fails(&output, "too large");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    assert_fails(&Sandbox::new().command("pose arm.glb --validate -o /dev/full").output().unwrap(), "space");
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_part_of_a_film() {
    let sandbox = Sandbox::new();
    let files = sandbox.files();
    for film in ["a.gif", "a.mp4"] {
        let mut child = sandbox
            .command(&format!("render arm.glb --validate --resolution 64x64 --frames 0..1000000 -o {film}"))
            .spawn()
            .unwrap();
        crate::sandbox::eventually("a temporary file", || sandbox.files() != files);
        assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.files(), files);
    }
}
