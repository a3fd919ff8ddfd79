//! The order in which the kernel poses a layout's nodes: depth-first, so that only one chain of them is kept at a time.

use std::ops::Range;

use glam::{Affine3A, Vec4};

use super::layout::{BakedNode, Layout, NONE};
use crate::math::{affine_from_rows, affine_rows};

#[derive(Debug)]
pub(super) struct Traversal {
    pub visits: Vec<Visit>,
    /// The index of each bone and the rows of its transform from mesh space to a node's, in the order of the visits.
    pub bones: Vec<(usize, [Vec4; 3])>,
    /// The number of nodes in the longest chain.
    pub height: usize,
}

#[derive(Debug)]
pub(super) struct Visit {
    /// An index into [`Layout::nodes`].
    pub node: usize,
    /// The number of its ancestors.
    pub depth: usize,
    /// Its range of [`Traversal::bones`].
    pub bones: Range<usize>,
}

impl Traversal {
    /// For poses in which the columns that `is_constant` picks are as in `row`.
    ///
    /// A branch in which nothing moves, such as a finger in many clips, is not visited. Its bones are fixed to the node
    /// that it hangs from.
    pub fn new(layout: &Layout, row: &[Vec4], is_constant: impl Fn(usize) -> bool) -> Self {
        let mut bones_of_nodes: Vec<Vec<(usize, Affine3A)>> = vec![Vec::new(); layout.nodes.len()];
        for (index, bone) in layout.bones.iter().enumerate() {
            bones_of_nodes[bone.node as usize].push((index, affine_from_rows(&bone.node_from_mesh)));
        }
        let is_fixed =
            |node: &BakedNode| node.columns.iter().all(|&column| column == NONE || is_constant(column as usize));
        let (mut children, mut pending) = (vec![Vec::new(); layout.nodes.len()], Vec::new());
        for (index, node) in layout.nodes.iter().enumerate().rev() {
            if node.parent == NONE {
                pending.push((index, 0));
            } else if children[index].is_empty() && is_fixed(node) {
                let (bones, local) = (std::mem::take(&mut bones_of_nodes[index]), node.local(row).to_affine());
                let in_parent = bones.into_iter().map(|(bone, node_from_mesh)| (bone, local * node_from_mesh));
                bones_of_nodes[node.parent as usize].extend(in_parent);
            } else {
                children[node.parent as usize].push(index);
            }
        }

        let mut traversal = Self { visits: Vec::new(), bones: Vec::new(), height: 0 };
        while let Some((node, depth)) = pending.pop() {
            let first_bone = traversal.bones.len();
            traversal.bones.extend(bones_of_nodes[node].iter().map(|(bone, matrix)| (*bone, affine_rows(matrix))));
            traversal.visits.push(Visit { node, depth, bones: first_bone..traversal.bones.len() });
            traversal.height = traversal.height.max(depth + 1);
            pending.extend(children[node].iter().map(|&child| (child, depth + 1)));
        }
        traversal
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.visits) + size_of_val(&*self.bones)
    }
}
