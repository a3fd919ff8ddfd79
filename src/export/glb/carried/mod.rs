//! Writes back the glTF document that a model was read from, with only the changes that the model asks for.
//!
//! Nodes, materials, textures and images keep their indices, as meshes do unless one is hidden. New ones are added at the end.

mod accessors;
mod animations;
mod buffers;
mod hidden_meshes;
mod images;
mod meshes;
mod morph_links;
mod primitives;
mod props;
mod scale_helpers;
mod springs;
mod unused;

use serde_json::Value;

use super::document::Document;
use super::json::{items, remove};
use super::nodes::Nodes;
use super::options::GlbOptions;
use crate::export::Cause;
use crate::model::Model;
use crate::model::carried::Carried;

/// The lists whose items are changed by key, which only an object allows.
const LISTS: [&str; 9] =
    ["accessors", "animations", "buffers", "bufferViews", "images", "meshes", "nodes", "scenes", "skins"];

/// The document with its data in one buffer, or why it cannot be used.
pub(super) fn open(carried: &Carried) -> Result<Document, String> {
    if carried.document.json.is_empty() {
        return Err("it was read through Assimp".into());
    }
    let json: Value = serde_json::from_str(&carried.document.json).map_err(|error| error.to_string())?;
    let is_sound = |list: &&str| items(&json[list]).iter().all(Value::is_object);
    if !(json["asset"].is_object() && LISTS.iter().all(is_sound)) {
        return Err("it has something else where glTF wants an object".into());
    }
    let mut document = Document { json, ..Document::default() };
    buffers::merge(&mut document, &carried.document)?;
    Ok(document)
}

/// Brings an opened document in line with the model.
pub(super) fn update(
    document: &mut Document,
    model: &Model,
    carried: &Carried,
    options: GlbOptions,
) -> Result<(), Cause> {
    let removable = unused::Removable::of(&mut document.json);
    images::embed(document, &carried.document)?;
    let mut nodes = Nodes::of_document(document, model, &carried.nodes);
    let helpers = scale_helpers::insert(document, &mut nodes, model, carried);
    let hidden = hidden_meshes::remove_meshes(document, &mut nodes, model, &carried.document);
    let mut moves = meshes::rewrite(document, &mut nodes, model, &carried.document, &hidden.primitives, options)?;
    moves.extend(hidden.nodes.iter().map(|&from| morph_links::Move { from, to: Vec::new() }));
    props::write(document, &mut nodes, model, carried)?;
    moves.extend(scale_helpers::move_rigid_meshes(&mut nodes, &helpers));
    animations::write(document, &mut nodes, model, carried, &hidden.nodes)?;
    moves.iter().for_each(|moved| morph_links::follow_node(&mut document.json, moved));
    if model.vrm().springs_removed {
        springs::remove_springs(document);
    }
    nodes.add_to(document);
    removable.remove_unused(&mut document.json);
    buffers::compact(document);
    // glTF allows no empty list.
    for list in LISTS {
        if items(&document.json[list]).is_empty() {
            remove(&mut document.json, list);
        }
    }
    Ok(())
}
