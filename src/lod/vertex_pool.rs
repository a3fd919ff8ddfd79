//! Numbers the vertices of all a model's meshes in one run.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::mesh::LodVertex;
use crate::math::Bounds;
use crate::model::{Influence, Mesh, Model};
use crate::skinning::{DeformedVertex, Deformer, Method, morph};

pub(super) struct VertexPool {
    pub model: Arc<Model>,
    pub meshes: Vec<PooledMesh>,
    /// Of the model's bounds at rest.
    pub diagonal: f32,
}

pub(super) struct PooledMesh {
    pub vertices: Range<usize>,
    pub rest_bounds: Bounds,
}

impl VertexPool {
    pub fn new(model: Arc<Model>) -> Self {
        let rest = at_rest(&model);
        let mut meshes = Vec::new();
        let mut start = 0;
        for mesh in model.meshes() {
            let vertices = start..start + mesh.vertices.len();
            start = vertices.end;
            let rest_bounds = rest[vertices.clone()].iter().map(|vertex| vertex.position).collect();
            meshes.push(PooledMesh { vertices, rest_bounds });
        }
        let diagonal = meshes.iter().map(|mesh| mesh.rest_bounds).collect::<Bounds>().diagonal();
        Self { model, meshes, diagonal }
    }

    /// A vertex's mesh, and its index there.
    pub fn find(&self, vertex: usize) -> (&Mesh, usize) {
        let mesh = self.meshes.partition_point(|mesh| mesh.vertices.end <= vertex);
        (&self.model.meshes()[mesh], vertex - self.meshes[mesh].vertices.start)
    }

    pub fn influences(&self, vertex: usize) -> &[Influence] {
        let (mesh, index) = self.find(vertex);
        mesh.vertices.influences.of(index)
    }

    /// Where these vertices are in their meshes.
    pub fn positions(&self, vertices: &[usize]) -> Vec<Vec3> {
        vertices.iter().map(|&vertex| self.find(vertex)).map(|(mesh, index)| mesh.vertices.positions[index]).collect()
    }

    /// What morphs of these weights add to a vertex's position and to its normal.
    #[inline]
    pub fn morph_deltas(&self, vertex: usize, weights: &[f32]) -> (Vec3, Vec3) {
        if weights.is_empty() {
            return Default::default();
        }
        let (mesh, index) = self.find(vertex);
        let add = |sum: (Vec3, Vec3), (_, position, normal)| (sum.0 + position, sum.1 + normal);
        morph::deltas(mesh, weights, index..index + 1).fold(Default::default(), add)
    }

    pub fn vertex(&self, vertex: usize) -> LodVertex {
        let (Mesh { vertices, .. }, index) = self.find(vertex);
        LodVertex {
            source: vertex as u32,
            position: vertices.positions[index],
            normal: vertices.normals[index],
            uvs: vertices.uvs.each_ref().map(|uvs| uvs.get(index).copied().unwrap_or_default()),
        }
    }

    /// A mesh's triangles, as indices into the pool.
    pub fn indices(&self, mesh: usize) -> impl Iterator<Item = u32> {
        let first = self.meshes[mesh].vertices.start as u32;
        self.model.meshes()[mesh].triangles.as_flattened().iter().map(move |index| first + index)
    }
}

/// All the model's vertices, in the pool's order.
pub(super) fn at_rest(model: &Arc<Model>) -> Vec<DeformedVertex> {
    Deformer::new(model.clone(), Method::Linear).deformed_at_rest()
}
