//! Times deforming one model's positions and normals on the CPU.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::args::BenchArgs;
use super::timing::{median_seconds, rounded, time_rounds};
use crate::animation::{Interpolation, Track};
use crate::app::error::Result;
use crate::math::{Transform, golden_ratio_sequence};
use crate::model::{JointHandle, Material, Model, ModelBuilder, Vertices};
use crate::skinning::{BakedRig, Deformer, Instance};

const VERTICES: u32 = 20_000;
const JOINTS: usize = 67;

pub fn run(bench: &BenchArgs) -> Result<Value> {
    let args = &bench.scene;
    let deformer = match bench.model {
        Some(_) => args.motion.load(bench.model.as_slice())?.swap_remove(0).deformer,
        None => Deformer::new(helix()?, args.motion.load_options().method),
    };
    let deformer = deformer.with_simd(bench.simd.into());
    let instance = Instance { player: args.description()?.player(deformer.posed_model(), 0), ..Instance::default() };
    let palette = BakedRig::new(deformer.posed_model().clone()).palette(&instance);
    let mut vertices = deformer.deformed(&palette);
    if vertices.is_empty() {
        return Err("the model has no vertices to skin".into());
    }

    let times = time_rounds(bench, |_| {
        deformer.deform(&palette, &mut vertices);
        Ok(())
    })?;
    let (rounds, seconds) = (times.len(), median_seconds(times));
    Ok(json!({
        "vertices": vertices.len(),
        "max_influences": deformer.model().max_influences(),
        "rounds": rounds,
        "skin_ms": rounded(seconds * 1e3),
        "skin_ns_per_vertex": rounded(seconds * 1e9 / vertices.len() as f64),
    }))
}

/// A helix on a bent chain of joints. Each vertex has four influences, which differ from its neighbours'.
fn helix() -> Result<Model> {
    let mut builder = ModelBuilder::new();
    let mut joints: Vec<JointHandle> = Vec::new();
    for index in 0..JOINTS {
        let rest = Transform::from_translation(Vec3::Y / JOINTS as f32);
        joints.push(builder.joint(&format!("joint {index}"), joints.last().copied(), rest));
    }
    let mut vertices = Vertices::default();
    for index in 0..VERTICES as usize {
        let normal = Quat::from_rotation_y(index as f32 / 10.0) * Vec3::X;
        vertices.positions.push(normal * 0.1 + Vec3::Y * index as f32 / VERTICES as f32);
        vertices.normals.push(normal);
        let first = (golden_ratio_sequence(index) * JOINTS as f32) as usize;
        vertices
            .influences
            .push((first..).zip([0.4, 0.3, 0.2, 0.1]).map(|(at, weight)| joints[at % JOINTS].influence(weight)));
    }
    let strip = (2..VERTICES).map(|last| [last - 2, last - 1, last]).collect();
    builder.mesh("helix", vertices, strip, Material::default());
    let bend = Track::from_keys(Interpolation::Linear, [(0.0, Quat::from_rotation_z(0.02))]);
    builder.clip("bend", joints.iter().map(|joint| joint.rotation(bend.clone())));
    Ok(builder.build()?)
}
