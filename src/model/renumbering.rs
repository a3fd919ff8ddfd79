//! Gives a model another hierarchy, and renumbers all that refers to its nodes.

use super::Model;
use crate::animation::{Node, NodeId, Skeleton};

impl Model {
    /// The hierarchy as a list, to change.
    pub(super) fn nodes(&self) -> Vec<Node> {
        let node = |id: NodeId| Node {
            name: self.skeleton.name(id).into(),
            parent: self.skeleton.parent(id).map(NodeId::index),
            transform: self.skeleton.rest()[id.index()],
        };
        self.skeleton.nodes().map(node).collect()
    }

    /// Flattens `nodes`, which must have no cycle. `places` holds the index there of each node that the model refers
    /// to; only tracks may refer to one that has none, and they are dropped.
    pub(super) fn set_nodes(&mut self, nodes: &[Node], places: &[Option<usize>]) {
        let (skeleton, ids) = Skeleton::flatten(nodes).expect("the nodes form a hierarchy");
        let ids: Vec<Option<NodeId>> = places.iter().map(|place| place.map(|place| ids[place])).collect();
        let slots = self.slots.iter_mut().chain(&mut self.own.slots).map(|slot| &mut slot.node);
        let attachments = self.attachments.iter_mut().flat_map(|attachment| {
            [&mut attachment.joint, &mut attachment.node].into_iter().chain(&mut attachment.unscaling_node)
        });
        let lists = self.joints.iter_mut().chain(&mut self.scale_helpers).chain(self.human_bones.values_mut());
        for node in slots.chain(attachments).chain(lists) {
            *node = ids[node.index()].expect("only a prop's nodes are removed");
        }
        self.vrm.nodes_mut().for_each(|node| *node = ids[*node].expect("only a prop's nodes are removed").index());
        self.joints.sort_unstable();
        self.scale_helpers.sort_unstable();
        self.carried.iter_mut().for_each(|carried| carried.renumber_nodes(&ids, skeleton.len()));
        let old_ids = &ids[..self.skeleton.len()];
        for clip in &mut self.clips {
            clip.nodes.retain_mut(|tracks| {
                let id = old_ids.get(tracks.node.index()).copied().flatten();
                id.map(|id| tracks.node = id).is_some()
            });
            clip.nodes.sort_by_key(|tracks| tracks.node);
        }
        self.rest_pose.locals = skeleton.rest().to_vec();
        self.skeleton = skeleton;
    }
}
