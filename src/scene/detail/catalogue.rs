//! Numbers the vertices of all a model's meshes in one run.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;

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
    }

    /// A vertex's mesh, and its index there.
    pub fn find(&self, vertex: usize) -> (&Mesh, usize) {
        let mesh = self.meshes.partition_point(|(range, _)| range.end <= vertex);
        (&self.model.meshes()[mesh], vertex - self.meshes[mesh].0.start)
    }

    pub fn influences(&self, vertex: usize) -> &[Influence] {
        let (mesh, index) = self.find(vertex);
        mesh.vertices.influences.of(index)
    }

    pub fn packed(&self, vertex: usize) -> PackedVertex {
        let (mesh, index) = self.find(vertex);
        PackedVertex::new(mesh, vertex - index, index)
    }

    /// The numbers of a mesh's corners, three to a triangle.
    pub fn triangles(&self, mesh: usize) -> impl Iterator<Item = u32> {
        let first = self.meshes[mesh].0.start as u32;
        self.model.meshes()[mesh].triangles.as_flattened().iter().map(move |corner| first + corner)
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
    indices.iter_mut().for_each(|index| *index = number(*index as usize));
    also.into_iter().for_each(|vertex| _ = number(vertex));
    used
}
