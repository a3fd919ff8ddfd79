//! Scale helpers: nodes that hold their parent's scale, so that some of its children can ignore it.
//!
//! FBX needs them. Vertices and ordinary children follow the helper, and the other children the
//! parent. To a user the two are one joint.

use super::{Model, Slot};
use crate::animation::{Node, NodeId, Skeleton};
use crate::math::Transform;

/// The name that a helper is given. It is for people to read: helpers are told by index.
pub(crate) fn helper_name(owner: &str) -> String {
    format!("{owner} (scale)")
}

/// The node whose scale `node` holds, if it is among `helpers`, which are sorted.
pub(super) fn owner(skeleton: &Skeleton, helpers: &[NodeId], node: NodeId) -> Option<NodeId> {
    helpers.binary_search(&node).ok().and_then(|_| skeleton.parent(node))
}

/// A helper that is to be added.
pub(crate) struct NewHelper {
    pub parent: NodeId,
    /// Those of the parent's children that inherit its scale.
    pub children: Vec<NodeId>,
}

impl Model {
    /// The nodes that only hold their parent's scale, in the skeleton's order. None of them is a joint.
    pub fn scale_helpers(&self) -> &[NodeId] {
        &self.scale_helpers
    }

    /// The node whose scale this one holds, if it is a scale helper.
    pub(crate) fn scale_helper_owner(&self, node: NodeId) -> Option<NodeId> {
        owner(&self.skeleton, &self.scale_helpers, node)
    }

    /// The joint that a slot belongs to. That is the slot's node, unless the node only holds its
    /// parent's scale, as some from FBX do.
    pub fn joint_of(&self, slot: &Slot) -> NodeId {
        self.scale_helper_owner(slot.node).unwrap_or(slot.node)
    }

    /// Adds helpers, which move nothing until a clip keys them, and numbers all nodes anew.
    pub(crate) fn add_scale_helpers(&mut self, helpers: &[NewHelper]) {
        let mut nodes = self.nodes();
        // For each old node, the node that its vertices follow from now on.
        let mut bound_nodes: Vec<NodeId> = self.skeleton.nodes().collect();
        for NewHelper { parent, children } in helpers {
            let name = helper_name(self.skeleton.name(*parent));
            let new = nodes.len();
            nodes.push(Node { name, parent: Some(parent.index()), transform: Transform::IDENTITY });
            children.iter().for_each(|child| nodes[child.index()].parent = Some(new));
            bound_nodes[parent.index()] = NodeId(new as u32);
            self.scale_helpers.push(NodeId(new as u32));
        }
        self.slots.iter_mut().chain(&mut self.own.slots).for_each(|slot| slot.node = bound_nodes[slot.node.index()]);
        self.set_nodes(&nodes, &Vec::from_iter((0..nodes.len()).map(Some)));
    }
}
