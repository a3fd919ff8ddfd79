//! However a file is cut or corrupted, loading gives a usable model or an error.

use std::fs;

use fastrand::Rng;
use rigview::import::{self, ImportError, Importer};
use rigview::model::Model;

use crate::support::*;

const NUMBERS: [&str; 10] = ["0", "1", "2", "-1", "7", "65536", "4294967295", "1e39", "0.5", "99999999999999999999"];

fn corrupted(original: &[u8], seed: u64) -> Vec<u8> {
    let mut random = Rng::with_seed(seed);
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        let end = bytes.len().min(at + random.usize(1..40));
        match random.u8(..8) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] ^= 1 << random.u8(..8),
            2 => bytes[at..end].iter_mut().take(4).for_each(|byte| *byte = random.u8(..)),
            3 => drop(bytes.drain(at + 1..end)),
            4 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            // Another number leaves text well formed, and so reaches past the parser.
            _ => {
                let starts_number = |at: &usize| bytes[*at].is_ascii_digit() && !bytes[at - 1].is_ascii_alphanumeric();
                let Some(start) = (at.max(1)..bytes.len()).find(starts_number) else { continue };
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + length, NUMBERS[random.usize(..NUMBERS.len())].bytes());
            }
        }
    }
    bytes
}

/// Some of the corrupted files must load and some must not, or the test has shown little.
fn check_corrupted(name: &str, original: &[u8], seeds: u64, load: impl Fn(&[u8]) -> Result<Model, ImportError>) {
    let mut loaded = 0;
    for seed in 0..seeds {
        // Shown only if the test fails.
        println!("{name}, seed {seed}");
        match load(&corrupted(original, seed)) {
            Ok(model) => {
                assert_eq!(posed(&model, 0, 0.5).len(), model.vertex_count());
                let mut meshes = model.meshes().iter();
                assert!(
                    meshes.all(|mesh| mesh
                        .triangles
                        .as_flattened()
                        .iter()
                        .all(|&at| (at as usize) < mesh.vertices.len()))
                );
                loaded += 1;
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
        }
    }
    assert!(0 < loaded && loaded < seeds, "{name}: {loaded} of {seeds} loaded");
}

fn check_corrupted_bytes(importer: &Importer, name: &str, original: &[u8], seeds: u64) {
    check_corrupted(name, original, seeds, |bytes| importer.load_bytes(name, bytes));
}

#[test]
fn gltf() {
    check_corrupted_bytes(&Importer::default(), "arm.gltf", arm::gltf().text().as_bytes(), 3000);
    for name in ["poses/sparse-morphs.gltf", "poses/cubic-morph-weights.gltf", "packed/meshopt.glb", "packed/draco.glb"]
    {
        check_corrupted_bytes(&Importer::default(), name, &read(name), 1000);
    }
}

#[test]
fn vrm() {
    let bake = |mut model: Model| {
        *model.clips_mut() = model.clips().iter().map(|clip| rigview::motion::bake_vrm(&model, clip)).collect();
        model
    };
    for name in ["vrm/doll.vrm", "vrm/greet.vrma"] {
        check_corrupted(name, &read(name), 1000, |bytes| Importer::default().load_bytes(name, bytes).map(bake));
    }
}

#[test]
fn fbx() {
    check_corrupted_bytes(&Importer::default(), "arm.fbx", &read("formats/arm.fbx"), 3000);
    check_corrupted_bytes(&Importer::default(), "insect.fbx", &fs::read(asset("insect.fbx")).unwrap(), 100);
}

#[test]
fn bvh() {
    check_corrupted_bytes(&Importer::default(), "arm.bvh", &read("formats/arm.bvh"), 3000);
}

#[test]
fn collada() {
    check_corrupted_bytes(&Importer::default(), "arm.dae", &read("formats/arm.dae"), 3000);
}

#[test]
#[cfg(feature = "usd")]
fn usd() {
    let load = |name: &str, bytes: &[u8]| {
        let result = Importer::default().load_bytes(name, bytes);
        // That error stands for a panic on the reader's thread.
        assert!(!result.as_ref().is_err_and(|error| error.to_string().contains("the USD library failed")));
        result
    };
    for name in ["formats/arm.usda", "formats/arm.usdc", "usd/traits.usda", "usd/traits.usdc", "usd/traits-0.4.usdc"] {
        check_corrupted(name, &read(name), 1000, |bytes| load(name, bytes));
    }
    let package = zipped(&[("traits.usdc", &read("usd/traits.usdc")), ("paint.png", &png(&[[9; 4]]))]);
    check_corrupted("traits.usdz", &package, 500, |bytes| load("traits.usdz", bytes));
}

#[test]
#[cfg(not(feature = "usd"))]
fn usd_without_its_feature() {
    assert_refused(import::load(fixture("formats/arm.usdc")), "lacks the `usd` feature");
}

#[test]
fn rig_folders() {
    for name in RIG_FILES {
        let scratch = Scratch::new();
        let folder = scratch.write_rig("");
        check_corrupted(name, &read(&format!("rig-folder/{name}")), 300, |bytes| {
            scratch.write(name, bytes);
            import::load(&folder)
        });
    }
}

#[test]
// Elsewhere nothing limits the memory that a corrupted count asks for.
#[cfg(all(target_os = "linux", feature = "assimp", feature = "window"))]
fn assimps_formats() {
    for name in ["arm.x", "arm.md5mesh", "arm.md5anim", "arm.obj"] {
        check_corrupted_bytes(&crate::child::isolated(), name, &read(&format!("formats/{name}")), 100);
    }
}
