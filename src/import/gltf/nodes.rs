//! Reads the glTF node hierarchy, and which nodes are visible.

use ::gltf::json::{self, Root};
use glam::{Affine3A, Mat4, Quat, Vec3};
use serde_json::Value;

use super::lookup::get;
use crate::animation::Node;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::limits;

/// Every node, under its index in the file.
pub(super) fn read(root: &Root) -> Result<Vec<Node>, ReadError> {
    limits::check("nodes", root.nodes.len(), limits::NODES)?;
    let node = |node: &json::Node| Node {
        name: node.name.clone().unwrap_or_default(),
        parent: None,
        transform: transform(node),
    };
    let mut nodes: Vec<Node> = root.nodes.iter().map(node).collect();
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            get(&root.nodes, child, "node")?;
            if nodes[child.value()].parent.replace(parent).is_some_and(|other| other != parent) {
                return Err(format!("node {child} has two parents, or lies on a cycle").into());
            }
        }
    }
    Ok(nodes)
}

fn transform(node: &json::Node) -> Transform {
    let has_trs = node.translation.is_some() || node.rotation.is_some() || node.scale.is_some();
    match &node.matrix {
        Some(matrix) if !has_trs => Transform::from_affine(Affine3A::from_mat4(Mat4::from_cols_array(matrix))),
        _ => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}

/// For each node, whether it is a visible part of the default scene. Without scenes, all take part.
pub(super) fn visible(root: &Root, nodes: &[Node]) -> Result<Vec<bool>, ReadError> {
    let scene = root.scene.filter(|_| !root.scenes.is_empty()).map(|scene| get(&root.scenes, scene, "scene"));
    let mut pending: Vec<usize> = match scene.transpose()?.or(root.scenes.first()) {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => (0..root.nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect(),
    };
    let mut visible = vec![false; root.nodes.len()];
    while let Some(index) = pending.pop() {
        let node = root.nodes.get(index).ok_or_else(|| format!("node {index} does not exist"))?;
        let hidden = extension(node, "KHR_node_visibility").is_some_and(|object| object["visible"] == false);
        if !hidden && !visible[index] {
            visible[index] = true;
            pending.extend(node.children.iter().flatten().map(|child| child.value()));
        }
    }
    Ok(visible)
}

pub(super) fn extension<'a>(node: &'a json::Node, name: &str) -> Option<&'a Value> {
    node.extensions.as_ref()?.others.get(name)
}
