//! Works out how each morph target, at full weight, turns a mesh's normals and tangents.
//!
//! Only the faces that a target moves are looked at. Targets must have their vertices sorted, each once.

use glam::{Mat3, Quat, Vec3, Vec4};

use super::corners::{self, Lists};
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawMesh;
use crate::model::{ModelError, MorphTarget, first_equal};

/// A change in a unit vector that is no more than this is rounding.
const MIN_DELTA: f32 = 1e-4;
/// A tangent follows at most this many of the faces at its vertex.
const MAX_FACES: usize = 8;
const ENTRY_BYTES: usize = size_of::<u32>() + 2 * size_of::<Vec3>();

/// Gives normal deltas to the targets that have none. A target gains the vertices beside those that it moves,
/// and is then no longer sorted.
pub(in crate::model) fn add_to_normals(mesh: &mut RawMesh, budget: &MemoryBudget) -> Result<(), ModelError> {
    let RawMesh { vertices, triangles, targets, flat_shaded, .. } = mesh;
    if targets.is_empty() {
        return Ok(());
    }
    // On a smooth mesh, the copies of a vertex along a texture seam turn together.
    let groups = match flat_shaded {
        true => (0..vertices.len() as u32).collect(),
        false => {
            let pairs = vertices.positions.iter().zip(&vertices.normals);
            first_equal(&Vec::from_iter(pairs.map(|(&position, &normal)| [position, normal].map(corners::bits))))
        }
    };
    let members = Lists::invert(&groups, vertices.len());
    let mut faces = Faces::new(&vertices.positions, triangles);
    let mut rest_sums = vec![Vec3::ZERO; vertices.len()];
    for triangle in faces.triangles {
        for (&vertex, normal) in triangle.iter().zip(weighted_normals(faces.at_rest(triangle))) {
            rest_sums[groups[vertex as usize] as usize] += normal;
        }
    }

    for target in targets.iter_mut().filter(|target| target.normals.iter().all(|&delta| delta == Vec3::ZERO)) {
        let changes = faces.with_target(target, |faces| normal_changes(faces, target, &groups));
        for same in changes.chunk_by(|a, b| a.0 == b.0) {
            let (group, change) = (same[0].0, same.iter().map(|(_, change)| change).sum::<Vec3>());
            budget.reserve(members.of(group).len(), ENTRY_BYTES)?;
            let rest = rest_sums[group as usize];
            // Faces that the target collapses leave only rounding, and no direction.
            let morphed = Some(rest + change).filter(|sum| sum.length() > 1e-3 * rest.length());
            let Some((from, to)) = rest.try_normalize().zip(morphed.and_then(Vec3::try_normalize)) else { continue };
            let normal = vertices.normals[group as usize];
            let delta = Quat::from_rotation_arc(from, to) * normal - normal;
            for &vertex in members.of(group).iter().filter(|_| delta.length() > MIN_DELTA) {
                target.vertices.push(vertex);
                target.positions.push(Vec3::ZERO);
                target.normals.push(delta);
            }
        }
    }
    Ok(())
}

/// What each corner of a moved face adds to the sum of its group's normals, sorted by group.
fn normal_changes(faces: &Faces, target: &MorphTarget, groups: &[u32]) -> Vec<(u32, Vec3)> {
    let mut moved: Vec<usize> = target.vertices.iter().flat_map(|&vertex| faces.at(vertex)).collect();
    moved.sort_unstable();
    moved.dedup();
    let mut changes = Vec::with_capacity(moved.len() * 3);
    for triangle in moved.into_iter().map(|face| &faces.triangles[face]) {
        let [before, after] = [faces.at_rest(triangle), faces.morphed(triangle)].map(weighted_normals);
        changes.extend((0..3).map(|corner| (groups[triangle[corner] as usize], after[corner] - before[corner])));
    }
    changes.sort_by_key(|&(group, _)| group);
    changes
}

/// A triangle's normal at each of its corners, weighted by the angle there.
fn weighted_normals([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
    let normal = ab.cross(bc).normalize_or_zero();
    [(ab, ca), (bc, ab), (ca, bc)].map(|(out, back)| normal * (-out.dot(back)).clamp(-1.0, 1.0).acos())
}

/// The tangent deltas of each of `targets`, one for each of its vertices.
pub(in crate::model) fn of_tangents<'a>(
    mesh: &RawMesh,
    tangents: &[Vec4],
    targets: impl Iterator<Item = &'a MorphTarget>,
) -> Vec<Vec<Vec3>> {
    let mut faces = Faces::new(&mesh.vertices.positions, &mesh.triangles);
    let delta = |faces: &Faces, vertex: u32, normal_delta: Vec3| {
        let (tangent, normal) = (tangents[vertex as usize].truncate(), mesh.vertices.normals[vertex as usize]);
        let triangles = || faces.at(vertex).take(MAX_FACES).map(|face| &faces.triangles[face]);
        let carried = |to: &dyn Fn(&[u32; 3]) -> [Vec3; 3], normal: Vec3| {
            let sum: Vec3 = triangles().map(|triangle| carry(tangent, faces.at_rest(triangle), to(triangle))).sum();
            let across = normal.cross(sum).try_normalize()?;
            Some(Mat3::from_cols(across.cross(normal), across, normal))
        };
        let before = carried(&|triangle| faces.at_rest(triangle), normal)?;
        let after = carried(&|triangle| faces.morphed(triangle), (normal + normal_delta).try_normalize()?)?;
        Some(after * (before.transpose() * tangent) - tangent).filter(|delta| delta.length() > MIN_DELTA)
    };
    let deltas = |target: &MorphTarget| {
        let entries = target.vertices.iter().zip(&target.normals);
        faces.with_target(target, |faces| {
            entries.map(|(&vertex, &normal)| delta(faces, vertex, normal).unwrap_or_default()).collect()
        })
    };
    targets.map(deltas).collect()
}

/// Where a direction drawn on one triangle points when that becomes another; zero if either has no area.
fn carry(direction: Vec3, from: [Vec3; 3], to: [Vec3; 3]) -> Vec3 {
    let [[first, second], [new_first, new_second]] = [from, to].map(|[a, b, c]| [b - a, c - a]);
    let normal = first.normalize_or_zero().cross(second.normalize_or_zero());
    let shares = [direction.cross(second), first.cross(direction)].map(|area| area.dot(normal));
    (new_first * shares[0] + new_second * shares[1]).normalize_or_zero()
}

/// A mesh's triangles, at rest and under one target.
struct Faces<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    corners_at: Lists,
    /// What the current target adds to each position.
    offsets: Vec<Vec3>,
}

impl<'a> Faces<'a> {
    fn new(positions: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        let corners_at = Lists::invert(triangles.as_flattened(), positions.len());
        Self { positions, triangles, corners_at, offsets: vec![Vec3::ZERO; positions.len()] }
    }

    fn with_target<T>(&mut self, target: &MorphTarget, work: impl FnOnce(&Self) -> T) -> T {
        for (&vertex, &offset) in target.vertices.iter().zip(&target.positions) {
            self.offsets[vertex as usize] = offset;
        }
        let result = work(self);
        target.vertices.iter().for_each(|&vertex| self.offsets[vertex as usize] = Vec3::ZERO);
        result
    }

    /// The faces that have this vertex.
    fn at(&self, vertex: u32) -> impl Iterator<Item = usize> {
        self.corners_at.of(vertex).iter().map(|&corner| corner as usize / 3)
    }

    fn at_rest(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    fn morphed(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize] + self.offsets[vertex as usize])
    }
}
