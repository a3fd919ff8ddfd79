//! Sorts a document's extensions into those that are read, those that it can do without, and those that refuse it.

use std::collections::{BTreeSet, HashSet};

use ::gltf::json::Root;

use super::{human_bones, vrm};
use crate::import::ReadError;
use crate::model::{Code, Finding, Place};

/// The extensions that are read.
const SUPPORTED_EXTENSIONS: [&str; 21] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    // Lights are no part of a model, and Blender requires this whenever a scene has one.
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRMC_materials_mtoon",
];

/// Extensions that describe a file, or offer an alternative to what its core already has.
const HARMLESS_EXTENSIONS: [&str; 8] = [
    "EXT_mesh_features",
    "EXT_structural_metadata",
    "EXT_texture_avif",
    "KHR_materials_variants",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
    "MSFT_texture_dds",
];

/// Fails if the file requires an extension that is not read, unless that only changes how surfaces look.
pub(super) fn check_required(root: &Root) -> Result<(), ReadError> {
    let of_surfaces = of_materials_and_textures(root);
    let is_of_surfaces = |name: &str| {
        of_surfaces.contains(name)
            || name.split('_').any(|word| word.starts_with("material") || word.starts_with("texture"))
    };
    let required = root.extensions_required.iter().map(String::as_str);
    match required.filter(|name| !is_read(name) && !is_of_surfaces(name)).collect::<Vec<_>>()[..] {
        [] => Ok(()),
        [name] => Err(format!("it requires the extension {name}, which is not supported").into()),
        ref names => Err(format!("it requires the extensions {}, which are not supported", names.join(", ")).into()),
    }
}

/// A warning that names the extensions which would change the picture and are not read, declared or not.
pub(super) fn finding(root: &Root) -> Option<Finding> {
    let used = root.extensions_used.iter().map(String::as_str).chain(of_materials_and_textures(root));
    let needed = used.filter(|name| !HARMLESS_EXTENSIONS.contains(name));
    let required = root.extensions_required.iter().map(String::as_str);
    let mut seen = HashSet::new();
    let ignored: Vec<&str> = needed.chain(required).filter(|name| !is_read(name) && seen.insert(*name)).collect();
    let message = format!("it is shown without what these extensions add: {}", ignored.join(", "));
    (!ignored.is_empty()).then(|| Finding::new(Code::UnsupportedFeature, Place::default(), message))
}

fn is_read(name: &str) -> bool {
    SUPPORTED_EXTENSIONS.contains(&name) || human_bones::EXTENSIONS.contains(&name) || vrm::EXTENSIONS.contains(&name)
}

fn of_materials_and_textures(root: &Root) -> BTreeSet<&str> {
    let materials = root.materials.iter().flat_map(|material| &material.extensions).map(|all| &all.others);
    let textures = root.textures.iter().flat_map(|texture| &texture.extensions).map(|all| &all.others);
    materials.chain(textures).flat_map(|others| others.keys()).map(String::as_str).collect()
}
