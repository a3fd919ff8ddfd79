//! Flattens Assimp's tree of nodes into a list, and finds nodes by name.

use std::collections::HashMap;

use russimp_ng::sys::{aiNode, aiScene};

use super::scene::{Part, affine, name, name_bytes};
use crate::animation::Node;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::limits;
use crate::model::raw::RawModel;

/// The nodes in the order of the raw model's. Assimp's bones and tracks refer to them by name.
pub(super) struct Hierarchy<'a> {
    pub nodes: Vec<Part<'a, aiNode>>,
    by_name: HashMap<Vec<u8>, usize>,
}

impl<'a> Hierarchy<'a> {
    pub fn read(scene: Part<'a, aiScene>, raw: &mut RawModel) -> Result<Self, ReadError> {
        let mut queue: Vec<_> = scene.root_node().map(|root| (root, None)).into_iter().collect();
        let mut by_name = HashMap::new();
        while let Some(&(node, parent)) = queue.get(raw.nodes.len()) {
            let index = raw.nodes.len();
            let transform = Transform::from_affine(affine(&node.mTransformation));
            raw.nodes.push(Node { name: name(&node.mName), parent, transform });
            // Where a mesh's node and a joint share a name, bones and tracks mean the joint.
            let first = by_name.entry(name_bytes(&node.mName).to_vec()).or_insert(index);
            if node.meshes().is_empty() && !queue[*first].0.meshes().is_empty() {
                *first = index;
            }
            queue.extend(node.children().into_iter().map(|child| (child, Some(index))));
            limits::check("nodes", queue.len(), limits::NODES)?;
        }
        Ok(Self { nodes: queue.into_iter().map(|(node, _)| node).collect(), by_name })
    }

    pub fn find(&self, name: &[u8]) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
