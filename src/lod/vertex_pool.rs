//! Numbers the vertices of all a model's meshes in one run.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;

use super::mesh::LodVertex;
use crate::animation::Player;
use crate::math::Bounds;
use crate::model::{Influence, Mesh, Model};
use crate::skinning::{Deformer, Method, Poser};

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
        let mut poser = Poser::default();
        let palette = poser.play(&model, &Player::REST, Affine3A::IDENTITY);
        let rest = Deformer::new(model.clone(), Method::Linear).deformed(palette);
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

    pub fn vertex_count(&self) -> usize {
        self.meshes.last().map_or(0, |mesh| mesh.vertices.end)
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

/// Renumbers `indices` from 0 in order of first use, and says which vertex each number stands for.
/// Vertices of `also` that no triangle uses come last.
pub(super) fn compact(indices: &mut [u32], also: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut used = Vec::new();
    let mut number = |vertex: usize| {
        *numbers.entry(vertex).or_insert_with(|| {
            used.push(vertex);
            used.len() as u32 - 1
        })
    };
    for index in indices {
        *index = number(*index as usize);
    }
    for vertex in also {
        number(vertex);
    }
    used
}
