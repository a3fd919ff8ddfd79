//! What reaches stdout, and what a model can carry into a file.

use std::fs;

use rigview::import::Importer;

use crate::sandbox::Sandbox;

#[test]
fn a_file_on_stdout_is_all_that_goes_there() {
    let sandbox = Sandbox::new();
    let before = sandbox.files();
    let names: &[&str] = if cfg!(unix) { &["-", "/dev/stdout"] } else { &["-"] };
    for name in names {
        let run = |args: &str| {
            let output = sandbox.command(&format!("{args} -o {name}")).output().unwrap();
            assert!(output.status.success(), "{args}: {output:?}");
            (output.stdout, String::from_utf8(output.stderr).unwrap())
        };
        let (glb, notes) = run("export arm.glb --max-influences 1");
        assert_eq!(gltf::Glb::from_slice(&glb).unwrap().header.length as usize, glb.len());
        assert_eq!(Importer::default().load_bytes("arm.glb", &glb).unwrap().max_influences(), 1);
        assert!(notes.contains("largest error"), "{notes}");

        let obj = String::from_utf8(run("pose arm.glb --backend cpu").0).unwrap();
        assert_eq!(obj.lines().filter(|line| line.starts_with("v ")).count(), crate::rigs::arm().vertex_count());

        let is_only_png = |bytes: &[u8]| bytes.starts_with(b"\x89PNG") && bytes.ends_with(b"IEND\xAE\x42\x60\x82");
        assert!(is_only_png(&run("render arm.glb --resolution 16x9").0));
        let (png, results) = run("bench frame arm.glb --resolution 16x9 --instances 1 --frames 0..1 --json");
        assert!(is_only_png(&png) && results.contains("\"threads\""), "{results}");
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn only_a_vrm_is_saved_as_one() {
    let sandbox = Sandbox::new();
    let document = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "children": [1] }, {}],
        "extensions": { "VRMC_vrm": { "meta": { "name": "hero" } } },
    });
    fs::write(sandbox.path("hero.vrm"), document.to_string()).unwrap();
    sandbox.run("export hero.vrm -o copy.vrm");
    let bytes = fs::read(sandbox.path("copy.vrm")).unwrap();
    let copy: serde_json::Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    assert_eq!(copy, document);
    let refused = sandbox.command("export arm.glb -o arm.vrm").output().unwrap();
    assert!(refused.status.code() == Some(1) && !sandbox.path("arm.vrm").exists());
}

#[test]
fn controls_in_names_are_escaped() {
    let (sandbox, mut model) = (Sandbox::new(), crate::rigs::arm());
    let name = "é\u{7F}\u{9B}2J\u{202E}\u{2066}\u{200F}\u{61C}\u{2028}";
    model.clips_mut()[0].name = name.into();
    rigview::export::glb(sandbox.path("odd.glb"), &model, Default::default()).unwrap();
    assert_eq!(sandbox.json("info odd.glb")["clips"][0]["name"], name);
    for text in [sandbox.run("info odd.glb --json"), sandbox.run("info odd.glb")] {
        let unusual: String = text.chars().filter(|&character| character > '~').collect();
        assert_eq!(unusual, "é");
    }
}

#[test]
fn a_file_from_outside_is_named_by_export_and_refused_by_every_confined_command() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("download")).unwrap();
    fs::write(sandbox.path("notes.txt"), "a private note of thirty-six letters").unwrap();
    let document = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "../notes.txt", "byteLength": 36 }],
    });
    fs::write(sandbox.path("download/m.gltf"), document.to_string()).unwrap();
    let run = |args: &str| {
        let output = sandbox.command(args).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains("notes.txt, which is outside"), "{args}: {said}");
        output.status.code()
    };
    assert_eq!(run("export download/m.gltf -o open.glb"), Some(0));
    assert_eq!(run("pose download/m.gltf --backend cpu -o open.obj"), Some(0));
    let before = sandbox.files();
    for command in ["export -o a.glb", "pose -o a.obj", "render -o a.png", "info", "check", "bench pose"] {
        assert_eq!(run(&format!("{command} download/m.gltf --confine")), Some(1));
    }
    for option in ["--anim", "--cage"] {
        assert_eq!(run(&format!("pose arm.glb {option} download/m.gltf --confine -o a.obj")), Some(1));
    }
    assert_eq!(sandbox.files(), before);
}
