//! Writes the glTF node hierarchy: the skeleton's nodes or a document's, then those that glTF needs.

use std::ops::{Index, IndexMut};

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::document::Document;
use super::json::{copy_keys, index, items, push, remove};
use crate::animation::NodeId;
use crate::math::Transform;
use crate::model::Model;
use crate::model::gltf_names::{MARKS_SCALE_HELPERS_FLAG, SCALE_HELPER_FLAG};

#[derive(Default)]
pub(super) struct Nodes {
    nodes: Vec<Value>,
    /// For each of the model's nodes. A GPU instance has none.
    indices: Vec<Option<usize>>,
    /// The default scene, if there is one.
    scene: Option<usize>,
    /// Its nodes.
    roots: Vec<usize>,
    /// Whether there are other scenes, which may have the same roots.
    shares_roots: bool,
}

impl Nodes {
    /// The skeleton's nodes under their own indices, in a new scene.
    pub fn new(document: &mut Document, model: &Model) -> Self {
        let scene = document.push("scenes", json!({}));
        document.json["scene"] = scene.into();
        let mut all = Self { indices: vec![None; model.skeleton().len()], scene: Some(scene), ..Self::default() };
        model.skeleton().nodes().for_each(|node| _ = all.add_from(model, node));
        all.mark_scale_helpers(document, model);
        all
    }

    /// Takes the document's nodes. `raw_indices` holds one for each of the model's.
    pub fn of_document(document: &mut Document, model: &Model, raw_indices: &[Option<usize>]) -> Self {
        let Value::Array(nodes) = remove(&mut document.json, "nodes") else { return Self::new(document, model) };
        let indices: Vec<_> = raw_indices.iter().map(|raw| raw.filter(|&index| index < nodes.len())).collect();
        let scenes = items(&document.json["scenes"]);
        let scene = Some(index(&document.json["scene"]).unwrap_or(0)).filter(|&scene| scene < scenes.len());
        let roots = match scene {
            Some(scene) => items(&scenes[scene]["nodes"]).iter().filter_map(index).collect(),
            None => model.skeleton().levels().take(1).flatten().filter_map(|node| indices[node]).collect(),
        };
        Self { nodes, indices, scene, roots, shares_roots: scenes.len() > 1 }
    }

    pub fn index(&self, node: NodeId) -> Option<usize> {
        self.indices.get(node.index()).copied().flatten()
    }

    pub fn get(&self, index: usize) -> Option<&Value> {
        self.nodes.get(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.nodes.iter()
    }

    /// A node with no transform of its own.
    pub fn add(&mut self, name: &str, parent: Option<usize>) -> usize {
        let index = self.nodes.len();
        self.nodes.push(if name.is_empty() { json!({}) } else { json!({ "name": name }) });
        match parent {
            Some(parent) => _ = push(&mut self.nodes[parent]["children"], index.into()),
            None => self.roots.push(index),
        }
        index
    }

    /// Adds one of the model's nodes, whose parent is there already.
    pub fn add_from(&mut self, model: &Model, node: NodeId) -> usize {
        let skeleton = model.skeleton();
        let index = self.add(skeleton.name(node), skeleton.parent(node).and_then(|parent| self.index(parent)));
        set_transform(&mut self.nodes[index], &skeleton.rest()[node.index()]);
        let attachment = model.attachments().iter().find(|attachment| attachment.node == node);
        if let Some(notice) = attachment.and_then(|attachment| attachment.prop.copyright()) {
            self.nodes[index]["extras"]["copyright"] = notice.into();
        }
        self.indices[node.index()] = Some(index);
        index
    }

    /// A node for part of another's skinned mesh, which shows whenever that does. It is a root if it can be.
    pub fn add_part_of(&mut self, whole: usize) -> usize {
        let is_plain_root =
            self.roots.contains(&whole) && !self.shares_roots && self[whole].get("extensions").is_none();
        let index = self.add("", Some(whole).filter(|_| !is_plain_root));
        let (old, new) = self.nodes.split_at_mut(index);
        copy_keys(&old[whole], &mut new[0], &["name", "weights"]);
        index
    }

    pub fn move_child(&mut self, child: usize, from: usize, to: usize) {
        if let Some(Value::Array(children)) = self.nodes[from].get_mut("children") {
            children.retain(|other| index(other) != Some(child));
        }
        push(&mut self.nodes[to]["children"], child.into());
    }

    /// The index of a node that a clip moves, which glTF does not allow to have a matrix.
    pub fn animated(&mut self, model: &Model, node: NodeId) -> Option<usize> {
        let index = self.index(node)?;
        if !remove(&mut self.nodes[index], "matrix").is_null() {
            set_transform(&mut self.nodes[index], &model.skeleton().rest()[node.index()]);
        }
        Some(index)
    }

    /// Gives a node the rest transform that it has in the model. False if the document has no such node.
    pub fn write_rest(&mut self, model: &Model, node: NodeId) -> bool {
        let Some(index) = self.index(node) else { return false };
        ["matrix", "translation", "rotation", "scale"].iter().for_each(|key| _ = remove(&mut self.nodes[index], key));
        set_transform(&mut self.nodes[index], &model.skeleton().rest()[node.index()]);
        true
    }

    pub fn mark_scale_helpers(&mut self, document: &mut Document, model: &Model) {
        let mark = |owner: &mut Value, flag: &str| {
            // Extras may be of any type, and those that are no object cannot take a flag.
            if owner["extras"].is_null() || owner["extras"].is_object() {
                owner["extras"][flag] = true.into();
            }
        };
        for &helper in model.scale_helpers() {
            self.index(helper).into_iter().for_each(|index| mark(&mut self.nodes[index], SCALE_HELPER_FLAG));
        }
        mark(&mut document.json["asset"], MARKS_SCALE_HELPERS_FLAG);
    }

    /// Puts all roots so far under one, as the joints of a skin must be.
    pub fn join_roots(&mut self) {
        if self.roots.len() > 1 {
            let children = std::mem::take(&mut self.roots);
            let root = self.add("scene root", None);
            self.nodes[root]["children"] = children.into();
        }
    }

    /// Attaches a rigid mesh to `node`, or to a new child if it has one already. Returns which.
    pub fn place(&mut self, name: &str, mesh: usize, node: NodeId) -> usize {
        let parent = self.index(node);
        let index = parent.filter(|&index| self[index]["mesh"].is_null()).unwrap_or_else(|| self.add(name, parent));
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
        document.json["nodes"] = self.nodes.into();
        if let Some(scene) = self.scene.filter(|_| !self.roots.is_empty()) {
            document.json["scenes"][scene]["nodes"] = self.roots.into();
        }
    }
}

impl Index<usize> for Nodes {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.nodes[index]
    }
}

impl IndexMut<usize> for Nodes {
    fn index_mut(&mut self, index: usize) -> &mut Value {
        &mut self.nodes[index]
    }
}

fn set_transform(node: &mut Value, rest: &Transform) {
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
