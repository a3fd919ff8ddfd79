//! Each command, and each option's effect.

use std::process::Stdio;

use rigview::glam::Vec3;
use rigview::math::Bounds;

use crate::sandbox::{Sandbox, max_distance};
use crate::{pixels, rigs};

#[test]
fn the_demo_renders_from_any_folder() {
    let picture = Sandbox::new().picture("--no-background");
    assert_eq!((picture.width, picture.height), (160, 90));
    assert!((700.0..7000.0).contains(&pixels::cover(&picture)), "{}", pixels::cover(&picture));
}

#[test]
fn each_option_of_a_scene_changes_the_picture_and_those_of_the_window_do_not() {
    let sandbox = Sandbox::new();
    let plain = sandbox.picture("bee.glb --time 3.3");
    let changing = "--clip=Idle --rest --instances=5 --spacing=3 --wrap=once --wrap=ping-pong --lights=9 --joints --weights=all \
        --view=albedo --view=normal --view=depth --camera=-2,1,3 --target=-1,0,0 --no-shadows --no-antialias --no-background --turntable arm.glb";
    for option in changing.split_whitespace() {
        assert!(
            pixels::differing(&plain, &sandbox.picture(&format!("bee.glb --time 3.3 {option}")), 8) > 30,
            "{option}"
        );
    }
    for option in ["--no-ui --watch --fixed-quality --no-lod --speed -2", "--backend cpu", "--posing gpu"] {
        assert!(
            pixels::differing(&plain, &sandbox.picture(&format!("bee.glb --time 3.3 {option}")), 40) < 5,
            "{option}"
        );
    }
}

#[test]
fn any_number_of_lights_reaches_the_ground() {
    let sandbox = Sandbox::new();
    // This tube bends down through its own floor.
    std::fs::copy("tests/fixtures/poses/wide-slerp.gltf", sandbox.path("tube.gltf")).unwrap();
    let coloured = |[r, g, b, _]: [u8; 4]| r.max(g).max(b) - r.min(g).min(b) > 25;
    for lights in [10, 1000] {
        assert!(
            pixels::count(&sandbox.picture(&format!("tube.gltf bee.glb --lights {lights}")), coloured) > 700,
            "{lights}"
        );
    }
}

#[test]
fn a_model_too_small_to_see_is_enlarged_with_a_note() {
    let sandbox = Sandbox::new();
    let huge = rigs::box_cage(Bounds::around(Vec3::ZERO, Vec3::splat(500.0)));
    rigview::export::glb(sandbox.path("huge.glb"), &huge, Default::default()).unwrap();
    let notes = |models| {
        sandbox.command(&format!("render {models} --validate --resolution 16x16 -o a.png")).output().unwrap().stderr
    };
    assert!(String::from_utf8(notes("bee.glb huge.glb")).unwrap().contains("similar size"));
    assert!(notes("bee.glb arm.glb").is_empty());
}

#[test]
fn pose_holds_the_last_frame_and_is_the_same_on_either_back_end() {
    let sandbox = Sandbox::new();
    let (rest, bent) = (sandbox.pose("arm.glb --rest"), sandbox.pose("arm.glb --clip bend --time 1"));
    let tip = rest.iter().position(|point| point.x > 2.999).unwrap();
    let by_hand = Vec3::X + rigview::glam::Quat::from_rotation_z(100f32.to_radians()) * (rest[tip] - Vec3::X);
    assert!(bent[tip].abs_diff_eq(by_hand, 1e-4), "{}", bent[tip]);
    assert!(max_distance(&bent, &sandbox.pose("arm.glb --clip 1 --time 7.3 --backend cpu")) < 1e-4);
    assert!(max_distance(&bent, &sandbox.pose("arm.glb --clip 1 --time 1 --skinning dqs")) > 0.02);
}

#[test]
fn a_cage_drives_the_model_by_its_own_clips() {
    let sandbox = Sandbox::new();
    let cage = rigs::box_cage(Bounds::around(Vec3::Y * 0.3, Vec3::ONE));
    rigview::export::glb(sandbox.path("cage.glb"), &cage, Default::default()).unwrap();
    let rest = sandbox.pose("bee.glb --rest");
    assert!(max_distance(&rest, &sandbox.pose("bee.glb --cage cage.glb --clip twist")) < 1e-4);
    assert!(max_distance(&rest, &sandbox.pose("bee.glb --cage cage.glb --clip twist --time 1")) > 0.1);
    assert!(pixels::cover(&sandbox.picture("bee.glb --cage cage.glb --joints --instances 12 --no-background")) > 200.0);
}

