//! Takes a repaired raw mesh to a finished one, with the normals and tangents that its material needs.

use super::{geometry, tangents};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{RawMesh, RawTangents};
use crate::model::shading::{morph_deltas, normals};
use crate::model::{Finding, Mesh, ModelError, Texture};

/// A mesh that lacks only its tangents, which wait until it is known whether its normal map can be read.
pub(super) struct PendingMesh {
    raw: RawMesh,
    authored_tangents: RawTangents,
    pub material: usize,
}

impl PendingMesh {
    /// Also returns the raw vertex behind each of the mesh's, or nothing if they are the same.
    pub fn new(
        mut raw: RawMesh,
        mut authored_tangents: RawTangents,
        default_material: usize,
        budget: &MemoryBudget,
    ) -> Result<(Self, Vec<u32>), ModelError> {
        let mut sources = Vec::new();
        if raw.vertices.normals.is_empty() {
            // Tangents mean nothing without the normals that they were made for.
            authored_tangents = RawTangents::default();
            sources = normals::generate(&mut raw, budget)?;
            geometry::sort_targets(&mut raw);
            morph_deltas::add_to_normals(&mut raw, budget)?;
        } else {
            raw.flat_shaded = false;
        }
        geometry::sort_targets(&mut raw);
        Ok((Self { material: raw.material.unwrap_or(default_material), raw, authored_tangents }, sources))
    }

    /// Also returns the vertex so far behind each of the mesh's, or nothing if they are the same.
    pub fn finish(
        self,
        normal_map: Option<Texture>,
        budget: &MemoryBudget,
        findings: &mut Vec<Finding>,
    ) -> Result<(Mesh, Vec<u32>), ModelError> {
        let Self { mut raw, authored_tangents, material } = self;
        let tangents = match normal_map {
            Some(map) => tangents::assemble(&mut raw, authored_tangents, &map, budget, findings)?,
            None => Default::default(),
        };
        let mesh = Mesh {
            joint_count: raw.bindings.len(),
            name: raw.name,
            vertices: raw.vertices,
            triangles: raw.triangles,
            material,
            targets: raw.targets,
            tangents: tangents.vertices,
            tangent_deltas: tangents.deltas,
            flat_shaded: raw.flat_shaded,
        };
        Ok((mesh, tangents.sources))
    }
}
