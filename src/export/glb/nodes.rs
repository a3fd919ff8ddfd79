//! Writes the glTF node hierarchy: the skeleton's nodes under their own indices, then those that glTF needs.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::document::{Document, push};
use crate::animation::NodeId;
use crate::model::Model;

pub(super) struct Nodes {
    nodes: Vec<Value>,
    roots: Vec<usize>,
}

impl Nodes {
    pub fn new(model: &Model) -> Self {
        let skeleton = model.skeleton();
        let mut all = Self { nodes: Vec::new(), roots: Vec::new() };
        for (id, rest) in skeleton.nodes().zip(skeleton.rest()) {
            let index = all.add(skeleton.name(id), skeleton.parent(id));
            let node = &mut all.nodes[index];
            if rest.translation != Vec3::ZERO {
                node["translation"] = json!(rest.translation);
            }
            if rest.rotation != Quat::IDENTITY {
                node["rotation"] = json!(rest.rotation);
            }
            if rest.scale != Vec3::ONE {
                node["scale"] = json!(rest.scale);
            }
        }
        for helper in model.scale_helpers() {
            all.nodes[helper.index()]["extras"]["rigviewScaleHelper"] = true.into();
        }
        all
    }

    /// A node with no transform of its own.
    pub fn add(&mut self, name: &str, parent: Option<NodeId>) -> usize {
        let index = self.nodes.len();
        self.nodes.push(if name.is_empty() { json!({}) } else { json!({ "name": name }) });
        match parent {
            Some(parent) => _ = push(&mut self.nodes[parent.index()]["children"], index.into()),
            None => self.roots.push(index),
        }
        index
    }

    /// Puts all nodes so far under one, as the joints of a skin must be.
    pub fn join_roots(&mut self) {
        if self.roots.len() > 1 {
            let children = std::mem::take(&mut self.roots);
            let root = self.add("scene root", None);
            self.nodes[root]["children"] = children.into();
        }
    }

    /// Attaches a rigid mesh to `node`, or to a new child if it has one already. Returns which.
    pub fn place(&mut self, name: &str, mesh: usize, node: NodeId) -> usize {
        let index = if self.nodes[node.index()]["mesh"].is_null() { node.index() } else { self.add(name, Some(node)) };
        self.nodes[index]["mesh"] = mesh.into();
        index
    }

    /// Attaches a skinned mesh to a new root, since only its joints move it. Returns that node.
    pub fn place_skinned(&mut self, name: &str, mesh: usize, skin: usize) -> usize {
        let index = self.add(name, None);
        (self.nodes[index]["mesh"], self.nodes[index]["skin"]) = (mesh.into(), skin.into());
        index
    }

    pub fn add_to(self, document: &mut Document) {
        // Without this, the importer takes the file for one of the first release, whose helpers go by name.
        document.json["asset"]["extras"]["rigviewMarksScaleHelpers"] = true.into();
        document.json["nodes"] = self.nodes.into();
        document.json["scene"] = document.push("scenes", json!({ "nodes": self.roots })).into();
    }
}
