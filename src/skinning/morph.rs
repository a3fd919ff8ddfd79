//! Applies morph targets, which comes before skinning.

use super::DeformedVertex;
use crate::model::Mesh;

/// Fills `out` with the mesh's morphed vertices from `first` on. Targets at weight zero cost nothing.
pub(super) fn apply(mesh: &Mesh, weights: &[f32], first: usize, out: &mut [DeformedVertex]) {
    let sources = mesh.vertices.positions[first..].iter().zip(&mesh.vertices.normals[first..]);
    for (vertex, (&position, &normal)) in out.iter_mut().zip(sources) {
        *vertex = DeformedVertex::new(position, normal, false);
    }
    for target in &mesh.targets {
        let weight = weights.get(target.morph).copied().unwrap_or(0.0);
        if weight == 0.0 {
            continue;
        }
        let start = target.vertices.partition_point(|&vertex| (vertex as usize) < first);
        for entry in start..target.vertices.len() {
            let Some(vertex) = out.get_mut(target.vertices[entry] as usize - first) else { break };
            vertex.position += target.positions[entry] * weight;
            vertex.normal += target.normals[entry] * weight;
        }
    }
}
