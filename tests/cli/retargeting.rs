//! `--anim` from another skeleton, its options, and the map in `info`.

use crate::failures::assert_fails;
use crate::sandbox::Sandbox;

fn with_characters() -> Sandbox {
    let sandbox = Sandbox::new();
    for (asset, name) in [("gnome", "gnome.glb"), ("humanoid", "moves.glb")] {
        std::fs::copy(format!("assets/{asset}.glb"), sandbox.path(name)).unwrap();
    }
    sandbox
}

#[test]
fn info_shows_the_map_or_null() {
    let sandbox = with_characters();
    assert_eq!(sandbox.json("info gnome.glb")["humanoid"]["left_lower_leg"], "shin.L");
    assert!(sandbox.json("info bee.glb")["humanoid"].is_null());
    assert!(sandbox.run("info gnome.glb").contains("shin.L"));
}

#[test]
fn one_line_says_that_clips_were_retargeted() {
    let output = with_characters().command("export gnome.glb --anim moves.glb -o out.glb").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && said.lines().count() == 1 && said.contains("retargeted as a humanoid"),
        "{said}"
    );
}

#[test]
fn the_foot_lock_and_a_joint_map_change_the_pose() {
    let sandbox = with_characters();
    // As Windows saves it.
    std::fs::write(sandbox.path("map.toml"), "\u{feff}version = 1\r\n[joints]\r\n'shin.L' = ''\r\n").unwrap();
    let pose = |more: &str| {
        sandbox.pose(&format!("gnome.glb --anim moves.glb --clip moves/Walk --time 0.6 --backend cpu{more}"))
    };
    let plain = pose("");
    for option in [" --no-foot-lock", " --joint-map map.toml"] {
        assert!(plain.iter().zip(pose(option)).any(|(a, b)| a.distance(b) > 0.002), "{option}");
    }
}

#[test]
fn a_missing_map_and_an_unsound_pairing_are_errors() {
    let sandbox = with_characters();
    for (words, cause) in
        [("gnome.glb --anim moves.glb --joint-map no.toml", "no.toml"), ("bee.glb --anim moves.glb", "--joint-map")]
    {
        assert_fails(&sandbox.command(&format!("export {words} -o out.glb")).output().unwrap(), cause);
    }
}

#[test]
fn the_benchmark_times_loading_and_retargeting() {
    let results = with_characters().json("bench retarget gnome.glb --anim moves.glb --frames 0..1");
    assert!(results["load_ms"].as_f64().unwrap() > 0.0 && results["retarget_ms"].as_f64().unwrap() > 0.0);
}
