//! The one step from raw data to a [`Model`]: check, repair and flatten.

mod carried;
mod clips;
mod geometry;
mod human_bones;
mod images;
mod materials;
mod meshes;
mod nodes;
pub(super) mod options;
mod skins;
mod tangents;
mod vrm;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::options::AssemblyOptions;
use super::composition::OwnParts;
use super::memory::MemoryBudget;
use super::raw::{RawAsset, RawMesh, RawModel, RawTangents};
use super::{Model, ModelError, limits};
use crate::animation::{Pose, Skeleton};

impl Model {
    /// Checks and flattens `raw`. What can be repaired is, and is listed in [`Model::findings`].
    pub fn assemble(raw: RawModel) -> Result<Self, ModelError> {
        Self::assemble_asset(raw.into())
    }

    /// As [`assemble`](Self::assemble), and also checks and renumbers the data beside the raw model.
    pub fn assemble_asset(asset: RawAsset) -> Result<Self, ModelError> {
        Self::assemble_with(asset, &AssemblyOptions { budget: MemoryBudget::unlimited(), defer_textures: false })
    }

    pub(crate) fn assemble_with(asset: RawAsset, options: &AssemblyOptions) -> Result<Self, ModelError> {
        let added_bytes: usize = asset.model.meshes.iter().map(RawMesh::bytes_added_by_assembly).sum();
        let tangent_bytes: usize = asset.tangents.values().map(RawTangents::bytes).sum();
        options.budget.reserve(1, asset.model.bytes() + tangent_bytes + added_bytes)?;
        let RawAsset {
            model,
            scale_helpers,
            human_bones,
            material_extensions,
            glossiness_factors,
            mut tangents,
            vrm,
            document,
        } = asset;
        let RawModel { mut nodes, meshes: raw_meshes, morphs, materials, images, clips, mut findings } = model;
        limits::check("nodes", nodes.len(), limits::NODES)?;
        limits::check("vertices", raw_meshes.iter().map(|mesh| mesh.vertices.len()).sum(), limits::VERTICES)?;

        nodes::repair(&mut nodes, &mut findings);
        let (skeleton, ids) = Skeleton::flatten(&nodes)?;
        let scale_helpers = nodes::scale_helpers(&scale_helpers, &skeleton, &ids, &mut findings);
        let human_bones = human_bones::assemble(&human_bones, &ids, &mut findings);
        let vrm = vrm::assemble(vrm, &skeleton, &ids, morphs.len(), &mut findings);
        let mut palette = skins::Palette::new(&skeleton, &ids, &scale_helpers);
        let mut materials = materials::Materials::new(materials, material_extensions, &mut findings);
        let mut pending = Vec::new();
        let default_material = materials.core.len();
        // A skeleton that only carries rigid meshes has its joints in a skin that no mesh uses.
        let is_rigid = !raw_meshes.is_empty() && raw_meshes.iter().all(|mesh| mesh.bindings.is_empty());
        let unbound_joints = document.iter().filter(|_| is_rigid).flat_map(|own| own.joints_of_unused_skins());
        let unbound_joints: BTreeSet<_> = unbound_joints.filter_map(|raw| ids.get(raw).copied()).collect();
        let mut tracker = carried::Tracker::new(document, &images);
        for (raw_index, mut mesh) in raw_meshes.into_iter().enumerate() {
            let earlier_findings = findings.len();
            geometry::repair(&mut mesh, morphs.len(), default_material, &mut findings);
            if mesh.triangles.is_empty() || !palette.bind(&mut mesh, &mut findings) {
                continue;
            }
            let authored_tangents = tangents.remove(&raw_index).unwrap_or_default();
            let (mesh, sources) = meshes::PendingMesh::new(mesh, authored_tangents, default_material, &options.budget)?;
            tracker.keep_mesh(raw_index);
            tracker.change_mesh(pending.len(), &sources, &findings[earlier_findings..]);
            pending.push(mesh);
        }
        if pending.iter().any(|mesh| mesh.material == default_material) {
            materials.push_default();
        }

        let (slots, mut joints) = palette.finish();
        limits::check("bound joints and rigid meshes", slots.len(), limits::SLOTS)?;
        if pending.is_empty() {
            if skeleton.levels().len() < 2 {
                return Err(ModelError::Empty);
            }
            joints = nodes::unskinned_joints(&skeleton, &scale_helpers);
        } else if joints.is_empty() {
            joints.extend(unbound_joints);
        }
        nodes::check_names(&skeleton, &joints, &mut findings);

        let morph_weights = nodes::default_weights(&morphs, &mut findings);
        let clips: Vec<_> = (clips.into_iter().enumerate())
            .map(|(index, clip)| clips::assemble(clip, index, &skeleton, &ids, morphs.len(), &mut findings))
            .collect();
        let images = materials.assemble(images, &glossiness_factors, options, &mut findings);
        let mut meshes = Vec::new();
        for mesh in pending {
            let earlier_findings = findings.len();
            let normal_map = materials.extensions[mesh.material].tangent_space_map(&materials.core[mesh.material]);
            let (mesh, sources) = mesh.finish(normal_map, &options.budget, &mut findings)?;
            tracker.change_mesh(meshes.len(), &sources, &findings[earlier_findings..]);
            meshes.push(mesh);
        }
        let own =
            OwnParts { meshes: meshes.into(), slots, material_count: materials.core.len(), images: Arc::new(images) };
        Ok(Self {
            carried: tracker.finish(&ids, &clips, &findings),
            rest_pose: Pose { locals: skeleton.rest().to_vec(), morph_weights },
            morph_names: morphs.into_iter().map(|morph| morph.name).collect(),
            skeleton,
            joints,
            scale_helpers,
            human_bones,
            vrm,
            #[cfg(feature = "window")]
            authored: None,
            slots: own.slots.clone(),
            meshes: own.meshes.clone(),
            materials: materials.core,
            material_extensions: materials.extensions,
            images: own.images.clone(),
            clips,
            findings,
            outside: Default::default(),
            shown: (0..own.meshes.len()).collect(),
            own,
            hidden: Default::default(),
            attachments: Vec::new(),
        })
    }
}
