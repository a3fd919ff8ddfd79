//! Writes a large rig as a GLB, or times the loading of a file. `docs/formats.md` has the figures.
//!
//!     cargo run --release --example large_rig -- FILE.glb VERTICES JOINTS CLIPS
//!     cargo run --release --example large_rig -- FILE.glb

use std::error::Error;
use std::f32::consts::TAU;
use std::time::Instant;
use std::{env, fs};

use bytemuck::Pod;
use rigview::glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

/// Vertices around the tube.
const RING: usize = 100;
/// In each track, over one second.
const KEYS: usize = 31;
const BONE_LENGTH: f32 = 0.1;

// glTF's numbers for component types.
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;

fn main() -> Result<(), Box<dyn Error>> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [path] => time_loading(path),
        [path, vertices, joints, clips] => {
            Ok(fs::write(path, rig(vertices.parse()?, joints.parse()?, clips.parse()?))?)
        }
        _ => Err("usage: large_rig FILE.glb [VERTICES JOINTS CLIPS]".into()),
    }
}

fn time_loading(path: &str) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let model = rigview::import::load(path)?;
    let seconds = start.elapsed().as_secs_f64();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim);
    let (vertices, joints, clips) = (model.vertex_count(), model.joints().len(), model.clips().len());
    println!("{vertices} vertices, {joints} joints, {clips} clips: {seconds:.3} s, peak memory {peak}");
    Ok(())
}

/// A tube around a chain of joints, each of which turns in every clip.
fn rig(vertices: usize, joints: usize, clips: usize) -> Vec<u8> {
    let mut glb = Glb::default();
    let primitive = tube(&mut glb, vertices / RING, joints);
    let binds = (1..=joints).map(|depth| Mat4::from_translation(Vec3::NEG_Y * BONE_LENGTH * depth as f32));
    let skin = json!({ "joints": Vec::from_iter(0..joints), "inverseBindMatrices": glb.accessor(F32, "MAT4", binds) });
    let joint = |joint: usize| {
        let mut node = json!({ "name": format!("joint {joint}"), "translation": Vec3::Y * BONE_LENGTH });
        if joint + 1 < joints {
            node["children"] = json!([joint + 1]);
        }
        node
    };
    let nodes: Vec<Value> = (0..joints).map(joint).chain([json!({ "mesh": 0, "skin": 0 })]).collect();
    let animations: Vec<Value> = (0..clips).map(|index| clip(&mut glb, index, joints)).collect();
    glb.finish(json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, joints] }],
        "nodes": nodes,
        "meshes": [{ "primitives": [primitive] }],
        "skins": [skin],
        "animations": animations,
    }))
}

fn tube(glb: &mut Glb, rings: usize, joints: usize) -> Value {
    let vertices = || 0..rings * RING;
    let along = |vertex: usize| (vertex / RING) as f32 / rings as f32 * joints as f32;
    let outward = |vertex: usize| Quat::from_rotation_y((vertex % RING) as f32 / RING as f32 * TAU) * Vec3::X;
    let position = |vertex| outward(vertex) + Vec3::Y * BONE_LENGTH * along(vertex);
    let nearest = |vertex| [0, 1, 2, 3].map(|step| ((along(vertex) as usize + step) % joints) as u16);
    let quad = |vertex: usize| {
        let next = vertex / RING * RING + (vertex + 1) % RING;
        [vertex, next, vertex + RING, next, next + RING, vertex + RING].map(|corner| corner as u32)
    };
    json!({
        "attributes": {
            "POSITION": glb.accessor(F32, "VEC3", vertices().map(position)),
            "NORMAL": glb.accessor(F32, "VEC3", vertices().map(outward)),
            "JOINTS_0": glb.accessor(U16, "VEC4", vertices().map(nearest)),
            "WEIGHTS_0": glb.accessor(F32, "VEC4", vertices().map(|_| [0.4f32, 0.3, 0.2, 0.1])),
        },
        "indices": glb.accessor(U32, "SCALAR", (0..rings.saturating_sub(1) * RING).flat_map(quad)),
    })
}

fn clip(glb: &mut Glb, index: usize, joints: usize) -> Value {
    let times = || (0..KEYS).map(|key| key as f32 / (KEYS - 1) as f32);
    let input = glb.accessor(F32, "SCALAR", times());
    let sampler = |joint: usize| {
        let turn = |time: f32| Quat::from_rotation_z((time * TAU + (joint + index) as f32 * 0.05).sin() * 0.02);
        json!({ "input": input, "output": glb.accessor(F32, "VEC4", times().map(turn)) })
    };
    let channel = |joint: usize| json!({ "sampler": joint, "target": { "node": joint, "path": "rotation" } });
    json!({ "samplers": Vec::from_iter((0..joints).map(sampler)), "channels": Vec::from_iter((0..joints).map(channel)) })
}

#[derive(Default)]
struct Glb {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Glb {
    fn accessor<T: Pod>(&mut self, component: u32, shape: &str, elements: impl Iterator<Item = T>) -> usize {
        let (index, elements) = (self.views.len(), Vec::from_iter(elements));
        self.views
            .push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(&elements[..]) }));
        self.accessors
            .push(json!({ "bufferView": index, "componentType": component, "type": shape, "count": elements.len() }));
        self.binary.extend(bytemuck::cast_slice::<T, u8>(&elements));
        index
    }

    fn finish(self, mut document: Value) -> Vec<u8> {
        document["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        (document["bufferViews"], document["accessors"]) = (self.views.into(), self.accessors.into());
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}
