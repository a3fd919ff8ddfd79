//! A scratch folder to run the program in.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use rigview::glam::Vec3;
use rigview::model::Image;

pub struct Sandbox {
    folder: tempfile::TempDir,
    /// Where the viewer keeps its recovery files.
    state: tempfile::TempDir,
    variables: HashMap<&'static str, OsString>,
}

impl Sandbox {
    /// It holds `bee.glb`, `bee.fbx`, and `arm.glb` with the clips "twist" and "bend" of one second.
    pub fn new() -> Self {
        let [folder, state] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let sandbox = Self { folder, state, variables: HashMap::new() };
        for extension in ["glb", "fbx"] {
            std::fs::copy(
                Path::new("assets/insect").with_extension(extension),
                sandbox.path("bee").with_extension(extension),
            )
            .unwrap();
        }
        rigview::export::glb(sandbox.path("arm.glb"), &crate::rigs::arm(), Default::default()).unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// For every later run.
    #[cfg(target_os = "linux")]
    pub fn set_variable(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.insert(name, value.into());
    }

    /// The program with these arguments, split at white space, and on Linux with no display.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rigview"));
        command.args(args.split_whitespace()).current_dir(self.folder.path());
        command.env("XDG_STATE_HOME", self.state.path()).env("APPDATA", self.state.path());
        // The runs share the driver's cache of compiled shaders.
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.envs(&self.variables);
        command
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub fn run(&self, args: &str) -> String {
        let output = self.command(args).output().unwrap();
        assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, args: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{args} --json"))).unwrap()
    }

    #[track_caller]
    pub fn picture(&self, args: &str) -> Image {
        self.run(&format!("render {args} --resolution 160x90 --validate --output picture.png"));
        crate::pixels::open(&self.path("picture.png"))
    }

    #[track_caller]
    pub fn pose(&self, args: &str) -> Vec<Vec3> {
        self.run(&format!("pose {args} --validate --output pose.obj"));
        let point =
            |line: &str| Vec3::from_slice(&line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>());
        std::fs::read_to_string(self.path("pose.obj"))
            .unwrap()
            .lines()
            .filter_map(|line| line.strip_prefix("v "))
            .map(point)
            .collect()
    }

    /// In order.
    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .folder
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

/// The farthest that a vertex of one pose is from the same vertex of the other.
#[track_caller]
pub fn max_distance(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// Polls until another process has done something. The limit only keeps a failure from hanging.
#[cfg(unix)]
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !has_happened() {
        assert!(start.elapsed().as_secs() < 90, "{what} never happened");
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
