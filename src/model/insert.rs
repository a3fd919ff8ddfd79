//! Adds nodes to a finished model.

use super::Model;
use crate::animation::{Node, NodeId, Skeleton};
use crate::math::Transform;

/// A new node under `parent`, which takes over that node's vertices and some of its children.
/// It has no transform at rest, so nothing moves until a clip keys it.
pub(crate) struct Insertion {
    pub name: String,
    pub parent: NodeId,
    pub children: Vec<NodeId>,
}

impl Model {
    /// Inserts the nodes, and numbers all of them anew in the joints, slots and clips.
    pub(crate) fn insert_nodes(&mut self, insertions: &[Insertion]) {
        let old = &self.skeleton;
        let node = |id: NodeId| Node {
            name: old.name(id).into(),
            parent: old.parent(id).map(NodeId::index),
            transform: old.rest()[id.index()],
        };
        let mut nodes: Vec<Node> = old.nodes().map(node).collect();
        let mut carriers: Vec<usize> = (0..nodes.len()).collect();
        for Insertion { name, parent, children } in insertions {
            let new = nodes.len();
            nodes.push(Node { name: name.clone(), parent: Some(parent.index()), transform: Transform::IDENTITY });
            children.iter().for_each(|child| nodes[child.index()].parent = Some(new));
            carriers[parent.index()] = new;
        }
        let (skeleton, ids) =
            Skeleton::flatten(&nodes).expect("a node between a parent and its children makes no cycle");

        self.slots.iter_mut().for_each(|slot| slot.node = ids[carriers[slot.node.index()]]);
        self.joints = self.joints.iter().flat_map(|joint| [ids[joint.index()], ids[carriers[joint.index()]]]).collect();
        self.joints.sort_unstable();
        self.joints.dedup();
        for clip in &mut self.clips {
            clip.nodes.retain(|tracks| tracks.node.index() < carriers.len());
            clip.nodes.iter_mut().for_each(|tracks| tracks.node = ids[tracks.node.index()]);
            clip.nodes.sort_by_key(|tracks| tracks.node);
        }
        self.rest_pose.locals = skeleton.rest().to_vec();
        self.skeleton = skeleton;
    }
}
