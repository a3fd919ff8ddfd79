//! A skeleton in one pose, with what the search for a humanoid asks of each branch.

use glam::Vec3;

use super::hints::{Hint, Part};
use crate::motion::rig::{Rig, Similarity, Tree};

pub(super) struct Shape<'a> {
    pub rig: &'a Rig<'a>,
    pub tree: &'a Tree,
    pub hints: &'a [Hint],
    pub positions: Vec<Vec3>,
    /// What hangs from each node, itself included.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    /// Its share of the skin.
    pub skin: f32,
    /// The middle of that skin, or else `tip`.
    pub centroid: Vec3,
    /// Where it ends: at its furthest skin, or else at its furthest node.
    pub tip: Vec3,
    /// The length of its longest chain of bones.
    pub reach: f32,
    /// The number of nodes in its longest chain.
    pub depth: usize,
    pub is_animated: bool,
}

impl<'a> Shape<'a> {
    pub fn new(rig: &'a Rig, tree: &'a Tree, hints: &'a [Hint], pose: &[Similarity]) -> Self {
        let positions: Vec<Vec3> = pose.iter().map(|node| node.translation).collect();
        let mut branches = vec![Branch::default(); tree.len()];
        for &node in tree.order().iter().rev() {
            let (skin, position) = (&rig.skin[node], positions[node]);
            let posed = pose[node] * rig.reference[node].inverse();
            let tip = skin.furthest.map_or(position, |point| posed.transform_point(point));
            let mut branch = Branch {
                skin: skin.share,
                centroid: posed.transform_point(skin.centroid) * skin.share,
                tip,
                reach: tip.distance(position),
                depth: 1,
                is_animated: rig.animated[node],
            };
            let children = || tree.children(node).iter().map(|&child| (child, branches[child]));
            branch.skin += children().map(|(_, child)| child.skin).sum::<f32>();
            for (index, child) in children() {
                branch.centroid += child.centroid * child.skin;
                branch.depth = branch.depth.max(child.depth + 1);
                branch.is_animated |= child.is_animated;
                // Beside skin, a bare marker says nothing of where the body ends.
                if child.skin > 0.0 || branch.skin == 0.0 {
                    branch.reach = branch.reach.max(child.reach + positions[index].distance(position));
                    if child.tip.distance(position) > branch.tip.distance(position) {
                        branch.tip = child.tip;
                    }
                }
            }
            branch.centroid = if branch.skin > 0.0 { branch.centroid / branch.skin } else { branch.tip };
            branches[node] = branch;
        }
        Self { rig, tree, hints, positions, branches }
    }

    pub fn part(&self, node: usize) -> Option<Part> {
        self.hints[node].part
    }

    pub fn is_end_site(&self, node: usize) -> bool {
        self.tree.children(node).is_empty() && self.rig.is_end_site(node)
    }

    /// The number of the node's children that are chains of their own, as fingers are.
    pub fn chain_count(&self, node: usize) -> usize {
        self.tree.children(node).iter().filter(|&&child| self.branches[child].depth >= 2).count()
    }
}

/// The cost of lying this many spreads from what is typical. It grows slowly far out, since cartoons do lie there.
pub(super) fn misfit(spreads: f32) -> f32 {
    if spreads.is_nan() { 10.0 } else { 2.0 * (1.0 + (spreads * spreads).min(600.0) / 4.0).ln() }
}

/// The same for a ratio, whose spread is that of its logarithm.
pub(super) fn ratio_misfit(ratio: f32, typical: f32, spread: f32) -> f32 {
    misfit((ratio / typical).ln() / spread)
}
