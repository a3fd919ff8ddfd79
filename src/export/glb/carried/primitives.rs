//! Writes a submesh in place of the primitive that it came from, with all of that one's attributes.

use serde_json::{Value, json};

use super::accessors;
use crate::export::glb::document::Document;
use crate::export::glb::json::{copy_keys, items, remove, remove_extension};
use crate::export::glb::meshes::{self, Wanted};
use crate::export::glb::skins::Skin;
use crate::export::glb::submeshes::Submesh;
use crate::model::Model;
use crate::model::carried::SourcePrimitive;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// A submesh, and where its mesh came from.
pub(super) struct Part<'a> {
    pub submesh: &'a Submesh<'a>,
    pub origin: &'a SourcePrimitive,
    /// The morph of the primitive's first target.
    pub first_morph: usize,
}

pub(super) fn rewrite(
    document: &mut Document,
    model: &Model,
    source: &Value,
    part: Part,
    skin: Option<&Skin>,
) -> Value {
    let Part { submesh, origin, first_morph } = part;
    let name = &submesh.mesh.name;
    let vertices: Vec<u32> = submesh.vertices.iter().map(|&vertex| origin.vertex(vertex)).collect();
    // What was generated stays out of the file. Tangents that were read are written as they were repaired.
    let has = |attribute| source["attributes"].get(attribute).is_some();
    let wanted = Wanted {
        normals: has("NORMAL"),
        tangents: has("NORMAL") && has("TANGENT") && !submesh.mesh.tangents.is_empty(),
    };
    let mut primitive = meshes::geometry(document, model, submesh, skin, wanted);
    copy_keys(source, &mut primitive, &["material", "extras", "extensions"]);
    let draco = remove_extension(&mut primitive, DRACO);
    if !draco.is_null() {
        document.warn(format!("mesh {name:?} is written anew, without its Draco compression"));
    }
    for extension in keys(&primitive["extensions"]).into_iter().filter(|name| name != "KHR_materials_variants") {
        document.warn(format!("mesh {name:?} is written anew, and its extension {extension} may no longer fit it"));
    }

    let attributes = &mut primitive["attributes"];
    let is_weight = |attribute: &str| attribute.starts_with("JOINTS_") || attribute.starts_with("WEIGHTS_");
    for attribute in keys(attributes) {
        if !is_weight(&attribute) && source["attributes"].get(&attribute).is_none() {
            remove(attributes, &attribute);
        }
    }
    let is_written = |name: &str| {
        is_weight(name) || name == "POSITION" || name == "NORMAL" || (name == "TANGENT" && wanted.tangents)
    };
    let copy_others = |document: &mut Document, from: &Value, to: &mut Value, compressed: &Value| {
        for attribute in keys(from).into_iter().filter(|name| !is_written(name)) {
            let stored = from.get(&attribute).filter(|_| compressed.get(&attribute).is_none());
            match stored.and_then(|accessor| accessors::gather(document, accessor, &vertices)) {
                Some(accessor) => to[attribute] = accessor.into(),
                None if to.get(&attribute).is_some() => {}
                None => document.warn(format!("mesh {name:?} is written anew, and loses its attribute {attribute}")),
            }
        }
    };
    copy_others(document, &source["attributes"], attributes, &draco["attributes"]);

    let mut targets = Vec::new();
    for (source_target, morph) in items(&source["targets"]).iter().zip(first_morph..) {
        let index = submesh.mesh.targets.iter().position(|target| target.morph == morph);
        let tangents = wanted.tangents && source_target.get("TANGENT").is_some();
        let mut target = meshes::target(document, submesh, index, Wanted { tangents, ..wanted });
        copy_others(document, source_target, &mut target, &Value::Null);
        targets.push(target);
    }
    if !targets.is_empty() {
        primitive["targets"] = json!(targets);
    }
    primitive
}

fn keys(object: &Value) -> Vec<String> {
    object.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect()
}
