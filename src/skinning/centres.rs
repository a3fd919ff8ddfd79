//! Finds each vertex's centre of rotation (Le and Hodgins 2016).
//!
//! The centre is the mean of the surface, weighted by how similar each point's weights are to the
//! vertex's. That similarity is a sum over pairs of joints, and each term sees only two weights. So
//! the surface is summarised once for each pair, in a small grid over those two weights, and a
//! vertex reads the grids of its own pairs. The cost is linear in vertices and in triangles.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::Progress;
use crate::model::{Influence, Mesh, Model};

/// The width of the similarity function.
const SIGMA: f32 = 0.1;
/// Triangles are subdivided until no edge is longer than this in weight space.
const MAX_EDGE_LENGTH: f32 = 0.1;
/// Cells along each weight. A cell is a fifth of [`SIGMA`] wide, so similarity is nearly linear in it.
const GRID: usize = 48;

type JointPair = [u32; 2];

/// The parts of the surface on which a pair of joints has about the same two weights.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Area times the product of the two weights.
    mass: f64,
    /// The two weights, and the position, each summed by mass.
    weights: glam::DVec2,
    position: DVec3,
}

/// The centre of each vertex of each mesh, in mesh space.
pub(super) fn find(model: &Model, progress: Progress) -> Vec<Vec3> {
    let pairs = triangles_by_pair(model);
    let total = pairs.len() + model.vertex_count();
    let done = AtomicUsize::new(0);
    let report_step = || {
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of(256) || done == total {
            progress(done, total);
        }
    };
    let grids: HashMap<JointPair, Vec<Cell>> = (pairs.into_par_iter())
        .map(|(pair, triangles)| (pair, build_grid(pair, &triangles)))
        .inspect(|_| report_step())
        .collect();
    (model.meshes().par_iter())
        .flat_map(|mesh| mesh.vertices.positions.par_iter().enumerate().map(move |vertex| (mesh, vertex)))
        .map(|(mesh, (vertex, &position))| centre(mesh.vertices.influences.of(vertex), &grids).unwrap_or(position))
        .inspect(|_| report_step())
        .collect()
}

/// Every pair of `items`, in their order.
fn pairs_of<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().enumerate().flat_map(move |(index, &a)| items[index + 1..].iter().map(move |&b| [a, b]))
}

fn corner_influences<'a>(mesh: &'a Mesh, triangle: &[u32; 3]) -> [&'a [Influence]; 3] {
    triangle.map(|corner| mesh.vertices.influences.of(corner as usize))
}

fn weight_of(influences: &[Influence], joint: u32) -> f32 {
    influences.iter().find(|influence| influence.joint == joint).map_or(0.0, |influence| influence.weight)
}

/// A triangle of a mesh, and into how many parts each edge is subdivided.
type SubdividedTriangle<'a> = (&'a Mesh, &'a [u32; 3], usize);

/// For each pair of joints that share a vertex, the triangles on which both have weight.
fn triangles_by_pair(model: &Model) -> HashMap<JointPair, Vec<SubdividedTriangle<'_>>> {
    let mut pairs: HashMap<JointPair, Vec<SubdividedTriangle>> = HashMap::new();
    for influences in model.meshes().iter().flat_map(|mesh| mesh.vertices.influences.iter()) {
        for [a, b] in pairs_of(influences) {
            pairs.entry([a.joint.min(b.joint), a.joint.max(b.joint)]).or_default();
        }
    }
    let mut joints = Vec::new();
    for mesh in model.meshes() {
        for triangle in &mesh.triangles {
            let corners = corner_influences(mesh, triangle);
            joints.clear();
            joints.extend(corners.iter().flat_map(|list| list.iter().map(|influence| influence.joint)));
            joints.sort_unstable();
            joints.dedup();
            let length = |[a, b]: [&[Influence]; 2]| {
                joints.iter().map(|&joint| (weight_of(a, joint) - weight_of(b, joint)).powi(2)).sum::<f32>().sqrt()
            };
            let longest_edge = pairs_of(&corners).map(length).fold(0.0, f32::max);
            let subdivisions = (longest_edge / MAX_EDGE_LENGTH).ceil().max(1.0) as usize;
            for pair in pairs_of(&joints) {
                pairs.entry(pair).and_modify(|triangles| triangles.push((mesh, triangle, subdivisions)));
            }
        }
    }
    pairs
}

/// The non-empty cells of one pair's grid, with `weights` divided by the mass.
fn build_grid(pair: JointPair, triangles: &[SubdividedTriangle]) -> Vec<Cell> {
    let mut grid = vec![Cell::default(); GRID * GRID];
    for &(mesh, triangle, subdivisions) in triangles {
        let [p0, p1, p2] = triangle.map(|corner| mesh.vertices.positions[corner as usize].as_dvec3());
        let [w0, w1, w2] =
            corner_influences(mesh, triangle).map(|list| Vec2::from(pair.map(|joint| weight_of(list, joint))));
        let area = (p1 - p0).cross(p2 - p0).length() / (subdivisions * subdivisions) as f64;
        for [s, t] in subtriangle_centres(subdivisions) {
            let weights = (w0 + (w1 - w0) * s + (w2 - w0) * t).as_dvec2();
            let mass = area * weights.x * weights.y;
            let [column, row] = weights.to_array().map(|weight| ((weight * GRID as f64) as usize).min(GRID - 1));
            let cell = &mut grid[row * GRID + column];
            cell.mass += mass;
            cell.weights += weights * mass;
            cell.position += (p0 + (p1 - p0) * f64::from(s) + (p2 - p0) * f64::from(t)) * mass;
        }
    }
    let filled = grid.into_iter().filter(|cell| cell.mass > 0.0);
    filled.map(|cell| Cell { weights: cell.weights / cell.mass, ..cell }).collect()
}

/// The barycentric centres of the `subdivisions²` equal parts of a triangle.
fn subtriangle_centres(subdivisions: usize) -> impl Iterator<Item = [f32; 2]> {
    (0..subdivisions).flat_map(move |row| {
        // Along a row, parts point up and down in turn.
        (0..2 * (subdivisions - row) - 1).map(move |part| {
            let inset = (1 + part % 2) as f32 / 3.0;
            [(part / 2) as f32 + inset, row as f32 + inset].map(|coordinate| coordinate / subdivisions as f32)
        })
    })
}

/// None for a vertex with one joint, which has no use for a centre.
fn centre(influences: &[Influence], grids: &HashMap<JointPair, Vec<Cell>>) -> Option<Vec3> {
    let (mut position, mut mass) = (DVec3::ZERO, 0.0);
    for [a, b] in pairs_of(influences) {
        let [a, b] = if a.joint < b.joint { [a, b] } else { [b, a] };
        for cell in grids.get(&[a.joint, b.joint])? {
            let difference = (a.weight * cell.weights.y as f32 - b.weight * cell.weights.x as f32) / SIGMA;
            let similarity = f64::from(a.weight * b.weight * (-difference * difference).exp());
            position += cell.position * similarity;
            mass += cell.mass * similarity;
        }
    }
    (mass > 0.0).then(|| (position / mass).as_vec3())
}
