//! Pairs two skeletons of the same shape, whatever their names and axes.

use glam::{Quat, Vec3};

use crate::motion::rig::{AXES, Rig, Tree, frame, percentile};

/// Fewer joints than this are alike by chance. More take too long to compare.
const JOINT_COUNTS: std::ops::RangeInclusive<usize> = 5..=1000;
/// The most pairs of joints at equal depths that are compared.
const MAX_COMPARISONS: usize = 200_000;
/// The share of each skeleton's joints that must find a partner.
const MIN_PAIRED: f32 = 0.85;
/// The mean similarity that the pairs must have.
const MIN_SIMILARITY: f32 = 0.7;

/// A skeleton from its first real joint down, scaled to a mean bone length of one.
struct Shape {
    tree: Tree,
    root: usize,
    /// From each node's parent to it.
    bones: Vec<Vec3>,
    /// From the root to each node, in radii of the whole.
    positions: Vec<Vec3>,
    nodes: Vec<usize>,
}

/// For each of the target's nodes, the source's; none if the skeletons differ in shape.
pub(super) fn match_structure(source: &Rig, target: &Rig) -> Option<Vec<Option<usize>>> {
    let (mut from, to) = (Shape::new(source)?, Shape::new(target)?);
    let [from_levels, to_levels] = [&from, &to].map(Shape::level_sizes);
    if from_levels.iter().zip(&to_levels).map(|(a, b)| a * b).sum::<usize>() > MAX_COMPARISONS {
        return None;
    }
    let mut best: Option<(Quat, Match)> = None;
    // The first turn is none, and wins a tie.
    let turns = AXES.into_iter().flat_map(|up| {
        let level = [Vec3::X, Vec3::Z, Vec3::Y]
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .filter(move |axis| axis.dot(up) == 0.0);
        level.map(move |across| frame(across, up))
    });
    for turn in turns {
        let found = match_branches(&from, &to, turn, from.root, to.root);
        if best.as_ref().is_none_or(|(_, best)| found.score > best.score * 1.002) {
            best = Some((turn, found));
        }
    }
    // End sites that only one has upset the mean lengths. The pairs give a truer unit, and fingers need that.
    let (turn, rough) = best?;
    let ratios = rough.pairs.iter().map(|&(source, target)| to.bones[target].length() / from.bones[source].length());
    let unit = percentile(ratios, 0.5)?;
    from.bones.iter_mut().for_each(|bone| *bone *= unit);
    let best = match_branches(&from, &to, turn, from.root, to.root);

    // End sites need no partner.
    let is_covered = |rig: &Rig, shape: &Shape, paired: Vec<usize>| {
        let needed = |nodes: &[usize]| nodes.iter().filter(|&&node| !rig.is_end_site(node)).count() as f32;
        needed(&paired) >= MIN_PAIRED * needed(&shape.nodes)
    };
    let (source_nodes, target_nodes) = best.pairs.iter().copied().unzip();
    let is_alike = best.score >= MIN_SIMILARITY * best.pairs.len() as f32
        && is_covered(source, &from, source_nodes)
        && is_covered(target, &to, target_nodes);
    let mut partners = vec![None; target.tree.len()];
    best.pairs.iter().for_each(|&(source, target)| partners[target] = Some(source));
    is_alike.then_some(partners)
}

struct Match {
    score: f32,
    pairs: Vec<(usize, usize)>,
}

/// Pairs these two nodes, and their children greedily, the most alike first.
fn match_branches(from: &Shape, to: &Shape, turn: Quat, source: usize, target: usize) -> Match {
    // Lengths tell fingers apart in any pose. Positions tell left from right.
    let lengths = [from.bones[source].length(), to.bones[target].length()];
    let length_error = (lengths[0] - lengths[1]).abs() / (lengths[0].max(lengths[1]) + 0.1);
    let distance = (turn * from.positions[source]).distance(to.positions[target]);
    let mut whole =
        Match { score: 1.0 - 0.7 * length_error.powf(0.75) - 0.3 * distance.min(1.0), pairs: vec![(source, target)] };

    let mut options = Vec::new();
    for &source in from.tree.children(source) {
        options.extend(to.tree.children(target).iter().map(|&target| match_branches(from, to, turn, source, target)));
    }
    // What a pairing leaves over of two branches counts against it, so that a tail does not take a leg.
    let merit = |option: &Match| {
        let (source, target) = option.pairs[0];
        let larger = from.tree.subtree(source).len().max(to.tree.subtree(target).len());
        option.score / larger as f32
    };
    let mut ranked: Vec<(f32, Match)> = options.into_iter().map(|option| (merit(&option), option)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken: Vec<(usize, usize)> = Vec::new();
    for (_, option) in ranked {
        let (source, target) = option.pairs[0];
        if taken.iter().all(|pair| pair.0 != source && pair.1 != target) {
            taken.push((source, target));
            whole.score += option.score;
            whole.pairs.extend(option.pairs);
        }
    }
    whole
}

impl Shape {
    fn new(rig: &Rig) -> Option<Self> {
        let joints = rig.tree.with_ancestors(rig.model.joints().iter().map(|joint| joint.index()));
        let tree = rig.joint_tree.restricted(|node| joints[node]);
        let mut sizes = vec![1; tree.len()];
        for &node in tree.order().iter().rev() {
            sizes[node] += tree.children(node).iter().map(|&child| sizes[child]).sum::<usize>();
        }
        let largest = |nodes: &[usize]| nodes.iter().copied().max_by_key(|&node| sizes[node]);

        // Files differ in the nodes that they put above a skeleton. Those have one child of any size, and a
        // chain without a fork starts after those that have no length.
        let top = largest(tree.order())?;
        let position = |node: usize| rig.rest[node].translation;
        let only_child = |&node: &usize| largest(tree.children(node)).filter(|&child| sizes[child] == sizes[node] - 1);
        let lead_in: Vec<usize> = std::iter::successors(Some(top), only_child).collect();
        let last = lead_in[lead_in.len() - 1];
        let root = if sizes[last] > 1 {
            last
        } else {
            lead_in.into_iter().take_while(|&node| position(node) == position(top)).last()?
        };
        let nodes = tree.subtree(root);
        if !JOINT_COUNTS.contains(&nodes.len()) {
            return None;
        }

        let (mut bones, mut positions) = (vec![Vec3::ZERO; tree.len()], vec![Vec3::ZERO; tree.len()]);
        for &node in &nodes[1..] {
            bones[node] = position(node) - position(tree.parent(node)?);
            positions[node] = position(node) - position(root);
        }
        let inner = || nodes.iter().filter(|&&node| !rig.is_end_site(node));
        let mean = |vectors: &[Vec3]| inner().map(|&node| vectors[node].length()).sum::<f32>() / inner().count() as f32;
        let (bone_length, radius) = (mean(&bones), mean(&positions));
        bones.iter_mut().for_each(|bone| *bone /= bone_length);
        positions.iter_mut().for_each(|position| *position /= radius);
        bone_length.is_normal().then_some(Self { tree, root, bones, positions, nodes })
    }

    /// The number of nodes at each depth.
    fn level_sizes(&self) -> Vec<usize> {
        let next =
            |level: &Vec<usize>| Some(level.iter().flat_map(|&node| self.tree.children(node)).copied().collect());
        std::iter::successors(Some(vec![self.root]), next)
            .map(|level| level.len())
            .take_while(|&size| size > 0)
            .collect()
    }
}
