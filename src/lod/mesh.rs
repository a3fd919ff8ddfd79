//! A model's triangles at one level of detail.

use std::ops::Range;

use glam::{UVec3, Vec2, Vec3};

use super::compact::compact;
use crate::model::AlphaMode;

/// All of a model's meshes at one level of detail, with a submesh for each material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LodMesh {
    /// In the order in which the triangles first use them.
    pub vertices: Vec<LodVertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// What each run of the indices is drawn with.
    pub submeshes: Vec<Submesh>,
    /// The surface of the proxy mesh, if there is one.
    pub voxels: Option<VoxelGrid>,
}

/// A vertex of the model, perhaps moved. Its weights, colour and morph targets are those of the original.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LodVertex {
    /// The original's index among the vertices of all the model's meshes, end to end.
    pub source: u32,
    /// In its mesh's space.
    pub position: Vec3,
    /// In its mesh's space.
    pub normal: Vec3,
    /// Its texture coordinates. On a proxy mesh, the first three numbers are its position in the voxel grid.
    pub uvs: [Vec2; 2],
}

/// Triangles of one material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Submesh {
    /// An index into the model's materials; none for the proxy mesh.
    pub material: Option<usize>,
    /// What a part of the proxy mesh does with the alpha of its voxels.
    pub voxel_alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Its range of [`LodMesh::indices`].
    pub indices: Range<u32>,
    /// Its middle at rest.
    pub centre: Vec3,
}

/// A solid texture, which takes the place of the materials that a proxy mesh replaces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VoxelGrid {
    /// The number of voxels along each axis.
    pub size: UVec3,
    /// X changes fastest, then Y.
    pub voxels: Vec<Voxel>,
}

/// The mean of the surfaces in one cell of a [`VoxelGrid`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Voxel {
    /// The base colour, with a gamma of 2.
    pub color: Vec3,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub alpha: f32,
    /// Whether it stops the sun.
    pub casts_shadow: bool,
}

impl LodMesh {
    /// Adds a submesh with the vertices that its triangles use, and then those of `also`. `vertex` makes each one.
    pub(super) fn add(
        &mut self,
        submesh: Submesh,
        mut indices: Vec<u32>,
        also: impl Iterator<Item = usize> + Clone,
        vertex: impl Fn(usize) -> LodVertex,
    ) {
        if indices.is_empty() {
            return;
        }
        let first_vertex = self.vertices.len() as u32;
        let first_index = self.indices.len() as u32;
        self.vertices.extend(compact(&mut indices, also).into_iter().map(vertex));
        self.indices.extend(indices.iter().map(|index| first_vertex + index));
        self.submeshes.push(Submesh { indices: first_index..self.indices.len() as u32, ..submesh });
    }
}