#[test]
fn info_says_what_a_file_holds() {
    let sandbox = Sandbox::new();
    let (info, arm) = (sandbox.json("info arm.glb"), rigs::arm());
    assert_eq!(info["vertices"], arm.vertex_count());
    assert_eq!(info["triangles"], arm.triangle_count());
    assert_eq!((&info["joints"], &info["max_influences"]), (&3.into(), &arm.max_influences().into()));
    assert_eq!(
        info["clips"],
        serde_json::json!([{"name": "twist", "duration": 1.0}, {"name": "bend", "duration": 1.0}])
    );
    assert_eq!(info["warnings"], serde_json::json!([]));
    assert!(sandbox.run("info bee.fbx --importer assimp").contains("Crawl"));
}

#[test]
fn check_fails_on_errors_and_with_strict_on_warnings() {
    let sandbox = Sandbox::new();
    let status = |args| sandbox.command(args).output().unwrap().status.code();
    assert_eq!(status("check . --strict"), Some(0));
    assert_eq!(status("check . --max-joints 2 --strict"), Some(1));
    std::fs::write(sandbox.path("empty.glb"), "").unwrap();
    let output = sandbox.command("check . --json").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), report["files"].as_array().unwrap().len()), (Some(1), 4));
}

#[test]
fn export_gathers_clips_and_reports_the_error_of_dropped_influences() {
    let sandbox = Sandbox::new();
    sandbox.run("export bee.fbx --anim bee.glb --output all.glb");
    assert_eq!(sandbox.json("info all.glb")["clips"].as_array().unwrap().len(), 6);
    sandbox.run("export bee.glb --max-joints 16 --output pieces.glb");
    sandbox.run("check pieces.glb --max-joints 16");
    let report = sandbox.run("export arm.glb --max-influences 1 --output stiff.glb");
    let reported: f32 = report.split_whitespace().find_map(|word| word.parse().ok()).unwrap();
    let error = |clip| {
        max_distance(
            &sandbox.pose(&format!("arm.glb --clip {clip} --time 1")),
            &sandbox.pose(&format!("stiff.glb --clip {clip} --time 1")),
        )
    };
    assert!((reported - error(0).max(error(1))).abs() < 1e-3, "{report}");
}

#[test]
fn each_benchmark_gives_its_figure() {
    let sandbox = Sandbox::new();
    let frame = sandbox.json(
        "bench frame arm.glb --instances 20 --lights 4 --frames 0..3 --resolution 64x36 --validate --output frame.png",
    );
    assert!(frame["frame_ms"].as_f64().unwrap() > 0.0 && frame["frames"] == 3 && frame["instances_posed"] == 20);
    assert!(!cfg!(target_os = "linux") || (10..4000).contains(&frame["peak_memory_mib"].as_u64().unwrap()));
    assert!(["shadows", "gbuffer", "lighting"].iter().all(|pass| frame["passes_ms"][pass].is_f64()), "{frame}");
    assert_eq!(pixels::open(&sandbox.path("frame.png")).width, 64);
    assert!(
        sandbox.json("bench pose --instances 50 --random-times --threads 1 --frames 0..3")["pose_ns_per_joint"]
            .as_f64()
            .unwrap()
            > 0.0
    );
    assert!(sandbox.json("bench skin --frames 0..3")["skin_ns_per_vertex"].as_f64().unwrap() > 0.0);
}

#[test]
fn help_has_the_options_under_headings_and_h_only_the_common_ones() {
    let sandbox = Sandbox::new();
    for command in ["", "render", "pose", "info", "check", "diff", "export", "bench"] {
        let [full, summary] = ["--help", "-h"].map(|flag| sandbox.run(&format!("{command} {flag}")));
        let loading = full.split("\n\n").find(|section| section.starts_with("Loading:\n")).expect(command);
        assert!(loading.contains("--confine") && loading.lines().count() == 3, "{full}");
        assert!(full.lines().all(|line| line.len() <= 130), "{full}");
        assert_eq!(full.contains("--fixed-quality"), command.is_empty());
        assert!(summary.lines().count() <= 50 && !summary.contains("--confine"), "{summary}");
        assert!(summary.contains("--help lists all"), "{summary}");
    }
}

#[test]
fn completions_know_the_options_and_a_closed_pipe_ends_output_quietly() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("completions bash").contains("--no-antialias"));
    for args in ["completions zsh", "info bee.glb", "check .", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
}
