//! The one step from raw data to a [`Model`]: check, repair and flatten.

mod carried;
mod clips;
pub(super) mod finding_groups;
mod geometry;
mod human_bones;
mod images;
mod materials;
mod nodes;
mod skins;

use super::memory::MemoryBudget;
use super::raw::{RawAsset, RawMesh, RawModel};
use super::{Mesh, Model, ModelError, limits, normals};
use crate::animation::{Pose, Skeleton};

/// How a model is assembled.
pub(crate) struct Options {
    pub budget: MemoryBudget,
    /// Whether the pixels of textures are dropped once they are known to be readable.
    pub defer_textures: bool,
}

impl Model {
    /// Checks and flattens `raw`. What can be repaired is, and is listed in [`Model::findings`].
    pub fn assemble(raw: RawModel) -> Result<Self, ModelError> {
        Self::assemble_asset(raw.into())
    }

    /// As [`assemble`](Self::assemble), and also checks and renumbers the data beside the raw model.
    pub fn assemble_asset(asset: RawAsset) -> Result<Self, ModelError> {
        Self::assemble_with(asset, &Options { budget: MemoryBudget::unlimited(), defer_textures: false })
    }

    pub(crate) fn assemble_with(asset: RawAsset, options: &Options) -> Result<Self, ModelError> {
        let added_bytes: usize = asset.model.meshes.iter().map(RawMesh::bytes_added_by_assembly).sum();
        options.budget.reserve(1, asset.model.bytes() + added_bytes)?;
        let RawAsset { model, scale_helpers, human_bones, document } = asset;
        let RawModel { mut nodes, meshes: raw_meshes, morphs, mut materials, images, clips, mut findings } = model;
        limits::check("nodes", nodes.len(), limits::NODES)?;
        limits::check("vertices", raw_meshes.iter().map(|mesh| mesh.vertices.len()).sum(), limits::VERTICES)?;

        nodes::repair(&mut nodes, &mut findings);
        let (skeleton, ids) = Skeleton::flatten(&nodes)?;
        let scale_helpers = nodes::scale_helpers(&scale_helpers, &skeleton, &ids, &mut findings);
        let human_bones = human_bones::assemble(&human_bones, &ids, &mut findings);
        let mut palette = skins::Palette::new(&skeleton, &ids, &scale_helpers);
        let mut meshes = Vec::new();
        let default_material = materials.len();
        let mut tracker = carried::Tracker::new(document, &images);
        for (raw_index, mut mesh) in raw_meshes.into_iter().enumerate() {
            let earlier_findings = findings.len();
            geometry::repair(&mut mesh, morphs.len(), default_material, &mut findings);
            if mesh.triangles.is_empty() || !palette.bind(&mut mesh, &mut findings) {
                continue;
            }
            let mut sources = Vec::new();
            if mesh.vertices.normals.is_empty() {
                sources = normals::generate(&mut mesh, &options.budget)?;
            }
            tracker.keep_mesh(raw_index, &sources, &findings[earlier_findings..]);
            meshes.push(Mesh {
                joint_count: mesh.bindings.len(),
                name: mesh.name,
                vertices: mesh.vertices,
                triangles: mesh.triangles,
                material: mesh.material.unwrap_or(default_material),
                targets: mesh.targets.into_iter().map(geometry::sort_target).collect(),
            });
        }
        if meshes.iter().any(|mesh| mesh.material == default_material) {
            materials.push(Default::default());
        }

        let (slots, mut joints) = palette.finish();
        limits::check("bound joints and rigid meshes", slots.len(), limits::SLOTS)?;
        if meshes.is_empty() {
            if skeleton.levels().len() < 2 {
                return Err(ModelError::Empty);
            }
            joints = nodes::unskinned_joints(&skeleton, &scale_helpers);
        }
        nodes::check_names(&skeleton, &joints, &mut findings);

        let morph_weights = nodes::default_weights(&morphs, &mut findings);
        let clips: Vec<_> = (clips.into_iter().enumerate())
            .map(|(index, clip)| clips::assemble(clip, index, &skeleton, &ids, morphs.len(), &mut findings))
            .collect();
        let images = materials::assemble(&mut materials, images, options, &mut findings);
        Ok(Self {
            carried: tracker.finish(&ids, &clips, &findings),
            rest_pose: Pose { locals: skeleton.rest().to_vec(), morph_weights },
            morph_names: morphs.into_iter().map(|morph| morph.name).collect(),
            skeleton,
            joints,
            scale_helpers,
            human_bones,
            slots,
            meshes: meshes.into(),
            materials,
            images: images.into(),
            clips,
            findings,
            outside: Default::default(),
        })
    }
}
