//! Each code of `check`, and its report.

use std::sync::Mutex;

use rigview::check::{self, Budget};
use rigview::glam::{Mat4, Vec3};
use rigview::import::Importer;
use rigview::model::Code;
use serde_json::json;

use crate::support::document::{Document, data_uri};
use crate::support::*;

/// The arm, with these weights on the shoulder and elbow for its tip.
fn tip_weights(shoulder: f32, elbow: f32) -> Document {
    modified(|arm| {
        arm.set_attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [shoulder, elbow, 0.0, 0.0]]);
    })
}

fn modified(modify: impl FnOnce(&mut Document)) -> Document {
    let mut arm = arm::gltf();
    modify(&mut arm);
    arm
}

#[test]
fn each_fault_has_its_code_and_place() {
    let flat = Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0));
    let still = [0.0, 0.0, 0.0, 1.0];
    let cases = [
        (tip_weights(0.0, 0.0), "unweighted-vertex", r#"mesh "arm", vertex 2: "#),
        (tip_weights(-0.5, 1.0), "negative-weight", r#"mesh "arm", vertex 2: "#),
        (tip_weights(0.5, 0.25), "weight-sum", r#"mesh "arm", vertex 2: its weights sum to 0.750"#),
        (tip_weights(f32::NAN, 1.0), "not-finite", r#"mesh "arm", vertex 2: "#),
        (
            modified(|arm| arm.set_keys(&[0.0, 0.5], &[still, [f32::INFINITY; 4]])),
            "not-finite",
            r#"clip "bend", joint "elbow", at 0.5 s"#,
        ),
        (
            modified(|arm| arm.set_keys(&[1.0, 0.25], &[still; 2])),
            "unsorted-keys",
            r#"clip "bend", joint "elbow", at 0.25 s"#,
        ),
        (
            modified(|arm| arm.set_bind_matrices([Mat4::IDENTITY, flat])),
            "singular-bind-matrix",
            r#"mesh "arm", joint "elbow""#,
        ),
        (modified(|arm| arm.json["nodes"][0]["name"] = "elbow".into()), "duplicate-joint-name", r#"joint "elbow""#),
        (
            modified(|arm| arm.json["animations"][0]["channels"][0]["target"]["node"] = 9.into()),
            "track-without-target",
            r#"clip "bend""#,
        ),
        (
            modified(|arm| {
                arm.json["animations"][0]["channels"][0]["target"] = json!({ "node": 1, "path": "weights" })
            }),
            "track-without-target",
            r#"clip "bend""#,
        ),
        (modified(|arm| arm.set_texture("gone.png")), "missing-texture", r#"texture "gone.png""#),
        (
            modified(|arm| arm.set_texture(&data_uri(b"\x89PNG\r\n\x1a\n"))),
            "unreadable-texture",
            r#"texture "image 0""#,
        ),
        (modified(|arm| arm.primitive()["material"] = 4.into()), "inconsistent-data", r#"mesh "arm""#),
    ];
    for (document, code, start) in cases {
        let model = document.load();
        let [finding] = &check::findings(&model, Budget::default())[..] else {
            panic!("{code}: {:?}", model.findings())
        };
        assert_eq!((finding.code.as_str(), json!(finding.code)), (code, json!(code)));
        assert!(finding.to_string().starts_with(start), "{finding}");
        assert!(posed(&model, 0, 0.4).iter().all(|point| point.is_finite()), "{code} is not repaired");
    }
}

#[test]
fn a_budget_allows_exactly_its_number() {
    let model = tip_weights(0.5, 0.5).load();
    let findings = |most| check::findings(&model, Budget { max_joints: Some(most), max_influences: Some(most) });
    assert_eq!(findings(2), []);
    let [joints, influences] = &findings(1)[..] else { panic!("{:?}", findings(1)) };
    assert_eq!((joints.code, influences.code), (Code::TooManyJoints, Code::TooManyInfluences));
    assert_eq!(influences.place.vertex, Some(2));
}

#[test]
fn a_folder_is_searched_and_a_bad_file_stops_nothing() {
    let scratch = Scratch::new();
    scratch.write("a/broken.FBX", "");
    scratch.write("a/deep/light.gltf", tip_weights(0.5, 0.25).text());
    scratch.write("b.gltf", arm::gltf().text());
    scratch.write_rig("course");
    for ignored in ["notes.txt", ".git/old.glb", "a/._light.gltf"] {
        scratch.write(ignored, "not a model");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path(), scratch.path().join("a/loop")).unwrap();

    let steps = Mutex::new(Vec::new());
    let progress = |done, total| steps.lock().unwrap().push((done, total));
    let report = check::paths(&Importer::default(), &[scratch.path().into()], Budget::default(), &progress);
    let paths: Vec<_> = report.files.iter().map(|file| file.path.strip_prefix(scratch.path()).unwrap()).collect();
    assert_eq!(paths, ["a/broken.FBX", "a/deep/light.gltf", "b.gltf", "course"]);
    assert_eq!(steps.into_inner().unwrap().into_iter().max(), Some((4, 4)));
    assert!(!report.passed(false));

    let text = report.to_string();
    assert!(text.contains("broken.FBX: error: the file is empty [unreadable-file]\n"), "{text}");
    assert!(text.ends_with("checked 4 files: 1 error, 1 warning"), "{text}");
    let json = json!(report);
    assert_eq!((&json["errors"], &json["warnings"]), (&json!(1), &json!(1)));
    let place = json!({ "mesh": "arm", "vertex": 2, "clip": null, "joint": null, "time": null });
    let finding =
        json!({ "code": "weight-sum", "severity": "warning", "place": place, "message": "its weights sum to 0.750" });
    assert_eq!(json["files"][1]["findings"], json!([finding]));
}

#[test]
fn warnings_fail_only_a_strict_check_and_an_empty_folder_fails_any() {
    let scratch = Scratch::new();
    let run = || check::paths(&Importer::default(), &[scratch.path().into()], Budget::default(), &|_, _| {});
    assert!(!run().passed(false));
    scratch.write("clean.gltf", arm::gltf().text());
    assert!(run().passed(true));

    let mut light = tip_weights(0.5, 0.25);
    light.json["nodes"][2]["name"] = "\u{1b}[2J\nforged".into();
    scratch.write("light.gltf", light.text());
    assert!(run().passed(false) && !run().passed(true));
    assert_eq!(run().to_string().matches(char::is_control).count(), 1, "a name stays text");
}

#[test]
#[cfg(unix)]
fn a_linked_folder_is_searched_once_and_a_broken_link_to_a_model_is_an_error() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    elsewhere.write("arm.gltf", arm::gltf().text());
    let link = |target: &std::path::Path, name| std::os::unix::fs::symlink(target, scratch.path().join(name)).unwrap();
    for name in ["a", "b"] {
        link(elsewhere.path(), name);
    }
    for name in ["gone.glb", "gone.txt", ".gone.glb"] {
        link("nowhere".as_ref(), name);
    }
    let report = check::paths(&Importer::default(), &[scratch.path().into()], Budget::default(), &|_, _| {});
    let files = report.files.iter().map(|file| (file.path.strip_prefix(scratch.path()).unwrap(), file.findings.len()));
    assert_eq!(files.collect::<Vec<_>>(), [("a/arm.gltf".as_ref(), 0), ("gone.glb".as_ref(), 1)]);
}
