//! The options that cut, mirror, layer, choose, rename and simplify clips.

use rigview::animation::{Interpolation, Track};
use rigview::glam::Vec3;
use serde_json::json;

use crate::failures::assert_fails;
use crate::sandbox::{Sandbox, max_distance};

fn with_hero() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::copy("assets/humanoid.glb", sandbox.path("hero.glb")).unwrap();
    sandbox
}

/// Each name, with its duration in milliseconds.
fn clips(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let model = rigview::import::load(sandbox.path(file)).unwrap();
    model.clips().iter().map(|clip| format!("{} {:.0}", clip.name, clip.duration * 1000.0)).collect()
}

#[test]
fn pose_and_export_apply_the_tools_in_one_order() {
    let sandbox = with_hero();
    let pose = |args: &str| sandbox.pose(&format!("{args} --backend cpu"));
    assert!(
        max_distance(&pose("hero.glb --clip Wave --trim 0.5.. --time 0.4"), &pose("hero.glb --clip Wave --time 0.9"))
            < 1e-3
    );

    let tools = "--clip Walk --layer Wave:rightshoulder --close-loop --in-place --mirror --trim 0.1..1.1";
    sandbox.run(&format!("export hero.glb {tools} -o all.glb"));
    assert_eq!(clips(&sandbox, "all.glb"), ["Walk 3000"]);
    sandbox.run("export hero.glb --clip Walk --trim 0.1..1.1 --mirror -o cut.glb");
    sandbox.run("export cut.glb --in-place --close-loop -o loop.glb");
    let by_steps = pose("loop.glb --anim hero.glb --clip Walk --layer hero/Wave:RightShoulder --time 1.3");
    assert!(max_distance(&pose("all.glb --time 1.3"), &by_steps) < 1e-3);
    assert!(max_distance(&pose(&format!("hero.glb {tools} --time 1.3")), &by_steps) < 1e-3);
    assert!(max_distance(&pose("loop.glb --time 0.3"), &by_steps) > 0.2);
}

#[test]
fn mirroring_a_file_twice_gives_it_back() {
    let sandbox = with_hero();
    sandbox.run("export hero.glb --mirror -o once.glb");
    sandbox.run("export once.glb --mirror -o twice.glb");
    let [original, once, twice] =
        ["hero", "once", "twice"].map(|name| sandbox.pose(&format!("{name}.glb --clip Wave --time 1 --backend cpu")));
    assert!(max_distance(&original, &once) > 0.3 && max_distance(&original, &twice) < 1e-4);
}

#[test]
fn export_chooses_renames_and_simplifies() {
    let sandbox = with_hero();
    sandbox.run("export hero.glb --clip Run --clip 0 --rename Walk=Run --rename Run=a=b -o two.glb");
    assert_eq!(clips(&sandbox, "two.glb"), ["Run 1100", "a=b 700"]);
    let output = sandbox.command("export hero.glb --trim 1..2 -o cut.glb").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("\"Run\" is not trimmed") && said.contains("\"Walk\" ends at 1.100 s"), "{said}");
    assert_eq!(clips(&sandbox, "cut.glb"), ["Walk 100", "Run 700", "Wave 1000"]);

    let report = sandbox.run("export hero.glb --clip Run --simplify 0.01 -o small.glb");
    let error: f32 = report.split_whitespace().nth(5).unwrap().parse().unwrap();
    let [original, small] =
        ["hero", "small"].map(|name| sandbox.pose(&format!("{name}.glb --clip Run --time 0.41 --backend cpu")));
    assert!(
        error <= 0.01 && (1e-3..=error).contains(&max_distance(&original, &small)) && report.contains("keys kept: "),
        "{report}"
    );
}

#[test]
fn mistakes_are_named() {
    let sandbox = with_hero();
    let run = |args: &str| sandbox.command(&format!("export hero.glb -o out.glb {args}")).output().unwrap();
    for (args, cause) in [
        ("--clip Jump", "there is no clip \"Jump\"; the clips are: \"Walk\""),
        ("--clip Run --trim 1..2", "cannot trim clip \"Run\": it lasts 0.700 s"),
        ("--layer Jump:Head", "there is no clip \"Jump\"; the clips are: \"Walk\""),
        ("--additive Wave:Tail", "there is no joint \"Tail\""),
        ("--rename Jump=Hop", "there is no clip \"Jump\""),
        ("--rename Walk=Run", "two clips would be named \"Run\""),
        ("--clip Run --rename Walk=Go", "--clip leaves it out"),
    ] {
        assert_fails(&run(args), cause);
    }
    for args in
        ["--trim 2..1", "--trim 1", "--trim -1..1", "--trim nan..1", "--rename Walk", "--rename Walk=", "--simplify -1"]
    {
        assert_eq!(run(args).status.code(), Some(2), "{args}");
    }
    assert!(!sandbox.path("out.glb").exists());
}

