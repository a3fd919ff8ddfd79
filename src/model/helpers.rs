//! Scale helpers: nodes that hold their parent's scale, so that some of its children can ignore it.
//!
//! FBX needs them. Vertices and ordinary children hang from the helper, and the others from the
//! parent. To a user the two are one joint.

use super::{Model, Slot};
use crate::animation::{Node, NodeId, Skeleton};
use crate::math::Transform;

/// After its parent's name, this names a helper.
pub(crate) const SCALE_HELPER_SUFFIX: &str = " (scale)";

/// The node whose scale this one holds, if it is a helper.
pub(crate) fn helped_by(skeleton: &Skeleton, node: NodeId) -> Option<NodeId> {
    let name = skeleton.name(node).strip_suffix(SCALE_HELPER_SUFFIX)?;
    skeleton.parent(node).filter(|&parent| skeleton.name(parent) == name)
}

/// A helper that is to be added.
pub(crate) struct NewHelper {
    pub parent: NodeId,
    /// Those of the parent's children that take on its scale.
    pub children: Vec<NodeId>,
}

impl Model {
    /// The joint that a slot belongs to. That is the slot's node, unless the node only holds its
    /// parent's scale, as some from FBX do.
    pub fn joint_of(&self, slot: &Slot) -> NodeId {
        helped_by(&self.skeleton, slot.node).unwrap_or(slot.node)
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
        let mut carriers: Vec<usize> = (0..nodes.len()).collect();
        for NewHelper { parent, children } in helpers {
            let name = format!("{}{SCALE_HELPER_SUFFIX}", old.name(*parent));
            let new = nodes.len();
            nodes.push(Node { name, parent: Some(parent.index()), transform: Transform::IDENTITY });
            children.iter().for_each(|child| nodes[child.index()].parent = Some(new));
            carriers[parent.index()] = new;
        }
        let (skeleton, ids) =
            Skeleton::flatten(&nodes).expect("a node between a parent and its children makes no cycle");

        self.slots.iter_mut().for_each(|slot| slot.node = ids[carriers[slot.node.index()]]);
        self.joints.iter_mut().for_each(|joint| *joint = ids[joint.index()]);
        self.joints.sort_unstable();
        for clip in &mut self.clips {
            clip.nodes.retain(|tracks| tracks.node.index() < carriers.len());
            clip.nodes.iter_mut().for_each(|tracks| tracks.node = ids[tracks.node.index()]);
            clip.nodes.sort_by_key(|tracks| tracks.node);
        }
        self.rest_pose.locals = skeleton.rest().to_vec();
        self.skeleton = skeleton;
    }
}
