//! Rough levels that take no time to make, for drawing until the real ones are built.

use glam::Vec3;
use meshopt::VertexDataAdapter;

use super::levels::LEVEL_ERRORS;
use super::vertex_pool::{VertexPool, at_rest};

/// Vertices are merged in cells this many times as wide as the level's error.
const CELL_ERRORS: f32 = 3.0;

/// For each of these rising levels, each mesh's triangles as indices into the pool. Each is made from the one before.
pub(super) fn drafts(pool: &VertexPool, levels: &[usize]) -> Vec<Vec<Vec<u32>>> {
    let rest = at_rest(&pool.model);
    let mut drafts = vec![Vec::new(); levels.len()];
    for (mesh, pooled) in pool.model.meshes().iter().zip(&pool.meshes) {
        let positions: Vec<Vec3> = rest[pooled.vertices.clone()].iter().map(|vertex| vertex.position).collect();
        let adapter = VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<Vec3>(), 0);
        let mut indices = mesh.triangles.as_flattened().to_vec();
        for (draft, &level) in drafts.iter_mut().zip(levels) {
            let share = CELL_ERRORS * LEVEL_ERRORS[level] * pool.diagonal / pooled.rest_bounds.size().max_element();
            if let Some(adapter) = adapter.as_ref().ok().filter(|_| share.is_normal()) {
                indices = meshopt::simplify_sloppy(&indices, adapter, 0, share.min(1.0), None);
            }
            draft.push(indices.iter().map(|index| pooled.vertices.start as u32 + index).collect());
        }
    }
    drafts
}
