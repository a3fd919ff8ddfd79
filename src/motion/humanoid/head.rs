//! Finds the head above a pair of shoulders.

use glam::Vec3;

use super::hints::Part;
use super::shape::Shape;

/// The most joints from the shoulders to the head, that one included.
const MAX_CHAIN: usize = 6;
/// A neck moves less than this share of the skin that the head does.
const NECK_SKIN: f32 = 0.35;

/// Of the branches `roots`, the one that leads furthest up the middle from `shoulders`, and its head.
pub(super) fn find_head(
    shape: &Shape,
    roots: impl Iterator<Item = usize>,
    shoulders: Vec3,
    trunk: Vec3,
) -> Option<usize> {
    let up = trunk.normalize_or_zero();
    let score = |root: usize| {
        let chain = central_chain(shape, root, up);
        let branch = shape.branches[root];
        let top = chain.iter().map(|&node| shape.positions[node]).chain([branch.centroid]);
        let rise =
            |point: Vec3| (point - shoulders).dot(up) - 0.3 * (point - shoulders).reject_from_normalized(up).length();
        let height = top.map(rise).fold(f32::NEG_INFINITY, f32::max) / trunk.length();
        let is_named = chain.iter().any(|&node| matches!(shape.part(node), Some(Part::Head | Part::Neck)));
        let is_used = branch.skin > 0.0 || branch.is_animated;
        let bonus = 4.0 * branch.skin.min(0.15) + f32::from(is_named) + 0.3 * f32::from(is_used);
        (height > 0.0 || is_named).then_some((height.min(0.5) + bonus, chain))
    };
    let (_, chain) = roots.filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(head_in(shape, &chain))
}

/// From `root` on, each time into the child with the most skin, or else the one that reaches highest.
fn central_chain(shape: &Shape, root: usize, up: Vec3) -> Vec<usize> {
    let next = |&node: &usize| {
        let key = |child: usize| {
            (shape.part(child) == Some(Part::Head), shape.branches[child].skin, shape.branches[child].tip.dot(up))
        };
        shape.tree.children(node).iter().copied().max_by(|&a, &b| key(a).partial_cmp(&key(b)).unwrap_or(a.cmp(&b)))
    };
    std::iter::successors(Some(root), next).take(MAX_CHAIN).collect()
}

fn head_in(shape: &Shape, chain: &[usize]) -> usize {
    if let Some(&named) = chain.iter().find(|&&node| shape.part(node) == Some(Part::Head)) {
        return named;
    }
    // Past the first fork lie the eyes, the jaw and the hair.
    let forks = |&node: &usize| shape.tree.children(node).len() >= 2;
    let skin = |node: usize| shape.rig.skin[node].share;
    let most_skin = chain.iter().map(|&node| skin(node)).fold(0.0, f32::max);
    let found = if most_skin > 0.0 {
        let is_large = |node: usize| skin(node) >= most_skin * NECK_SKIN && shape.part(node) != Some(Part::Neck);
        // A thick neck is large too, but is followed, before any fork, by something larger.
        let is_outdone = |index: usize| {
            let mut unforked = chain[index..].windows(2).take_while(|pair| !forks(&pair[0]));
            unforked.any(|pair| skin(pair[1]) > skin(chain[index]))
        };
        (0..chain.len()).find(|&index| is_large(chain[index]) && !is_outdone(index)).map(|index| chain[index])
    } else {
        let last_joint = || {
            chain
                .iter()
                .rev()
                .copied()
                .find(|&node| !shape.is_end_site(node) && shape.part(node) != Some(Part::Auxiliary))
        };
        chain.iter().copied().find(forks).or_else(last_joint)
    };
    found.unwrap_or(chain[0])
}
