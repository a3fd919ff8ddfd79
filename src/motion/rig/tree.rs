//! A hierarchy over a skeleton's nodes that can differ from the file's.

use crate::animation::{NodeId, Skeleton};

/// Nodes are known by their index in the skeleton.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    /// Parents first.
    order: Vec<usize>,
}

impl Tree {
    /// `parents` must hold no cycle.
    pub fn new(parents: Vec<Option<usize>>) -> Self {
        let mut children = vec![Vec::new(); parents.len()];
        let mut order = Vec::with_capacity(parents.len());
        for (node, parent) in parents.iter().enumerate() {
            match parent {
                Some(parent) => children[*parent].push(node),
                None => order.push(node),
            }
        }
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(&children[node]);
            next += 1;
        }
        Self { parents, children, order }
    }

    pub fn of(skeleton: &Skeleton) -> Self {
        Self::new(skeleton.nodes().map(|node| skeleton.parent(node).map(NodeId::index)).collect())
    }

    /// Only the nodes to keep, each under its nearest kept ancestor. The others stand alone.
    pub fn restricted(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut nearest_kept: Vec<Option<usize>> = vec![None; self.len()];
        let mut parents = vec![None; self.len()];
        for &node in &self.order {
            let above = self.parents[node].and_then(|parent| nearest_kept[parent]);
            if keep(node) {
                (nearest_kept[node], parents[node]) = (Some(node), above);
            } else {
                nearest_kept[node] = above;
            }
        }
        Self::new(parents)
    }

    /// The same tree with each of these nodes under a new parent, except where that would make a cycle.
    pub fn reparented(&self, moves: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut parents = self.parents.clone();
        for (node, parent) in moves {
            let mut ancestors = std::iter::successors(Some(parent), |&ancestor| parents[ancestor]);
            if ancestors.all(|ancestor| ancestor != node) {
                parents[node] = Some(parent);
            }
        }
        Self::new(parents)
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// Every node, parents first.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// The node, then its parent, and so on up to a root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// Whether `node` is `root` or lies below it.
    pub fn is_within(&self, node: usize, root: usize) -> bool {
        self.ancestors(node).any(|ancestor| ancestor == root)
    }

    pub fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        let [a, b] = [a, b].map(|node| self.ancestors(node).collect::<Vec<_>>());
        let shared = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b);
        shared.last().map(|(&node, _)| node)
    }

    /// The nodes below `top` down to `bottom` itself; none unless `bottom` lies below `top`.
    pub fn path(&self, top: usize, bottom: usize) -> Vec<usize> {
        if !self.is_within(bottom, top) {
            return Vec::new();
        }
        let mut path: Vec<usize> = self.ancestors(bottom).take_while(|&node| node != top).collect();
        path.reverse();
        path
    }

    /// `root` and all that lies below it, parents first.
    pub fn subtree(&self, root: usize) -> Vec<usize> {
        let mut nodes = vec![root];
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(&self.children[node]);
            next += 1;
        }
        nodes
    }

    /// For each node, whether it is one of `nodes` or lies above one.
    pub fn with_ancestors(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marked = vec![false; self.len()];
        for node in nodes {
            for ancestor in self.ancestors(node) {
                if std::mem::replace(&mut marked[ancestor], true) {
                    break;
                }
            }
        }
        marked
    }
}
