//! Packs a level of detail into the vertices and texels that shaders read.

use glam::{UVec3, Vec4};

use crate::gpu::Texel;
use crate::lod::{LodBuilder, LodMesh, LodVertex, Submesh, Voxel, VoxelGrid};
use crate::model::{Influence, Mesh};
use crate::render::shader_interface::{
    PackedVertex, TANGENT_FACE_NORMAL, TANGENT_MIRRORED, feature_if, pack_direction,
};

pub struct PackedMesh {
    pub vertices: Vec<PackedVertex>,
    /// The first four influences of each vertex, and then all the others.
    pub influences: Vec<Texel>,
    pub indices: Vec<u32>,
    pub submeshes: Vec<Submesh>,
    /// Each voxel of the proxy mesh's grid, as `shaders/voxel.glsl` reads it. Empty without one.
    pub voxels: Vec<Texel>,
    pub grid_size: UVec3,
}

impl PackedMesh {
    pub fn new(builder: &LodBuilder, level: usize) -> Self {
        Self::of(builder, builder.build(level))
    }

    /// `lod` must come from this builder.
    pub fn of(builder: &LodBuilder, lod: LodMesh) -> Self {
        let count = lod.vertices.len();
        let mut vertices = Vec::with_capacity(count);
        let mut influences = vec![[0; 4]; count];
        let mut words = Vec::new();
        for (number, vertex) in lod.vertices.iter().enumerate() {
            let (mesh, index) = builder.source_vertex(vertex);
            vertices.push(pack_vertex(vertex, mesh, index, influences.len() as u32));
            quantize(mesh.vertices.influences.of(index), &mut words);
            words.resize(words.len().next_multiple_of(4), 0);
            let texels: &[Texel] = words.as_chunks().0;
            influences[number] = texels[0];
            influences.extend(&texels[1..]);
        }
        let voxels = lod.voxels.as_ref().map(pack_voxels).unwrap_or_default();
        let grid_size = lod.voxels.as_ref().map_or(UVec3::ZERO, |grid| grid.size);
        Self { vertices, influences, indices: lod.indices, submeshes: lod.submeshes, voxels, grid_size }
    }
}

/// Whether a mesh has no normals of its own and morphs, so that only its deformed faces know them.
pub fn needs_face_normals(mesh: &Mesh) -> bool {
    mesh.flat_shaded && !mesh.targets.is_empty()
}

fn pack_vertex(vertex: &LodVertex, mesh: &Mesh, index: usize, more_influences: u32) -> PackedVertex {
    let (vertices, tangent) = (&mesh.vertices, mesh.tangents.get(index).copied().unwrap_or(Vec4::X));
    let flags =
        feature_if(tangent.w < 0.0, TANGENT_MIRRORED) | feature_if(needs_face_normals(mesh), TANGENT_FACE_NORMAL);
    let color = vertices.colors.get(index).copied().unwrap_or(Vec4::ONE);
    PackedVertex {
        position: vertex.position,
        source: vertex.source,
        normal: vertex.normal,
        dual_quaternion_weight: vertices.dual_quaternion_weights.get(index).copied().unwrap_or(0.0),
        uvs: vertex.uvs,
        color: (color * f32::from(u16::MAX)).round().to_array().map(|channel| channel as u16),
        more_influences,
        tangent: pack_direction(tangent.truncate()) | flags,
    }
}

fn pack_voxels(grid: &VoxelGrid) -> Vec<Texel> {
    let pack = |voxel: &Voxel| {
        let color = voxel.color.extend(voxel.alpha).to_array().map(|channel| (channel * 255.0).round() as u8);
        let [metallic, roughness] = [voxel.metallic, voxel.roughness].map(|value| u32::from((value * 65535.0) as u16));
        [u32::from_le_bytes(color), roughness << 16 | metallic, voxel.casts_shadow.into(), 0]
    };
    grid.voxels.iter().map(pack).collect()
}

/// Each influence as a slot in the high half of a word and a weight in the low. Rounding the running
/// total makes the weights sum to exactly 65,535, which is how a shader finds the end of the list.
fn quantize(influences: &[Influence], words: &mut Vec<u32>) {
    let sum: f64 = influences.iter().map(|influence| f64::from(influence.weight)).sum();
    let (mut exact, mut given) = (0.0, 0);
    words.clear();
    for influence in influences {
        exact += f64::from(influence.weight);
        let total = (exact / sum * f64::from(u16::MAX)).round() as u32;
        words.extend((total > given).then(|| influence.joint << 16 | (total - given)));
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
        quantize(
            &(0..).zip(weights).map(|(joint, weight)| Influence { joint, weight }).collect::<Vec<_>>(),
            &mut words,
        );
        assert_eq!(words.iter().map(|word| word & 0xffff).sum::<u32>(), 0xffff);
        assert_eq!(words.iter().map(|word| word >> 16).collect::<Vec<_>>(), [0, 1, 2, 3]);
    }
}
