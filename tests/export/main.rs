//! Files written through the public API, and read back.

#[path = "../common/rigs.rs"]
#[allow(dead_code, reason = "other tests use the other rigs")]
mod rigs;

#[path = "../import/support/document.rs"]
#[allow(dead_code, reason = "the tests of import use the rest")]
mod document;

#[cfg(target_os = "linux")]
mod files;
mod films;
mod glb;
mod glb_budgets;
mod glb_clips;
mod glb_materials;
mod gltf_sources;
mod obj;
mod props;

use std::path::Path;

use rigview::animation::Player;
use rigview::export::{self, GlbOptions, GlbReport};
use rigview::glam::{Affine3A, Vec3};
use rigview::math::Bounds;
use rigview::model::{Image, Mesh, Model};
use rigview::skinning::{Deformer, Method, Poser};

fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    Image { width, height, rgba: (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect() }
}

/// The names in a folder, hidden ones too.
fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// A model saved as GLB and opened again.
struct Saved {
    model: Model,
    json: serde_json::Value,
    buffer: Vec<u8>,
    report: GlbReport,
}

impl Saved {
    /// The bytes of the buffer view with this index.
    fn view(&self, index: &serde_json::Value) -> &[u8] {
        let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"][number(index)];
        &self.buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])]
    }
}

fn save(model: &Model, options: GlbOptions) -> Saved {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.glb");
    let report = export::glb(&path, model, options).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    let glb = gltf::Glb::from_slice(&bytes).unwrap();
    let (json, buffer) = (serde_json::from_slice(&glb.json).unwrap(), glb.bin.unwrap_or_default().into_owned());
    Saved { model: rigview::import::load(&path).unwrap(), json, buffer, report }
}

/// At rest, and in each clip at even steps, at some keys and just before them.
fn sample_players(model: &Model) -> Vec<Player> {
    let mut players = vec![Player::REST];
    for (index, clip) in model.clips().iter().enumerate() {
        let keys = clip.key_times();
        let keys = keys.iter().step_by(1 + keys.len() / 12).flat_map(|&key| [key.next_down(), key]);
        let steps = (0..=23).map(|step| clip.duration * step as f32 / 23.0);
        players.extend(keys.chain(steps).map(|time| Player::once_at(index, time.into())));
    }
    players
}

/// Where each mesh's vertices are.
fn positions(model: &Model, player: &Player) -> Vec<Vec<Vec3>> {
    let palette = Poser::default().play(model, player, Affine3A::IDENTITY).clone();
    let mut vertices = Deformer::new(model.clone(), Method::Linear).deformed(&palette).into_iter();
    let of_mesh = |mesh: &Mesh| vertices.by_ref().take(mesh.vertices.len()).map(|vertex| vertex.position).collect();
    model.meshes().iter().map(of_mesh).collect()
}

/// The farthest that a vertex of `copy` is from the same vertex of `source`, at any sampled time.
/// Their meshes may come in different orders.
fn max_distance(source: &Model, copy: &Model) -> f32 {
    assert_eq!(source.vertex_count(), copy.vertex_count());
    let distance = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.distance(*b)).max_by(f32::total_cmp);
    let distances = |player: &Player| {
        let copies = positions(copy, player);
        positions(source, player).into_iter().map(move |mesh| {
            let alike = copies.iter().filter(|copy| copy.len() == mesh.len());
            alike.filter_map(|copy| distance(&mesh, copy)).min_by(f32::total_cmp).unwrap()
        })
    };
    sample_players(source).iter().flat_map(distances).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
fn assert_poses_alike(source: &Model, copy: &Model) {
    let lengths =
        |model: &Model| model.clips().iter().map(|clip| (clip.name.clone(), clip.duration)).collect::<Vec<_>>();
    assert_eq!(lengths(source), lengths(copy));
    let diagonal = positions(source, &Player::REST).into_iter().flatten().collect::<Bounds>().diagonal();
    let distance = max_distance(source, copy);
    assert!(distance <= 1e-4 * diagonal, "off by {distance} in {diagonal}");
}
