//! Adds a model's props to its document, and moves the document's own.

use crate::export::Cause;
use crate::export::glb::document::Document;
use crate::export::glb::json::items;
use crate::export::glb::nodes::Nodes;
use crate::export::glb::options::GlbOptions;
use crate::export::glb::{materials, meshes, submeshes};
use crate::model::Model;
use crate::model::carried::Carried;

/// The nodes of the attachments must be there already.
pub(super) fn write(document: &mut Document, nodes: &mut Nodes, model: &Model, carried: &Carried) -> Result<(), Cause> {
    let is_moved = |raw: Option<usize>| raw.is_some_and(|raw| carried.moved_nodes.contains(&raw));
    for node in model.skeleton().nodes().filter(|node| is_moved(carried.nodes[node.index()])) {
        if !nodes.write_rest(model, node) {
            document.warn("a GPU instance has been moved, and keeps its old place in the file".into());
        }
    }

    let (first_material, first_image) = model.own_material_and_image_counts();
    let first_in_document = items(&document.json["materials"]).len();
    materials::add(document, model, first_material, first_image)?;
    let mut parts = Vec::new();
    for mesh in &model.meshes()[model.shown_meshes().len()..] {
        parts.extend(submeshes::split(model, mesh, GlbOptions::default())?);
    }
    let no_skins: Vec<_> = parts.iter().map(|_| None).collect();
    meshes::add(document, nodes, model, &parts, &no_skins, &|material| material - first_material + first_in_document);
    Ok(())
}
