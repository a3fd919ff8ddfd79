//! Generates normals for a mesh that has none.

use glam::Vec3;

use super::corners;
use crate::model::ModelError;
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawMesh;

/// On a smooth mesh, faces that meet at more than 80 degrees keep a sharp edge.
const CREASE_COSINE: f32 = 0.17;
/// Past this many faces around one point, comparing each pair would cost more than it shows.
const MAX_VALENCE: usize = 64;
/// About what the working arrays take for each corner of a triangle, and for each vertex.
const WORKING_BYTES: usize = 32;

/// Gives every vertex a normal, and splits those on a sharp edge. Indices must be in range.
///
/// Returns the old vertex behind each new one, or nothing if none was split.
pub(in crate::model) fn generate(mesh: &mut RawMesh, budget: &MemoryBudget) -> Result<Vec<u32>, ModelError> {
    budget.require(mesh.triangles.len() * 3 + mesh.vertices.len(), WORKING_BYTES)?;
    let corner_normals = corner_normals(mesh).into_iter().map(|normal| Some(normal.extend(0.0)));
    let split = corners::split(mesh, corner_normals, budget)?;
    mesh.vertices.normals =
        split.values.into_iter().map(|normal| normal.map_or(Vec3::Y, |normal| normal.truncate())).collect();
    Ok(split.sources)
}

fn corner_normals(mesh: &RawMesh) -> Vec<Vec3> {
    let corners = mesh.triangles.as_flattened();
    let position = |corner: usize| mesh.vertices.positions[corners[corner] as usize];
    let edges = |corner: usize| [1, 2].map(|step| position(corner / 3 * 3 + (corner + step) % 3) - position(corner));
    let faces: Vec<Vec3> = (0..mesh.triangles.len())
        .map(|face| {
            let [a, b] = edges(face * 3).map(Vec3::normalize_or_zero);
            a.cross(b).normalize_or_zero()
        })
        .collect();
    let mut normals: Vec<Vec3> = (0..corners.len()).map(|corner| faces[corner / 3]).collect();

    if !mesh.flat_shaded {
        // Grouped by position rather than index, so that texture seams do not show in the shading.
        let key = |corner: usize| corners::bits(position(corner));
        let angle_weighted = |corner: usize| {
            let [a, b] = edges(corner).map(Vec3::normalize_or_zero);
            faces[corner / 3] * a.dot(b).clamp(-1.0, 1.0).acos()
        };
        let mut by_point: Vec<usize> = (0..corners.len()).collect();
        by_point.sort_by_key(|&corner| key(corner));
        for group in by_point.chunk_by(|&a, &b| key(a) == key(b)) {
            let weighted_normals: Vec<Vec3> = group.iter().map(|&corner| angle_weighted(corner)).collect();
            let sum_of_all = weighted_normals.iter().sum();
            for &corner in group {
                let smooth = |other: usize| faces[other / 3].dot(faces[corner / 3]) > CREASE_COSINE;
                normals[corner] = if group.len() > MAX_VALENCE {
                    sum_of_all
                } else {
                    group
                        .iter()
                        .zip(&weighted_normals)
                        .filter(|(other, _)| smooth(**other))
                        .map(|(_, normal)| *normal)
                        .sum()
                };
            }
        }
    }
    normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect()
}
