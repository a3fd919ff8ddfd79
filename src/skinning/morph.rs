//! Applies morph targets, which comes before skinning.

use std::ops::Range;

use glam::Vec3;

use crate::model::Mesh;

/// What the targets add to these vertices: the vertex, counted from the range's start, and the change
/// in its position and its normal. Targets at weight zero cost nothing.
pub(crate) fn deltas(mesh: &Mesh, weights: &[f32], range: Range<usize>) -> impl Iterator<Item = (usize, Vec3, Vec3)> {
    let weighted = mesh.targets.iter().map(|target| (target, weights.get(target.morph).copied().unwrap_or(0.0)));
    let active = weighted.filter(|&(_, weight)| weight != 0.0);
    active.flat_map(move |(target, weight)| {
        // A target's vertices are sorted, so those in the range are consecutive.
        let first_entry_from = |first: usize| target.vertices.partition_point(|&vertex| (vertex as usize) < first);
        (first_entry_from(range.start)..first_entry_from(range.end)).map(move |entry| {
            let vertex = target.vertices[entry] as usize - range.start;
            (vertex, target.positions[entry] * weight, target.normals[entry] * weight)
        })
    })
}
