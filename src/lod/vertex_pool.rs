//! Numbers the vertices of all a model's meshes in one run.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;

<<<<<<< Updated upstream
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
=======
use crate::animation::Player;
use crate::math::Bounds;
use crate::model::{Influence, Mesh, Model};
use crate::scene::PackedVertex;
use crate::skinning::{Deformer, Method, Poser};

pub(super) struct Catalogue {
    pub model: Arc<Model>,
    /// For each mesh, its vertices' numbers and its bounds at rest.
    pub meshes: Vec<(Range<usize>, Bounds)>,
    /// The model's diagonal at rest.
    pub size: f32,
}

impl Catalogue {
    pub fn new(model: Arc<Model>) -> Self {
        let mut poser = Poser::default();
        let rest = Deformer::new(model.clone(), Method::Linear).deformed(poser.play(
            &model,
            &Player::REST,
            Affine3A::IDENTITY,
        ));
        let mut meshes: Vec<(Range<usize>, Bounds)> = Vec::new();
        for mesh in model.meshes() {
            let start = meshes.last().map_or(0, |(before, _)| before.end);
            let range = start..start + mesh.vertices.len();
            meshes.push((range.clone(), rest[range].iter().map(|vertex| vertex.position).collect()));
        }
        let size = meshes.iter().map(|(_, bounds)| *bounds).collect::<Bounds>().diagonal();
        Self { model, meshes, size }
    }

    pub fn vertex_count(&self) -> usize {
        self.meshes.last().map_or(0, |(range, _)| range.end)
>>>>>>> Stashed changes
    }

    /// A vertex's mesh, and its index there.
    pub fn find(&self, vertex: usize) -> (&Mesh, usize) {
<<<<<<< Updated upstream
        let mesh = self.meshes.partition_point(|mesh| mesh.vertices.end <= vertex);
        (&self.model.meshes()[mesh], vertex - self.meshes[mesh].vertices.start)
=======
        let mesh = self.meshes.partition_point(|(range, _)| range.end <= vertex);
        (&self.model.meshes()[mesh], vertex - self.meshes[mesh].0.start)
>>>>>>> Stashed changes
    }

    pub fn influences(&self, vertex: usize) -> &[Influence] {
        let (mesh, index) = self.find(vertex);
        mesh.vertices.influences.of(index)
    }

<<<<<<< Updated upstream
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
=======
    pub fn packed(&self, vertex: usize) -> PackedVertex {
        let (mesh, index) = self.find(vertex);
        PackedVertex::new(mesh, vertex - index, index)
    }

    /// The numbers of a mesh's corners, three to a triangle.
    pub fn triangles(&self, mesh: usize) -> impl Iterator<Item = u32> {
        let first = self.meshes[mesh].0.start as u32;
        self.model.meshes()[mesh].triangles.as_flattened().iter().map(move |corner| first + corner)
>>>>>>> Stashed changes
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
<<<<<<< Updated upstream
    for index in indices {
        *index = number(*index as usize);
    }
    for vertex in also {
        number(vertex);
    }
=======
    indices.iter_mut().for_each(|index| *index = number(*index as usize));
    also.into_iter().for_each(|vertex| _ = number(vertex));
>>>>>>> Stashed changes
    used
}
