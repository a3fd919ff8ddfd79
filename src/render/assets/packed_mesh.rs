<<<<<<< Updated upstream
//! Packs a level of detail into the vertices and texels that shaders read.

use glam::Vec4;

use crate::gpu::Texel;
use crate::lod::{LodBuilder, LodVertex, Submesh, Voxel, VoxelGrid};
use crate::model::{Influence, Mesh};
use crate::render::shader_interface::PackedVertex;

pub struct PackedMesh {
    pub vertices: Vec<PackedVertex>,
    /// The first four influences of each vertex, and then all the others.
    pub influences: Vec<Texel>,
    pub indices: Vec<u32>,
    pub submeshes: Vec<Submesh>,
    /// The size of the proxy mesh's grid, and then each voxel as the G-buffer packs it. Empty without one.
    pub voxels: Vec<Texel>,
}

impl PackedMesh {
    pub fn new(builder: &LodBuilder, level: usize) -> Self {
        let lod = builder.build(level);
        let count = lod.vertices.len();
        let mut vertices = Vec::with_capacity(count);
        let mut influences = vec![[0; 4]; count];
        let mut words = Vec::new();
        for (number, vertex) in lod.vertices.iter().enumerate() {
            let (mesh, index) = builder.source_vertex(vertex);
            vertices.push(pack_vertex(vertex, mesh, index, influences.len() as u32));
            quantise(mesh.vertices.influences.of(index), &mut words);
            words.resize(words.len().next_multiple_of(4), 0);
            let texels: &[Texel] = words.as_chunks().0;
            influences[number] = texels[0];
            influences.extend(&texels[1..]);
        }
        let voxels = lod.voxels.as_ref().map(pack_voxels).unwrap_or_default();
        Self { vertices, influences, indices: lod.indices, submeshes: lod.submeshes, voxels }
    }
}

fn pack_vertex(vertex: &LodVertex, Mesh { vertices, .. }: &Mesh, index: usize, more_influences: u32) -> PackedVertex {
    let color = vertices.colors.get(index).copied().unwrap_or(Vec4::ONE);
    PackedVertex {
        position: vertex.position,
        source: vertex.source,
        normal: vertex.normal,
        dual_quaternion_weight: vertices.dual_quaternion_weights.get(index).copied().unwrap_or(0.0),
        uvs: vertex.uvs,
        color: (color * f32::from(u16::MAX)).round().to_array().map(|channel| channel as u16),
        more_influences,
        padding: 0,
    }
}

fn pack_voxels(grid: &VoxelGrid) -> Vec<Texel> {
    let pack = |voxel: &Voxel| {
        let color = voxel.color.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8);
        let [metallic, roughness] = [voxel.metallic, voxel.roughness].map(|value| u32::from((value * 65535.0) as u16));
        [u32::from_le_bytes(color), roughness << 16 | metallic, 0, 0]
    };
    std::iter::once(grid.size.extend(0).to_array()).chain(grid.voxels.iter().map(pack)).collect()
=======
//! A model's triangles at one level of detail, packed for the GPU, with one part for each material.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::model::{Influence, Mesh};

/// `shaders/attributes.glsl` names the fields.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedVertex {
    pub position: Vec3,
    /// The vertex's index among those of all the model's meshes.
    pub source: u32,
    pub normal: Vec3,
    pub dual_share: f32,
    pub uvs: [Vec2; 2],
    pub color: [u16; 4],
    /// Where the influences after the first four are.
    pub more_influences: u32,
    pub padding: u32,
}

impl PackedVertex {
    /// `base` vertices belong to earlier meshes.
    pub(super) fn new(mesh: &Mesh, base: usize, index: usize) -> Self {
        let vertices = &mesh.vertices;
        Self {
            position: vertices.positions[index],
            source: (base + index) as u32,
            normal: vertices.normals[index],
            dual_share: vertices.dual_quaternion_weights.get(index).copied().unwrap_or(0.0),
            uvs: vertices.uvs.each_ref().map(|uvs| uvs.get(index).copied().unwrap_or_default()),
            color: pack_color(vertices.colors.get(index).copied().unwrap_or(Vec4::ONE)),
            more_influences: 0,
            padding: 0,
        }
    }
}

