//! The exact reader for glTF 2.0, as text and as GLB.
//!
//! The `gltf` crate parses the JSON. Its validation and accessors know neither quantised nor
//! compressed data, so every index and range is checked here, where it is used.

mod accessors;
mod buffers;
mod carried;
mod clips;
mod container;
mod draco;
mod extensions;
mod findings;
mod human_bones;
mod json;
mod lookup;
mod material_extensions;
mod materials;
mod meshopt;
mod mtoon;
mod mtoon_migration;
mod nodes;
mod primitives;
mod scale_helpers;
mod scene;
mod textures;
mod vrm;

use super::{ReadError, Reader, Source, clip_start};
use crate::model::raw::{RawAsset, RawModel};
use buffers::Buffers;

pub(super) struct Gltf;

impl Gltf {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(container::MAGIC)
    }
}

impl Reader for Gltf {
    fn extensions(&self) -> &[&str] {
        &["gltf", "glb", "vrm", "vrma"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        Ok(self.read_asset(source)?.model)
    }

    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        let (root, json, binary_chunk) = container::open(source)?;
        extensions::check_required(&root)?;
        let buffers = Buffers::new(&root, source, binary_chunk);
        let mut asset = RawAsset::from(RawModel { nodes: nodes::read(&root)?, ..RawModel::default() });
        let needs = materials::read(&buffers, &mut asset)?;
        let (morphs, primitives) = scene::place_meshes(&buffers, &needs, &mut asset)?;
        let raw = &mut asset.model;
        for animation in &root.animations {
            let mut clip = clips::read(animation, &buffers, &morphs)?;
            raw.findings.extend(clip_start::shift_to_zero(&mut clip));
            raw.clips.push(clip);
        }
        raw.findings.extend(extensions::finding(&root));
        findings::read(&root, &morphs, &mut raw.findings);
        asset.human_bones = human_bones::read(&root, &mut raw.findings);
        asset.scale_helpers = scale_helpers::read(&root, &raw.nodes);
        asset.vrm = vrm::read(&root, &morphs, raw);
        asset.document = Some(carried::read(json, buffers, morphs, primitives));
        Ok(asset)
    }
}
