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
        let old = &self.skeleton;
        let node = |id: NodeId| Node {
            name: old.name(id).into(),
            parent: old.parent(id).map(NodeId::index),
            transform: old.rest()[id.index()],
        };
        let mut nodes: Vec<Node> = old.nodes().map(node).collect();
        let old_count = nodes.len();
        // For each old node, the node that its vertices follow from now on.
        let mut bound_nodes: Vec<usize> = (0..old_count).collect();
        for NewHelper { parent, children } in helpers {
            let name = helper_name(old.name(*parent));
            let new = nodes.len();
            nodes.push(Node { name, parent: Some(parent.index()), transform: Transform::IDENTITY });
            children.iter().for_each(|child| nodes[child.index()].parent = Some(new));
            bound_nodes[parent.index()] = new;
        }
        let (skeleton, ids) =
            Skeleton::flatten(&nodes).expect("a node between a parent and its children makes no cycle");

        self.slots.iter_mut().for_each(|slot| slot.node = ids[bound_nodes[slot.node.index()]]);
        self.joints.iter_mut().for_each(|joint| *joint = ids[joint.index()]);
        self.joints.sort_unstable();
        self.scale_helpers.iter_mut().for_each(|helper| *helper = ids[helper.index()]);
        self.scale_helpers.extend(&ids[old_count..]);
        self.scale_helpers.sort_unstable();
        self.human_bones.values_mut().for_each(|node| *node = ids[node.index()]);
        self.carried.iter_mut().for_each(|carried| carried.renumber_nodes(&ids, ids.len()));
        for clip in &mut self.clips {
            clip.nodes.retain(|tracks| tracks.node.index() < old_count);
            clip.nodes.iter_mut().for_each(|tracks| tracks.node = ids[tracks.node.index()]);
            clip.nodes.sort_by_key(|tracks| tracks.node);
        }
        self.rest_pose.locals = skeleton.rest().to_vec();
        self.skeleton = skeleton;
    }
}