fn pack_color(color: Vec4) -> [u16; 4] {
    (color * f32::from(u16::MAX)).round().to_array().map(|channel| channel as u16)
}

/// What one draw covers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    /// None for a stand-in, whose look is in the shape's voxels.
    pub material: Option<usize>,
    pub double_sided: bool,
    pub indices: Range<u32>,
    /// Its middle at rest, by which blended parts are sorted.
    pub centre: Vec3,
}

#[derive(Default)]
pub(crate) struct Shape {
    pub vertices: Vec<PackedVertex>,
    /// The first four influences of each vertex, and after [`finish`](Self::finish) all the others.
    pub influences: Vec<[u32; 4]>,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
    /// The look of a stand-in; empty without one.
    pub voxels: Vec<[u32; 4]>,
    more_influences: Vec<[u32; 4]>,
}

impl Shape {
    /// Adds a part, whose triangles index `vertices`.
    pub(super) fn add<'a>(
        &mut self,
        part: Part,
        vertices: impl Iterator<Item = (PackedVertex, &'a [Influence])>,
        indices: &[u32],
    ) {
        if indices.is_empty() {
            return;
        }
        let (base, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.indices.extend(indices.iter().map(|index| base + index));
        self.parts.push(Part { indices: start..self.indices.len() as u32, ..part });
        let mut words = Vec::new();
        for (vertex, influences) in vertices {
            quantise(influences, &mut words);
            words.resize(words.len().next_multiple_of(4), 0);
            let texels: &[[u32; 4]] = bytemuck::cast_slice(&words);
            self.vertices.push(PackedVertex { more_influences: self.more_influences.len() as u32, ..vertex });
            self.influences.push(texels[0]);
            self.more_influences.extend(&texels[1..]);
        }
    }

    pub(super) fn finish(mut self) -> Self {
        let count = self.vertices.len() as u32;
        self.vertices.iter_mut().for_each(|vertex| vertex.more_influences += count);
        self.influences.append(&mut self.more_influences);
        self
    }

    /// Whether some vertex has more than four influences.
    pub fn has_many_influences(&self) -> bool {
        self.influences.len() > self.vertices.len()
    }
>>>>>>> Stashed changes
}

/// Each influence as a slot in the high half of a word and a weight in the low. Rounding the running
/// total makes the weights sum to exactly 65,535, which is how a shader finds the end of the list.
fn quantise(influences: &[Influence], words: &mut Vec<u32>) {
<<<<<<< Updated upstream
    let sum: f64 = influences.iter().map(|influence| f64::from(influence.weight)).sum();
    let (mut exact, mut given) = (0.0, 0);
    words.clear();
    for influence in influences {
        exact += f64::from(influence.weight);
        let total = (exact / sum * f64::from(u16::MAX)).round() as u32;
        words.extend((total > given).then(|| influence.joint << 16 | (total - given)));
=======
    let sum: f64 = influences.iter().map(|pull| f64::from(pull.weight)).sum();
    let (mut exact, mut given) = (0.0, 0);
    words.clear();
    for pull in influences {
        exact += f64::from(pull.weight);
        let total = (exact / sum * f64::from(u16::MAX)).round() as u32;
        words.extend((total > given).then(|| pull.joint << 16 | (total - given)));
>>>>>>> Stashed changes
        given = total;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantised_weights_sum_to_the_full_weight_and_none_is_zero() {
        let weights = [0.3, 0.3, 0.3, 0.1 - 2e-7, 1e-7, 1e-7];
        let mut words = Vec::new();
        quantise(
            &(0..).zip(weights).map(|(joint, weight)| Influence { joint, weight }).collect::<Vec<_>>(),
            &mut words,
        );
        assert_eq!(words.iter().map(|word| word & 0xffff).sum::<u32>(), 0xffff);
        assert_eq!(words.iter().map(|word| word >> 16).collect::<Vec<_>>(), [0, 1, 2, 3]);
    }
}