fn notes(sandbox: &Sandbox, args: &str) -> String {
    let output = sandbox.command(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_layer_plays_its_clip_as_it_was_loaded() {
    let sandbox = with_hero();
    sandbox.run("export hero.glb --layer Wave:RightShoulder --mirror -o all.glb");
    sandbox.run("export hero.glb --clip Run --layer Wave:RightShoulder --mirror -o one.glb");
    assert_eq!(clips(&sandbox, "all.glb"), ["Walk 3300", "Run 2800", "Wave 2400"]);
    let [all, one] = ["all", "one"].map(|name| sandbox.pose(&format!("{name}.glb --clip Run --time 1 --backend cpu")));
    assert!(max_distance(&all, &one) < 1e-5);
}

#[test]
fn a_shorter_layer_that_opens_the_loop_is_noted_or_closed() {
    let sandbox = with_hero();
    for (option, is_open) in [("", true), ("--close-loop", false)] {
        let said = notes(&sandbox, &format!("export hero.glb --clip Walk --layer Run:Spine -o out.glb {option}"));
        let [first, last] = [0.0, 1.0999].map(|time| sandbox.pose(&format!("out.glb --time {time} --backend cpu")));
        assert_eq!(said.contains("ends in the middle of layer \"Run\""), is_open, "{said}");
        assert_eq!(max_distance(&first, &last) > 0.005, is_open);
    }
}

#[test]
fn a_shorter_layer_that_travels_is_noted() {
    let sandbox = Sandbox::new();
    let mut model = rigview::import::load("assets/humanoid.glb").unwrap();
    let (run, hips) = (model.find_clip("Run").unwrap(), model.skeleton().find("Hips").unwrap());
    let tracks = model.clips_mut()[run].nodes.iter_mut().find(|own| own.node == hips).unwrap();
    tracks.translation = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::Y), (0.7, Vec3::new(0.0, 1.0, 2.0))]);
    rigview::export::glb(sandbox.path("hero.glb"), &model, Default::default()).unwrap();
    for (layer, jumps) in [("Run", true), ("Run:Hips", true), ("Run:Spine", false)] {
        let said = notes(&sandbox, &format!("export hero.glb --clip Wave --layer {layer} -o out.glb"));
        assert_eq!(said.contains("jumps back"), jumps, "{layer}: {said}");
    }
}

#[test]
fn a_joint_has_the_same_number_after_a_prop_is_attached() {
    let sandbox = with_hero();
    std::fs::write(sandbox.path("stick.obj"), "v 0 0 0\nv 0.1 0 0\nv 0 2 0\nf 1 2 3\n").unwrap();
    let model = rigview::import::load("assets/humanoid.glb").unwrap();
    let pose = |[hand, arm]: [String; 2]| {
        let options = format!("--clip Run --attach stick.obj:Hips --attach stick.obj:{hand} --layer Wave:{arm}");
        sandbox.run(&format!("export hero.glb {options} -o out.glb"));
        ["out.glb".into(), format!("hero.glb {options}")]
            .map(|own| sandbox.pose(&format!("{own} --time 1 --backend cpu")))
    };
    let names = ["LeftHand", "RightShoulder"];
    let by_number = pose(names.map(|name| format!("#{}", model.skeleton().find(name).unwrap().0)));
    assert_eq!(by_number, pose(names.map(String::from)));
}

#[test]
fn the_weights_of_expressions_are_swapped_and_never_moved() {
    let sandbox = Sandbox::new();
    // The times, and then the translations of the hips and of the three expressions.
    let keys: [&[f32]; 5] = [
        &[0.0, 1.0],
        &[0.0, 1.0, 0.0, 2.0, 1.0, 2.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        &[0.5, 0.0, 0.0, 0.75, 0.0, 0.0],
        &[0.25, 0.0, 0.0, 0.0, 0.0, 0.0],
    ];
    let bytes: Vec<u8> = keys.concat().into_iter().flat_map(f32::to_le_bytes).collect();
    std::fs::write(sandbox.path("face.bin"), &bytes).unwrap();
    let times = json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]});
    let values = (0..4).map(
        |node| json!({"bufferView": 0, "byteOffset": 8 + 24 * node, "componentType": 5126, "count": 2, "type": "VEC3"}),
    );
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1, 2, 3]}],
        "nodes": [
            {"name": "hips", "translation": [0, 1, 0], "children": [4, 5]}, {"name": "a"}, {"name": "b"}, {"name": "c"},
            {"name": "leg.L", "translation": [0.2, -1, 0]}, {"name": "leg.R", "translation": [-0.2, -1, 0]},
        ],
        "buffers": [{"uri": "face.bin", "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": Vec::from_iter([times].into_iter().chain(values)),
        "animations": [{
            "samplers": ([1, 2, 3, 4].map(|output| json!({"input": 0, "output": output}))),
            "channels": ([0, 1, 2, 3].map(|node| json!({"sampler": node, "target": {"node": node, "path": "translation"}}))),
        }],
        "extensionsUsed": ["VRMC_vrm_animation"],
        "extensions": {"VRMC_vrm_animation": {"specVersion": "1.0", "expressions": {
            "preset": {"blinkLeft": {"node": 2}, "blinkRight": {"node": 3}}, "custom": {"smirk": {"node": 1}},
        }}},
    });
    std::fs::write(sandbox.path("face.gltf"), document.to_string()).unwrap();
    for (option, hips, sources) in
        [("--mirror", [-2.0, 1.0, 2.0], [2, 4, 3]), ("--in-place", [0.0, 1.0, 0.0], [2, 3, 4])]
    {
        sandbox.run(&format!("export face.gltf {option} -o out.vrma"));
        let model = rigview::import::load(sandbox.path("out.vrma")).unwrap();
        let values = |name: &str| {
            let tracks = model.clips()[0].nodes.iter().find(|own| model.skeleton().name(own.node) == name);
            tracks.unwrap().translation.values()
        };
        assert!(values("hips").last().unwrap().distance(hips.into()) < 1e-3, "{option}: {:?}", values("hips"));
        for (name, source) in ["a", "b", "c"].into_iter().zip(sources) {
            assert_eq!(values(name), Vec::from_iter(keys[source].chunks(3).map(Vec3::from_slice)), "{option}: {name}");
        }
    }
}
