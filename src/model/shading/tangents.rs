//! Generates tangents: MikkTSpace's, which is the space that normal maps are baked in.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::corners::{self, Lists};
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawMesh;
use crate::model::{ModelError, Texture, first_equal};

/// MikkTSpace compares each pair of faces at a vertex, and recurses through them. Past this many, those faces
/// get plain tangents.
const MAX_VALENCE: usize = 256;
/// A tangent depends only on the faces at its point, so the points are worked on in batches of this many, side by side.
const BATCH_POINTS: usize = 4096;
/// About what the working arrays take for each corner of a triangle, and for each vertex.
const WORKING_BYTES: usize = 64;

/// A tangent for each vertex, by the coordinates that `map` is sampled at. The mesh must have unit normals.
///
/// It splits the vertices whose corners disagree, and also returns the old vertex behind each new one, or
/// nothing if none was split.
pub(in crate::model) fn generate(
    mesh: &mut RawMesh,
    map: &Texture,
    budget: &MemoryBudget,
) -> Result<(Vec<Vec4>, Vec<u32>), ModelError> {
    budget.require(mesh.triangles.len() * 3 + mesh.vertices.len(), WORKING_BYTES)?;
    let corner_tangents = Surface { mesh, map }.corner_tangents();
    let split = corners::split(mesh, corner_tangents, budget)?;
    Ok((fill_missing(mesh, map, split.values), split.sources))
}

/// Gives each vertex without a tangent the direction in which U rises across one of its faces, or else any direction.
pub(in crate::model) fn fill_missing(mesh: &RawMesh, map: &Texture, mut tangents: Vec<Option<Vec4>>) -> Vec<Vec4> {
    let (surface, normals) = (Surface { mesh, map }, &mesh.vertices.normals);
    for triangle in &mesh.triangles {
        for vertex in triangle.map(|vertex| vertex as usize) {
            tangents[vertex] = tangents[vertex].or_else(|| surface.face_tangent(triangle, normals[vertex]));
        }
    }
    let any = |normal: &Vec3| normal.any_orthonormal_vector().extend(1.0);
    tangents.into_iter().zip(normals).map(|(tangent, normal)| tangent.unwrap_or_else(|| any(normal))).collect()
}

/// The tangent at unit length and with a sign of exactly one; none if it spans no frame with the normal.
pub(in crate::model) fn normalized(tangent: Vec4, normal: Vec3) -> Option<Vec4> {
    let direction = tangent.truncate().try_normalize()?;
    let spans_frame = direction.cross(normal).length_squared() > 1e-6 && tangent.w.abs() > 0.0;
    spans_frame.then(|| direction.extend(tangent.w.signum()))
}

#[derive(Clone, Copy)]
struct Surface<'a> {
    mesh: &'a RawMesh,
    map: &'a Texture,
}

impl Surface<'_> {
    fn position(&self, vertex: u32) -> Vec3 {
        self.mesh.vertices.positions[vertex as usize]
    }

    /// With V towards the top of the image, as the bitangent is.
    fn uv(&self, vertex: u32) -> Vec2 {
        let uv = self.mesh.vertices.uvs[self.map.uv_set].get(vertex as usize).copied().unwrap_or_default();
        self.map.transform.matrix2 * uv * Vec2::new(1.0, -1.0)
    }

    fn face_tangent(&self, &[a, b, c]: &[u32; 3], normal: Vec3) -> Option<Vec4> {
        let [first, second] = [b, c].map(|end| self.position(end) - self.position(a));
        let [first_uv, second_uv] = [b, c].map(|end| self.uv(end) - self.uv(a));
        let uv_area = first_uv.perp_dot(second_uv);
        let along_u = ((first * second_uv.y - second * first_uv.y) * uv_area.signum()).normalize_or_zero();
        normalized(along_u.reject_from_normalized(normal).extend(uv_area), normal)
    }

    /// None at a corner for which MikkTSpace has no tangent.
    fn corner_tangents(self) -> Vec<Option<Vec4>> {
        let RawMesh { vertices, triangles, .. } = self.mesh;
        let mut tangents = vec![None; triangles.len() * 3];
        if vertices.uvs[self.map.uv_set].is_empty() {
            return tangents;
        }
        let points = first_equal(&Vec::from_iter(vertices.positions.iter().copied().map(corners::bits)));
        let corner_points: Vec<u32> = triangles.as_flattened().iter().map(|&vertex| points[vertex as usize]).collect();
        let corners_at = Lists::invert(&corner_points, vertices.len());
        // For each face without area, MikkTSpace would search all the others.
        let is_wanted = |&face: &u32| {
            let [a, b, c] = corner_points.as_chunks().0[face as usize];
            a != b && b != c && a != c && [a, b, c].iter().all(|&point| corners_at.of(point).len() <= MAX_VALENCE)
        };
        let run_batch = |first_point: usize| {
            let points = first_point as u32..(first_point + BATCH_POINTS).min(vertices.len()) as u32;
            let corners = points.clone().flat_map(|point| corners_at.of(point));
            let mut faces: Vec<u32> = corners.map(|corner| corner / 3).filter(is_wanted).collect();
            faces.sort_unstable();
            faces.dedup();
            let mut batch = Batch { surface: self, faces, tangents: Vec::new() };
            // A corner that gets no tangent, for whatever reason, is filled in later.
            _ = bevy_mikktspace::generate_tangents(&mut batch);
            batch.tangents.retain(|&(corner, _)| points.contains(&corner_points[corner]));
            batch.tangents
        };
        let batches: Vec<_> = (0..vertices.len()).into_par_iter().step_by(BATCH_POINTS).map(run_batch).collect();
        for (corner, tangent) in batches.into_iter().flatten() {
            tangents[corner] = Some(tangent);
        }
        tangents
    }
}

/// Some of a mesh's faces, as MikkTSpace sees them.
struct Batch<'a> {
    surface: Surface<'a>,
    faces: Vec<u32>,
    /// Corners of the whole mesh, each with its tangent.
    tangents: Vec<(usize, Vec4)>,
}

impl Batch<'_> {
    fn vertex(&self, face: usize, corner: usize) -> u32 {
        self.surface.mesh.triangles[self.faces[face] as usize][corner]
    }
}

impl Geometry for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.surface.position(self.vertex(face, corner)).into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.surface.mesh.vertices.normals[self.vertex(face, corner) as usize].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.surface.uv(self.vertex(face, corner)).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let normal = self.normal(face, corner).into();
        if let Some(tangent) = space.and_then(|space| normalized(space.tangent_encoded().into(), normal)) {
            self.tangents.push((self.faces[face] as usize * 3 + corner, tangent));
        }
    }
}
