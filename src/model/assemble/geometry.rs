//! Checks and repairs a mesh's vertex arrays, triangles and morph targets.

use glam::{Vec2, Vec3, Vec4};

use crate::model::raw::RawMesh;
use crate::model::{Code, Finding, FindingGroups, MorphTarget, Place, Vertices};

/// Leaves every array the right length, every number finite and every index in range.
pub(super) fn repair(mesh: &mut RawMesh, morphs: usize, materials: usize, findings: &mut Vec<Finding>) {
    let mut checker =
        Checker { place: Place::mesh(&mesh.name), count: mesh.vertices.len(), faults: FindingGroups::default() };
    if mesh.material.take_if(|&mut material| material >= materials).is_some() {
        checker.inconsistent("its material does not exist");
    }
    checker.triangles(&mut mesh.triangles, &mesh.vertices.positions);
    checker.vertices(&mut mesh.vertices);
    mesh.targets.retain_mut(|target| checker.target(target, morphs));
    checker.faults.report(findings);
}

/// Leaves each target with its vertices in rising order, each once, and a normal delta for each.
pub(super) fn sort_targets(mesh: &mut RawMesh) {
    mesh.targets.iter_mut().for_each(|target| *target = sorted(target));
}

fn sorted(target: &MorphTarget) -> MorphTarget {
    let mut entries: Vec<usize> = (0..target.vertices.len()).collect();
    entries.sort_by_key(|&entry| target.vertices[entry]);
    let mut sorted = MorphTarget { morph: target.morph, ..Default::default() };
    for same in entries.chunk_by(|&a, &b| target.vertices[a] == target.vertices[b]) {
        let sum = |deltas: &[Vec3]| same.iter().filter_map(|&entry| deltas.get(entry)).sum::<Vec3>();
        let (position, normal) = (sum(&target.positions), sum(&target.normals));
        if position != Vec3::ZERO || normal != Vec3::ZERO {
            sorted.vertices.push(target.vertices[same[0]]);
            sorted.positions.push(position);
            sorted.normals.push(normal);
        }
    }
    sorted
}

struct Checker {
    place: Place,
    /// The mesh's number of vertices.
    count: usize,
    faults: FindingGroups,
}

impl Checker {
    fn inconsistent(&mut self, message: &str) {
        self.faults.add(Code::InconsistentData, || (self.place.clone(), message.into()));
    }

    fn not_finite(&mut self, vertex: usize, what: &str) {
        self.faults.add(Code::NotFinite, || (self.place.at_vertex(vertex), format!("its {what} is not finite")));
    }

    fn triangles(&mut self, triangles: &mut Vec<[u32; 3]>, positions: &[Vec3]) {
        triangles.retain(|triangle| {
            let in_range = triangle.iter().all(|&corner| (corner as usize) < positions.len());
            if !in_range {
                self.inconsistent("a triangle names a vertex that does not exist");
            }
            in_range && triangle.iter().all(|&corner| positions[corner as usize].is_finite())
        });
    }

    fn vertices(&mut self, vertices: &mut Vertices) {
        // A vertex that is not finite is moved onto another, so that it does not stretch the bounds.
        let fallback = vertices.positions.iter().copied().find(|position| position.is_finite()).unwrap_or_default();
        self.array(&mut vertices.positions, "position", Vec3::is_finite, fallback);
        self.array(&mut vertices.normals, "normal", Vec3::is_finite, Vec3::ZERO);
        for uvs in &mut vertices.uvs {
            self.array(uvs, "texture coordinate", Vec2::is_finite, Vec2::ZERO);
        }
        self.array(&mut vertices.colors, "colour", Vec4::is_finite, Vec4::ONE);
        self.array(&mut vertices.dual_quaternion_weights, "dual-quaternion weight", f32::is_finite, 0.0);

        // Some exporters write zeros when they have no normals.
        if vertices.normals.iter().all(|&normal| normal == Vec3::ZERO) {
            vertices.normals.clear();
        }
        vertices.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        vertices.dual_quaternion_weights.iter_mut().for_each(|weight| *weight = weight.clamp(0.0, 1.0));
        if ![0, self.count].contains(&vertices.influences.len()) {
            self.inconsistent(&format!("it has {} vertices and weights for {}", self.count, vertices.influences.len()));
        }
    }

    fn array<T: Copy>(&mut self, values: &mut Vec<T>, what: &str, is_finite: fn(T) -> bool, fallback: T) {
        if ![0, self.count].contains(&values.len()) {
            self.inconsistent(&format!("it has {} vertices and {} {what}s", self.count, values.len()));
            values.clear();
        }
        for (vertex, value) in values.iter_mut().enumerate().filter(|(_, value)| !is_finite(**value)) {
            self.not_finite(vertex, what);
            *value = fallback;
        }
    }

    /// Whether the target can be kept.
    fn target(&mut self, target: &mut MorphTarget, morphs: usize) -> bool {
        let entries = target.vertices.len();
        let fits = target.morph < morphs
            && target.positions.len() == entries
            && [0, entries].contains(&target.normals.len())
            && target.vertices.iter().all(|&vertex| (vertex as usize) < self.count);
        if !fits {
            self.inconsistent("a morph target does not fit the mesh");
            return false;
        }
        for deltas in [&mut target.positions, &mut target.normals] {
            for (delta, &vertex) in deltas.iter_mut().zip(&target.vertices).filter(|(delta, _)| !delta.is_finite()) {
                self.not_finite(vertex as usize, "morph target");
                *delta = Vec3::ZERO;
            }
        }
        true
    }
}
