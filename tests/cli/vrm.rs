//! VRM avatars on the command line.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, max_distance};

fn with_doll() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["doll.vrm", "greet.vrma"] {
        fs::copy(format!("tests/fixtures/vrm/{name}"), sandbox.path(name)).unwrap();
    }
    sandbox
}

#[test]
fn info_names_the_authors_and_the_licence() {
    let sandbox = with_doll();
    let (text, info) = (sandbox.run("info doll.vrm"), sandbox.json("info doll.vrm"));
    assert!(text.contains("Ann, Bo") && text.contains("https://vrm.dev/licenses/1.0/"), "{text}");
    assert_eq!(info["vrm"]["authors"], json!(["Ann", "Bo"]));
    assert_eq!((&info["morphs"], &info["expressions"]), (&json!(["smile", "blink"]), &json!(["happy", "blink"])));
    assert_eq!((&info["spring_joints"], &info["constraints"]), (&json!(2), &json!(1)));
    assert!(sandbox.json("info arm.glb")["vrm"].is_null());
}

#[test]
fn a_glb_has_the_springs_as_keys_and_a_vrm_as_springs() {
    let sandbox = with_doll();
    let pose = |args: &str| sandbox.pose(&format!("{args} --clip shake --time 0.3 --backend cpu"));
    let (sprung, stiff) = (pose("doll.vrm --trim 0.1..0.7"), pose("doll.vrm --trim 0.1..0.7 --no-springs"));
    assert!(max_distance(&sprung, &stiff) > 0.02);
    for output in ["baked.glb", "saved.vrm", "stiff.glb --no-springs"] {
        sandbox.run(&format!("export doll.vrm --trim 0.1..0.7 -o {output}"));
    }
    let cases = [
        ("baked.glb", &sprung),
        ("baked.glb --no-springs", &sprung),
        ("saved.vrm", &sprung),
        ("saved.vrm --no-springs", &stiff),
        ("stiff.glb", &stiff),
    ];
    for (args, expected) in cases {
        assert!(max_distance(&pose(args), expected) < 1e-4, "{args}");
    }
    sandbox.run("diff baked.glb saved.vrm");
}

#[test]
fn an_animations_expressions_play_and_are_saved() {
    let sandbox = with_doll();
    let pose = |args: &str| sandbox.pose(&format!("{args} --clip greet --time 1 --backend cpu"));
    let smiling = pose("doll.vrm --anim greet.vrma");
    // The face is the second triangle, and the smile lifts one of its corners by 0.08 m.
    assert!((smiling[3].distance(smiling[4]) - 0.1f32.hypot(0.08)).abs() < 1e-4);
    sandbox.run("export doll.vrm --anim greet.vrma --simplify 0.0001 -o saved.vrm");
    assert!(max_distance(&pose("saved.vrm")[3..], &smiling[3..]) < 2e-4);
}
