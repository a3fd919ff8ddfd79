//! Scene files and `--wander`, through `render` and `bench frame`.

use std::fs;

use crate::pixels::{cover, differing};
use crate::sandbox::Sandbox;

const VERSION_1: &str = include_str!("../fixtures/scene-version-1.toml");
const QUICK: &str = "--no-shadows --no-occlusion --no-antialias";

fn error_of(sandbox: &Sandbox, args: &str) -> String {
    let output = sandbox.command(&format!("render {args} --output never.png")).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{args}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_file_of_version_1_opens_from_any_folder_and_as_windows_saves_it() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("scene.toml"), VERSION_1).unwrap();
    let results = sandbox.json("bench frame scene.toml --frames 0..1 --resolution 64x36");
    assert_eq!((results["instances"].as_u64(), results["lights"].as_u64()), (Some(7), Some(3)));

    fs::create_dir(sandbox.path("scenes")).unwrap();
    let text = VERSION_1.replace("\"bee.glb\"", r"'..\bee.glb'").replace("\"bee.fbx", "\"../bee.fbx");
    let text = format!("\u{feff}{}", Vec::from_iter(text.replace("\"arm", "\"../arm").lines()).join("\r\n"));
    fs::write(sandbox.path("scenes/A.TOML"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    assert_eq!(differing(&sandbox.picture("scene.toml"), &sandbox.picture("scenes/A.TOML"), 0), 0);
    assert!(error_of(&sandbox, "scenes/A.TOML --confine").contains("line 53: `file`: \"..\\\\bee.glb\" is outside"));
}

#[test]
fn a_file_says_what_options_do_and_options_overrule_it() {
    let sandbox = Sandbox::new();
    let text = "version = 1\nwander = true\ntime = 3\ncamera.fov = 40\nlook.exposure = 1\n\
        [[model]]\nfile = 'bee.glb'\ncount = 5\nclips = 'Crawl'";
    fs::write(sandbox.path("scene.toml"), text).unwrap();
    let picture = |args: &str| sandbox.picture(&format!("{args} {QUICK}"));
    let from_file = picture("scene.toml");
    let options = "--wander --time 3 --fov 40 --exposure 1 --instances 5 --clip Crawl";
    assert_eq!(differing(&from_file, &picture(&format!("bee.glb {options}")), 0), 0);
    assert_eq!(differing(&from_file, &picture("scene.toml --time 1 --frames 60..61"), 1), 0);

    // Also with the values that are the defaults.
    let options = "--no-wander --time 0 --fov 26 --exposure 0 --instances 2 --clip Fly";
    let overruled = picture(&format!("scene.toml {options}"));
    assert_eq!(differing(&overruled, &picture(&format!("bee.glb {options}")), 0), 0);
    assert!(differing(&overruled, &from_file, 8) > 1000);
}

#[test]
fn rest_overrules_layers_and_a_wandering_scene_of_fixed_places_is_framed() {
    let sandbox = Sandbox::new();
    let model = "[[model]]\nfile = 'bee.glb'\n[[model.instance]]\nposition = [0, 0, 0]\n";
    fs::write(sandbox.path("plain.toml"), format!("version = 1\n{model}")).unwrap();
    fs::write(sandbox.path("layer.toml"), format!("version = 1\n{model}[[model.layer]]\nclip = 'Fly'")).unwrap();
    let picture = |args: &str| sandbox.picture(&format!("{args} --rest --no-background --view albedo {QUICK}"));
    let plain = picture("plain.toml");
    assert_eq!(differing(&plain, &picture("layer.toml"), 0), 0);
    let [standing, wandering] = [plain, picture("plain.toml --wander")].map(|picture| crate::pixels::cover(&picture));
    assert!((0.7..1.4).contains(&(wandering / standing)), "{wandering} against {standing}");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("broken.glb"), "glTF").unwrap();
    for (old, new, cause) in [
        ("version = 1", "version = 2\nweather = 'rain'", "of version 2"),
        ("seed = 7", "sead = 7", "no key \"sead\" at the top; the keys are: version,"),
        ("heading = 90", "turn = 90", "no key \"turn\" in [model.instance]"),
        ("fov = 35", "fov = '35'", "`fov`: expected a number, not text"),
        ("fov = 35", "fov = nan", "`fov`: expected degrees from 0.1 to 170"),
        ("fov = 35", "fov = 35,5", ""),
        ("wrap = \"loop\"", "wrap = 'bounce'", "expected one of \"loop\", \"once\", \"ping-pong\""),
        ("target = [0, 0.2, 0]", "target = [0, 0]", "expected 3 numbers, not 2"),
        ("count = 6", "count = 99_999_999_999", "from 1 to 1000000"),
        ("index = 1", "index = 6", "from 0 to 5"),
        ("file = \"arm.glb\"", "file = 'leg.glb'", "cannot read leg.glb"),
        ("anim = [\"bee.fbx\"]", "anim = 'broken.glb'", "cannot read broken.glb"),
        ("Idle = 1,", "Nap = 1,", "there is no clip \"Nap\"; the clips are: "),
        ("clip = \"Fly\"", "clip = 'Swim'", "there is no clip \"Swim\""),
        ("joint = \"Head\"", "joint = 'Horn'", "there is no joint \"Horn\""),
        ("joint = \"LeftForewing\"", "joint = 'Fin'", "there is no joint \"Fin\""),
        ("clips = \"Idle\"", "clips = 'Nap'", "there is no clip \"Nap\""),
        ("view = \"shaded\"", "weights = 'Fin'", "there is no joint \"Fin\""),
        ("hide = []", "hide = ['Hat']", "\"Hat\""),
    ] {
        fs::write(sandbox.path("scene.toml"), VERSION_1.replacen(old, new, 1)).unwrap();
        let line = VERSION_1.lines().position(|line| line.contains(old)).unwrap() + 1;
        let error = error_of(&sandbox, "scene.toml");
        assert!(error.contains(&format!("scene.toml, line {line}: ")) && error.contains(cause), "{new}: {error}");
    }
    assert!(error_of(&sandbox, "scene.toml bee.glb").contains("no other file can be given with it"));
}

#[test]
fn a_wandering_crowd_fills_the_picture() {
    let sandbox = Sandbox::new();
    let picture = sandbox.picture(&format!("bee.glb --wander --instances 400 --no-background {QUICK}"));
    assert!(cover(&picture) > 0.04, "it covers {}", cover(&picture));
    // In each ninth of it.
    for (column, row) in (0..9).map(|index| (index % 3, index / 3)) {
        let is_inside = |index: usize| (index % 160 * 3 / 160, index / 160 * 3 / 90) == (column, row);
        let covered =
            crate::pixels::all(&picture).iter().enumerate().filter(|&(index, pixel)| is_inside(index) && pixel[3] > 0);
        assert!(covered.count() > 20, "column {column}, row {row}");
    }
}

#[test]
fn the_shipped_scene_needs_only_its_own_folder() {
    let (sandbox, scene) = (Sandbox::new(), std::path::absolute("assets/plaza.toml").unwrap());
    let mut command = sandbox.command("bench frame --confine --instances 2 --frames 0..1 --resolution 64x36 --json");
    let output = command.arg(scene).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["instances"], 12);
}
