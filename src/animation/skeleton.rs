//! The node hierarchy, flattened breadth-first.

use std::ops::Range;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use crate::math::Transform;

/// A node's index in a [`Skeleton`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// For indexing per-node arrays.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node before flattening, in a list of any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// It may be empty, or shared with other nodes.
    pub name: String,
    /// The parent's index in the same list.
    pub parent: Option<usize>,
    /// The rest transform, relative to the parent.
    pub transform: Transform,
}

/// Why a list of nodes is no hierarchy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HierarchyError {
    /// The node with this index names a parent that is not in the list.
    #[error("the parent of node {0} does not exist")]
    MissingParent(usize),
    /// The node with this index lies in or under a loop of parents.
    #[error("the ancestors of node {0} form a cycle")]
    Cycle(usize),
}

/// Nodes in breadth-first order. A parent comes before its children, so posing is one forward pass.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    names: Vec<String>,
    parents: Vec<Option<NodeId>>,
    rest: Vec<Transform>,
    /// Where each level starts, and then the number of nodes.
    level_starts: Vec<usize>,
}

impl Skeleton {
    /// Flattens `nodes`, and says which id each of them got.
    ///
    /// ```
    /// use rigview::animation::{Node, NodeId, Skeleton};
    ///
    /// let node = |name: &str, parent| Node { name: name.into(), parent, ..Node::default() };
    /// let (skeleton, ids) = Skeleton::flatten(&[node("hand", Some(1)), node("arm", None)])?;
    /// assert_eq!(ids, [NodeId(1), NodeId(0)]);
    /// assert_eq!(skeleton.parent(ids[0]), skeleton.find("arm"));
    /// # Ok::<(), rigview::animation::HierarchyError>(())
    /// ```
    pub fn flatten(nodes: &[Node]) -> Result<(Self, Vec<NodeId>), HierarchyError> {
        let mut children = vec![Vec::new(); nodes.len()];
        let mut order = Vec::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            match node.parent {
                Some(parent) => children.get_mut(parent).ok_or(HierarchyError::MissingParent(index))?.push(index),
                None => order.push(index),
            }
        }

        let mut level_starts = vec![0];
        let mut start = 0;
        while start < order.len() {
            let end = order.len();
            for position in start..end {
                order.extend(&children[order[position]]);
            }
            level_starts.push(end);
            start = end;
        }

        let mut ids = vec![None; nodes.len()];
        for (position, &index) in order.iter().enumerate() {
            ids[index] = Some(NodeId(position as u32));
        }
        // A node that no root leads to is in or under a cycle.
        if let Some(index) = ids.iter().position(Option::is_none) {
            return Err(HierarchyError::Cycle(index));
        }
        let ids: Vec<NodeId> = ids.into_iter().flatten().collect();

        let sorted = || order.iter().map(|&index| &nodes[index]);
        let skeleton = Self {
            names: sorted().map(|node| node.name.clone()).collect(),
            parents: sorted().map(|node| node.parent.map(|parent| ids[parent])).collect(),
            rest: sorted().map(|node| node.transform).collect(),
            level_starts,
        };
        Ok((skeleton, ids))
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.parents.is_empty()
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.len() as u32).map(NodeId)
    }

    /// The node's name in the file.
    pub fn name(&self, node: NodeId) -> &str {
        &self.names[node.index()]
    }

    /// The first node with this name.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|&node| self.name(node) == name)
    }

    /// The node's parent; none for a root.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.parents[node.index()]
    }

    /// The node, then its parent, and so on up to a root.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// Whether `node` is `root` or lies below it.
    pub(crate) fn is_within(&self, node: NodeId, root: NodeId) -> bool {
        self.ancestors(node).any(|ancestor| ancestor == root)
    }

    /// For each node, whether it is one of `roots` or lies below one.
    pub(crate) fn with_descendants(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<bool> {
        let mut marked = vec![false; self.len()];
        for root in roots {
            marked[root.index()] = true;
        }
        for node in self.nodes() {
            marked[node.index()] |= self.parent(node).is_some_and(|parent| marked[parent.index()]);
        }
        marked
    }

    /// Each node's transform, relative to its parent, when no clip moves it.
    pub fn rest(&self) -> &[Transform] {
        &self.rest
    }

    /// The nodes at each depth, roots first. Those of one level do not depend on each other.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.level_starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// Fills `world` with each node's world transform, given its transform relative to its parent.
    pub fn to_world(&self, locals: &[Transform], world_from_model: Affine3A, world: &mut Vec<Affine3A>) {
        world.clear();
        for (local, parent) in locals.iter().zip(&self.parents) {
            let world_from_parent = parent.map_or(world_from_model, |parent| world[parent.index()]);
            world.push(world_from_parent * local.to_affine());
        }
    }

    /// Each node's transform in model space, when no clip moves it.
    pub(crate) fn rest_world(&self) -> Vec<Affine3A> {
        let mut world = Vec::with_capacity(self.len());
        self.to_world(&self.rest, Affine3A::IDENTITY, &mut world);
        world
    }

    /// One node's transform in model space, given each node's relative to its parent.
    pub(crate) fn model_from_node(&self, locals: &[Transform], node: NodeId) -> Affine3A {
        self.ancestors(node).fold(Affine3A::IDENTITY, |below, own| locals[own.index()].to_affine() * below)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flatten(parents: &[Option<usize>]) -> Result<(Skeleton, Vec<NodeId>), HierarchyError> {
        Skeleton::flatten(&parents.iter().map(|&parent| Node { parent, ..Node::default() }).collect::<Vec<_>>())
    }

    #[test]
    fn levels_follow_depth() {
        let (skeleton, ids) = flatten(&[None, Some(0), Some(1), Some(0), None, Some(4)]).unwrap();
        assert_eq!(ids.iter().map(|id| id.0).collect::<Vec<_>>(), [0, 2, 5, 3, 1, 4]);
        assert_eq!(skeleton.levels().collect::<Vec<_>>(), [0..2, 2..5, 5..6]);
    }

    #[test]
    fn broken_hierarchies_are_refused() {
        assert_eq!(flatten(&[None, Some(7)]).unwrap_err(), HierarchyError::MissingParent(1));
        assert_eq!(flatten(&[None, Some(2), Some(1)]).unwrap_err(), HierarchyError::Cycle(1));
    }

    #[test]
    fn depth_needs_no_stack() {
        let chain: Vec<_> = (0..200_000usize).map(|node| node.checked_sub(1)).collect();
        assert_eq!(flatten(&chain).unwrap().0.levels().len(), 200_000);
    }
}
