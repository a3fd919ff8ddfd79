//! One level of detail on the device.

use ash::vk::BufferUsageFlags;
use glam::UVec3;

use super::packed_mesh::PackedMesh;
use crate::gpu::{Buffer, GpuError, Result, Table, Uploader};
use crate::lod::Submesh;

pub struct GpuMesh {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub influences: Table,
    pub voxels: Table,
    pub grid_size: UVec3,
    pub submeshes: Vec<Submesh>,
    /// Whether some vertex has more than four influences.
    pub has_many_influences: bool,
}

impl GpuMesh {
    pub fn new(uploader: &Uploader, mesh: &PackedMesh) -> Result<Self> {
        let limit = uploader.device().adapter.limits.max_draw_indexed_index_value;
        if mesh.vertices.len() > limit as usize {
            return Err(GpuError::TooLarge(format!("{} vertices, where the limit is {limit}", mesh.vertices.len())));
        }
        Ok(Self {
            vertices: uploader.buffer(&mesh.vertices, BufferUsageFlags::VERTEX_BUFFER)?,
            indices: uploader.buffer(&mesh.indices, BufferUsageFlags::INDEX_BUFFER)?,
            influences: uploader.table(&mesh.influences, "the skin weights")?,
            voxels: uploader.table(&mesh.voxels, "the colours of a level of detail")?,
            grid_size: mesh.grid_size,
            submeshes: mesh.submeshes.clone(),
            has_many_influences: mesh.influences.len() > mesh.vertices.len(),
        })
    }

    pub fn triangle_count(&self) -> usize {
        self.submeshes.iter().map(|submesh| submesh.indices.len() / 3).sum()
    }
}
