//! The options that cut, mirror, layer, choose, rename and simplify clips.

use rigview::glam::Vec3;

use crate::failures::assert_fails;
use crate::sandbox::Sandbox;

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

fn distance(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn pose_and_export_apply_the_tools_in_one_order() {
    let sandbox = with_hero();
    let pose = |args: &str| sandbox.pose(&format!("{args} --backend cpu"));
    assert!(
        distance(&pose("hero.glb --clip Wave --trim 0.5.. --time 0.4"), &pose("hero.glb --clip Wave --time 0.9"))
            < 1e-3
    );

    let tools = "--clip Walk --layer Wave:rightshoulder --close-loop --in-place --mirror --trim 0.1..1.1";
    sandbox.run(&format!("export hero.glb {tools} -o all.glb"));
    assert_eq!(clips(&sandbox, "all.glb"), ["Walk 3000"]);
    sandbox.run("export hero.glb --clip Walk --trim 0.1..1.1 --mirror -o cut.glb");
    sandbox.run("export cut.glb --in-place --close-loop -o loop.glb");
    let by_steps = pose("loop.glb --anim hero.glb --clip Walk --layer hero/Wave:RightShoulder --time 1.3");
    assert!(distance(&pose("all.glb --time 1.3"), &by_steps) < 1e-3);
    assert!(distance(&pose(&format!("hero.glb {tools} --time 1.3")), &by_steps) < 1e-3);
    assert!(distance(&pose("loop.glb --time 0.3"), &by_steps) > 0.2);
}

#[test]
fn mirroring_a_file_twice_gives_it_back() {
    let sandbox = with_hero();
    sandbox.run("export hero.glb --mirror -o once.glb");
    sandbox.run("export once.glb --mirror -o twice.glb");
    let [original, once, twice] =
        ["hero", "once", "twice"].map(|name| sandbox.pose(&format!("{name}.glb --clip Wave --time 1 --backend cpu")));
    assert!(distance(&original, &once) > 0.3 && distance(&original, &twice) < 1e-4);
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
        error <= 0.01 && (1e-3..=error).contains(&distance(&original, &small)) && report.contains("keys kept: "),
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
        ("--layer Jump:Head", "there is no clip \"Jump\" to layer"),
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
