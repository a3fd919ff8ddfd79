//! Removes the meshes, skins, accessors and buffer views that an export has put out of use, and renumbers the rest.

use serde_json::Value;

use super::morph_links::POINTER;
use crate::export::glb::json::{for_each, index, items};

/// Each list, and where a document refers to its items. Only those before it refer to a list.
const REFERENCES: [(&str, &[&str]); 4] = [
    (
        "meshes",
        &[
            "nodes/*/mesh",
            "extensions/VRM/blendShapeMaster/blendShapeGroups/*/binds/*/mesh",
            "extensions/VRM/firstPerson/meshAnnotations/*/mesh",
        ],
    ),
    ("skins", &["nodes/*/skin"]),
    (
        "accessors",
        &[
            "meshes/*/primitives/*/attributes/*",
            "meshes/*/primitives/*/indices",
            "meshes/*/primitives/*/targets/*/*",
            "skins/*/inverseBindMatrices",
            "animations/*/samplers/*/input",
            "animations/*/samplers/*/output",
            "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
        ],
    ),
    (
        "bufferViews",
        &[
            "accessors/*/bufferView",
            "accessors/*/sparse/*/bufferView",
            "images/*/bufferView",
            "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
        ],
    ),
];

/// How the names begin of the extensions that refer to accessors and buffer views nowhere else.
const KNOWN_EXTENSIONS: [&str; 14] = [
    "EXT_lights_image_based",
    "EXT_materials_",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_lod",
    "VRM",
];

/// For each of the source's items in each list, whether it may go once nothing refers to it.
pub(super) struct Removable([Vec<bool>; 4]);

impl Removable {
    /// What the source itself left unused stays. So does all its data if it has an unknown extension, which may
    /// refer to that by index.
    pub fn of(json: &mut Value) -> Self {
        let is_known = |name: &str| KNOWN_EXTENSIONS.iter().any(|start| name.starts_with(start));
        let all_known = items(&json["extensionsUsed"]).iter().filter_map(Value::as_str).all(is_known);
        let mut points_at_meshes = false;
        for_each(json, &format!("animations/*/channels/*{POINTER}"), &mut |pointer| {
            points_at_meshes |= pointer.as_str().is_some_and(|pointer| pointer.starts_with("/meshes/"));
        });
        Self(REFERENCES.map(|(list, paths)| {
            let mut removable = used(json, list, paths);
            if (!all_known && list != "skins") || (points_at_meshes && list == "meshes") {
                removable.fill(false);
            }
            removable
        }))
    }

    pub fn remove_unused(&self, json: &mut Value) {
        for ((list, paths), removable) in REFERENCES.into_iter().zip(&self.0) {
            let used = used(json, list, paths);
            let Some(Value::Array(items)) = json.get_mut(list) else { continue };
            let mut new_indices = Vec::new();
            for (old_index, item) in std::mem::take(items).into_iter().enumerate() {
                new_indices.push(items.len());
                if used[old_index] || removable.get(old_index) == Some(&false) {
                    items.push(item);
                }
            }
            for path in paths {
                for_each(json, path, &mut |reference| {
                    if let Some(&new_index) = index(reference).and_then(|old_index| new_indices.get(old_index)) {
                        *reference = new_index.into();
                    }
                });
            }
        }
    }
}

fn used(json: &mut Value, list: &str, paths: &[&str]) -> Vec<bool> {
    let mut used = vec![false; items(&json[list]).len()];
    for path in paths {
        for_each(json, path, &mut |reference| {
            if let Some(used) = index(reference).and_then(|index| used.get_mut(index)) {
                *used = true;
            }
        });
    }
    used
}
