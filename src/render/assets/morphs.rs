//! Lays out a model's morph targets so that a vertex finds its delta without a search.

use glam::Vec3;
use half::f16;

use crate::gpu::Texel;
use crate::model::Model;

/// A target is cut where it passes over this many vertices, so that a sparse one stays small.
const MAX_GAP: u32 = 4096;

/// Deltas for vertices that follow each other: for each, a position and then a normal, with a tangent in their W.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct MorphRange {
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub first_delta: u32,
    pub morph: u32,
}

/// Each slot's node and then all deltas, and where the deltas are.
pub fn model_table(model: &Model) -> (Vec<Texel>, Vec<MorphRange>) {
    let mut texels: Vec<Texel> = model.slots().iter().map(|slot| [model.joint_of(slot).0, 0, 0, 0]).collect();
    let mut ranges = Vec::new();
    let mut base = 0;
    for mesh in model.meshes() {
        for (index, target) in mesh.targets.iter().enumerate() {
            let tangents = mesh.tangent_deltas.get(index).into_iter().flatten().chain(std::iter::repeat(&Vec3::ZERO));
            let mut deltas = target.positions.iter().zip(&target.normals).zip(tangents);
            for run in target.vertices.chunk_by(|a, b| b - a < MAX_GAP) {
                let (first, start) = (run[0], texels.len());
                let vertex_count = run[run.len() - 1] - first + 1;
                texels.resize(start + 2 * vertex_count as usize, [0; 4]);
                for (vertex, ((position, normal), tangent)) in run.iter().zip(&mut deltas) {
                    let [xy, z]: [u32; 2] = bytemuck::cast(tangent.extend(0.0).to_array().map(f16::from_f32));
                    let pair = [texel(*position, xy), texel(*normal, z)];
                    texels[start + 2 * (vertex - first) as usize..][..2].copy_from_slice(&pair);
                }
                ranges.push(MorphRange {
                    first_vertex: base + first,
                    vertex_count,
                    first_delta: start as u32,
                    morph: target.morph as u32,
                });
            }
        }
        base += mesh.vertices.len() as u32;
    }
    (texels, ranges)
}

fn texel(delta: Vec3, w: u32) -> Texel {
    [delta.x.to_bits(), delta.y.to_bits(), delta.z.to_bits(), w]
}
