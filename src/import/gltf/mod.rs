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
mod findings;
mod human_bones;
mod json;
mod lookup;
mod materials;
mod meshopt;
mod nodes;
mod primitives;
mod scale_helpers;
mod scene;

use ::gltf::json::Root;

use super::{ReadError, Reader, Source, clip_start};
use crate::model::raw::{RawAsset, RawModel};
use buffers::Buffers;

/// The extensions that a file may require.
const SUPPORTED_EXTENSIONS: [&str; 13] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    // Lights are no part of a model, and Blender requires this whenever a scene has one.
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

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
        check_extensions(&root)?;
        let buffers = Buffers::new(&root, source, binary_chunk);
        let mut raw = RawModel { nodes: nodes::read(&root)?, ..RawModel::default() };
        let uv_sets = materials::read(&buffers, &mut raw)?;
        let (morphs, primitives) = scene::place_meshes(&buffers, &uv_sets, &mut raw)?;
        for animation in &root.animations {
            let mut clip = clips::read(animation, &buffers, &morphs)?;
            raw.findings.extend(clip_start::shift_to_zero(&mut clip));
            raw.clips.push(clip);
        }
        findings::read(&root, &SUPPORTED_EXTENSIONS, &morphs, &mut raw.findings);
        let human_bones = human_bones::read(&root, &mut raw.findings);
        let document = Some(carried::read(json, buffers, morphs, primitives));
        Ok(RawAsset { scale_helpers: scale_helpers::read(&root, &raw.nodes), human_bones, document, model: raw })
    }
}

fn check_extensions(root: &Root) -> Result<(), ReadError> {
    let required = root.extensions_required.iter().map(String::as_str);
    let required = required.filter(|name| !human_bones::EXTENSIONS.contains(name));
    // Without one of these a surface only looks plainer, and an export keeps it.
    let required = required.filter(|name| !name.starts_with("KHR_materials_"));
    match required.filter(|name| !SUPPORTED_EXTENSIONS.contains(name)).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [name] => Err(format!("it requires the extension {name}, which is not supported").into()),
        ref names => Err(format!("it requires the extensions {}, which are not supported", names.join(", ")).into()),
    }
}
