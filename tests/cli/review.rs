//! `check --motion` and `diff`: their output and their exit status.

use rigview::glam::Quat;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// It also holds `popped.glb`: the bee, with the key at 0.5 s of a joint's crawl turned by 30 degrees.
fn with_pop() -> (Sandbox, &'static str) {
    let (sandbox, name) = (Sandbox::new(), "Head");
    let mut model = rigview::import::load(sandbox.path("bee.glb")).unwrap();
    let (clip, joint) = (model.find_clip("Crawl").unwrap(), model.skeleton().find(name).unwrap());
    let track = &mut model.clips_mut()[clip].nodes.iter_mut().find(|tracks| tracks.node == joint).unwrap().rotation;
    track.insert((0.5, track.sample(0.5).unwrap() * Quat::from_rotation_y(30f32.to_radians())));
    rigview::export::glb(sandbox.path("popped.glb"), &model, Default::default()).unwrap();
    (sandbox, name)
}

/// The exit status, stdout and stderr.
fn run(sandbox: &Sandbox, args: &str) -> (i32, String, String) {
    let output = sandbox.command(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn check_finds_faults_of_motion_when_asked_and_warns_of_them() {
    let (sandbox, joint) = with_pop();
    sandbox.run("check popped.glb --strict");
    sandbox.run("check bee.fbx --motion --strict");
    let (status, text, _) = run(&sandbox, "check popped.glb --motion --strict");
    let line =
        format!("popped.glb: warning: clip \"Crawl\", joint {joint:?}, at 0.5 s: it jumps 30 degrees and back [pop]");
    assert_eq!((status, text.lines().next()), (1, Some(line.as_str())));

    let report = sandbox.json("check popped.glb --motion");
    let pop = &report["files"][0]["findings"][0];
    assert_eq!(pop["place"], json!({ "mesh": null, "vertex": null, "clip": "Crawl", "joint": joint, "time": 0.5 }));
    assert_eq!((&report["warnings"], &pop["code"], &pop["unit"]), (&json!(1), &json!("pop"), &json!("degrees")));
    assert!((pop["size"].as_f64().unwrap() - 30.0).abs() < 0.5);
}

#[test]
fn diff_tells_alike_from_different_from_an_error() {
    let (sandbox, joint) = with_pop();
    assert!(sandbox.run("diff bee.glb bee.fbx --clip Crawl").contains("they move alike"));
    sandbox.run("diff bee.fbx popped.glb --clip Crawl --tolerance 1");

    let (status, text, _) = run(&sandbox, "diff bee.fbx popped.glb --clip Crawl --json");
    let diff: Value = serde_json::from_str(&text).unwrap();
    let clip = &diff["clips"][0];
    assert_eq!((status, &diff["same"], &clip["time"], &clip["origin"]), (1, &json!(false), &json!(0.5), &json!(joint)));
    assert!((0.05..0.5).contains(&clip["distance"].as_f64().unwrap()), "{text}");

    let (status, text, _) = run(&sandbox, "diff bee.glb arm.glb");
    assert!(status == 1 && text.contains("only in B: \"twist\", \"bend\""), "{text}");
    for (args, cause) in [("bee.glb absent.glb", "absent.glb"), ("bee.glb bee.fbx --clip Swim", "no clip \"Swim\"")] {
        let (status, text, errors) = run(&sandbox, &format!("diff {args}"));
        assert!(status == 2 && text.is_empty() && errors.contains(cause), "{errors}");
    }
}
