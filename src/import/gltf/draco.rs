//! Decodes glTF primitives that Draco compressed.

use std::collections::HashMap;

use ::gltf::json::Index;
use ::gltf::json::buffer::View;
use ::gltf::json::mesh::Primitive;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde::Deserialize;

use super::accessors::{Layout, Numbers};
use super::buffers::Buffers;
use crate::import::ReadError;
use crate::model::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<View>,
    /// Draco's id for each of glTF's attribute names.
    attributes: HashMap<String, u32>,
}

/// A decoded primitive.
pub(super) struct Draco {
    mesh: Mesh,
    ids: HashMap<String, u32>,
}

impl Draco {
    /// None if the primitive is not compressed.
    pub fn decode(primitive: &Primitive, buffers: &Buffers) -> Result<Option<Self>, ReadError> {
        let object = primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
        let Some(object) = object else { return Ok(None) };
        let extension = Extension::deserialize(object).map_err(damaged)?;
        let (bytes, _) = buffers.view(extension.buffer_view)?;

        let mut allowed = DecodeLimits::default();
        allowed.max_points = limits::VERTICES as u64;
        allowed.max_decoded_bytes = buffers.budget.remaining() as u64;
        allowed.max_faces = allowed.max_decoded_bytes / 64;
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(allowed), &mut mesh).map_err(damaged)?;
        buffers.reserve(mesh.num_faces() + mesh.num_points() * extension.attributes.len(), 12)?;
        Ok(Some(Self { mesh, ids: extension.attributes }))
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// None if this attribute is not among those compressed.
    pub fn attribute(&self, name: &str, layout: Layout) -> Option<Result<Numbers, ReadError>> {
        let Some(attribute) = self.mesh.attribute_by_unique_id(*self.ids.get(name)?) else {
            return Some(Err(damaged(format!("it lacks {name}"))));
        };
        let mut values = attribute.read_f32s(self.mesh.num_points(), layout.width);
        if attribute.data_type() != DataType::Float32 {
            values.iter_mut().for_each(|value| *value = layout.dequantize((*value).into()));
        }
        Some(Ok(Numbers { width: layout.width, values }))
    }
}

fn damaged(why: impl std::fmt::Display) -> ReadError {
    format!("its Draco data is damaged: {why}").into()
}
