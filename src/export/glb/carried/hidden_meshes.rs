//! Takes the meshes that a model hides out of its document.

use std::collections::{BTreeMap, BTreeSet};

use super::morph_links::{self, Move};
use crate::export::glb::document::Document;
use crate::export::glb::json::{index, remove, remove_extension};
use crate::export::glb::nodes::Nodes;
use crate::model::Model;
use crate::model::carried::GltfDocument;

#[derive(Default)]
pub(super) struct Hidden {
    /// The nodes that have lost their meshes.
    pub nodes: BTreeSet<usize>,
    /// For each node that keeps a part of its mesh, the primitives that must still go.
    pub primitives: BTreeMap<usize, BTreeSet<usize>>,
}

/// Takes the mesh from each node that shows none of it.
pub(super) fn remove_meshes(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    source: &GltfDocument,
) -> Hidden {
    let holder = |mesh: usize| match source.primitives.get(mesh)? {
        Some(primitive) => Some(primitive.node),
        // A GPU instance is a child of the node that has the mesh.
        None => nodes.index(model.skeleton().parent(model.own_mesh_node(mesh)?)?),
    };
    let showing: BTreeSet<usize> = model.shown_meshes().iter().filter_map(|&mesh| holder(mesh)).collect();
    let mut hidden = Hidden::default();
    for &mesh in model.hidden_meshes() {
        let Some(node) = holder(mesh) else { continue };
        match &source.primitives[mesh] {
            _ if !showing.contains(&node) => _ = hidden.nodes.insert(node),
            Some(primitive) => _ = hidden.primitives.entry(node).or_default().insert(primitive.index),
            None => {
                let name = &model.own_meshes()[mesh].name;
                document.warn(format!("mesh {name:?} is hidden in only some of its GPU instances, and stays in all"));
            }
        }
    }

    let mut meshes = BTreeSet::new();
    for &node in &hidden.nodes {
        let [mesh, ..] = ["mesh", "skin", "weights"].map(|key| remove(&mut nodes[node], key));
        remove_extension(&mut nodes[node], "EXT_mesh_gpu_instancing");
        meshes.extend(index(&mesh));
    }
    nodes.iter().filter_map(|node| index(&node["mesh"])).for_each(|mesh| _ = meshes.remove(&mesh));
    for from in meshes {
        morph_links::follow_mesh(&mut document.json, &Move { from, to: Vec::new() });
    }
    hidden
}
