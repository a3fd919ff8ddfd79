//! `--attach` and `--hide`.

use crate::failures::assert_fails;
use crate::sandbox::Sandbox;

fn with_props() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::copy("tests/fixtures/formats/arm.fbx", sandbox.path("arm.fbx")).unwrap();
    std::fs::write(sandbox.path("sword.obj"), "v 0 0 0\nv 0.1 0 0\nv 0 2 0\nf 1 2 3\n").unwrap();
    sandbox
}

#[test]
fn pose_and_export_give_the_prop_in_place_of_the_hidden_mesh() {
    let sandbox = with_props();
    let options = "--attach sword.obj:Elbow --hide arm";
    sandbox.run(&format!("export arm.fbx {options} -o armed.glb"));
    // The elbow is 2 m up in a file of centimetres, and has turned a quarter about Z.
    let expected = [[0.0, 2.0, 0.0], [0.0, 2.1, 0.0], [-2.0, 2.0, 0.0]];
    for model in [format!("arm.fbx {options}"), "armed.glb".into()] {
        let points = sandbox.pose(&format!("{model} --time 1 --backend cpu"));
        assert_eq!(points.len(), 3);
        assert!(
            points.iter().zip(expected).all(|(point, expected)| point.distance(expected.into()) < 1e-4),
            "{points:?}"
        );
    }
}

#[test]
fn a_wrong_name_is_an_error_that_lists_the_choices() {
    let sandbox = with_props();
    for (options, cause) in [
        ("--attach sword.obj:wrist", r#"no joint "wrist"; the joints are: "shoulder", "elbow""#),
        ("--attach axe.obj:elbow", "axe.obj"),
        ("--hide leg", r#"no mesh "leg"; the meshes are: "arm""#),
    ] {
        assert_fails(&sandbox.command(&format!("export arm.fbx {options} -o out.glb")).output().unwrap(), cause);
    }
}

#[test]
fn a_bare_skeleton_keeps_its_joints_under_a_prop() {
    let sandbox = with_props();
    let bvh = "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nJOINT hand\n{\nOFFSET 0 1 0\n\
        CHANNELS 3 Zrotation Xrotation Yrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n}\n\
        MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0 0 0\n10 0 0 20 0 0\n";
    std::fs::write(sandbox.path("bare.bvh"), bvh).unwrap();
    sandbox.run("export bare.bvh --attach sword.obj:hand -o armed.glb");
    sandbox.run("export armed.glb -o again.glb");
    let [bare, armed, again] = ["bare.bvh", "armed.glb", "again.glb"].map(|file| {
        let model = rigview::import::load(sandbox.path(file)).unwrap();
        Vec::from_iter(model.joints().iter().map(|&joint| model.skeleton().name(joint).to_owned()))
    });
    assert!(bare.len() >= 2 && armed == bare && again == bare, "{bare:?} {armed:?} {again:?}");
}
