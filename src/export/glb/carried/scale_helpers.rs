//! Inserts into a document the nodes that it lacks: the scale helpers that added clips have brought along, and those of props.

use std::collections::BTreeMap;

use super::morph_links::Move;
use crate::export::glb::document::Document;
use crate::export::glb::json::{for_each, index, remove, remove_extension};
use crate::export::glb::nodes::Nodes;
use crate::model::Model;
use crate::model::carried::Carried;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Adds the nodes, and binds skins to the helpers. Returns the helper of each node that gained one.
pub(super) fn insert(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    carried: &Carried,
) -> BTreeMap<usize, usize> {
    let skeleton = model.skeleton();
    let mut helpers = BTreeMap::new();
    for node in skeleton.nodes() {
        let Some(parent) = skeleton.parent(node) else { continue };
        let Some(parent_index) = nodes.index(parent) else { continue };
        if carried.nodes[node.index()].is_none() {
            let index = nodes.add_from(model, node);
            helpers.extend(model.scale_helper_owner(node).map(|_| (parent_index, index)));
        } else if carried.nodes[parent.index()].is_none()
            && let Some((child, old_parent)) =
                nodes.index(node).zip(skeleton.parent(parent).and_then(|id| nodes.index(id)))
        {
            nodes.move_child(child, old_parent, parent_index);
        }
    }
    if !helpers.is_empty() {
        nodes.mark_scale_helpers(document, model);
    }
    for_each(&mut document.json, "skins/*/joints/*", &mut |joint| {
        if let Some(&helper) = index(joint).and_then(|node| helpers.get(&node)) {
            *joint = helper.into();
        }
    });
    helpers
}

/// A rigid mesh follows its node's scale, and so moves to the helper.
pub(super) fn move_rigid_meshes(nodes: &mut Nodes, helpers: &BTreeMap<usize, usize>) -> Vec<Move> {
    let mut moves = Vec::new();
    for (&owner, &helper) in helpers {
        if nodes[owner]["mesh"].is_null() || !nodes[owner]["skin"].is_null() {
            continue;
        }
        for key in ["mesh", "weights"] {
            if nodes[owner].get(key).is_some() {
                nodes[helper][key] = remove(&mut nodes[owner], key);
            }
        }
        let instances = remove_extension(&mut nodes[owner], INSTANCING);
        if !instances.is_null() {
            nodes[helper]["extensions"][INSTANCING] = instances;
        }
        moves.push(Move { from: owner, to: vec![helper] });
    }
    moves
}
