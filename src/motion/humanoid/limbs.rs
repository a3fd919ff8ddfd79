//! Scores branches of a skeleton as arms or legs, and pairs them.

use glam::Vec3;

use super::hints::Part;
use super::shape::{Shape, misfit, ratio_misfit};

/// The most nodes above a limb in its branch, and between two of its joints.
const MAX_LEAD_IN: usize = 5;
const MAX_BETWEEN: usize = 4;
/// Limits on the search, which only scenes and very hairy rigs reach. The largest come first.
const MAX_FORKS: usize = 64;
const MAX_BRANCHES: usize = 24;
const MAX_NODES_IN_BRANCH: usize = 600;
const LIMBS_KEPT: usize = 8;
const PAIRS_KEPT: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Arm,
    Leg,
}

#[derive(Clone, Copy)]
pub(super) struct Limb {
    /// The top of its branch, such as a clavicle.
    pub root: usize,
    pub upper: usize,
    pub lower: usize,
    /// The hand or foot, if it has one.
    pub end: Option<usize>,
    /// Of the shoulder or hip, the elbow or knee, and the wrist or ankle.
    pub points: [Vec3; 3],
    cost: f32,
}

impl Limb {
    pub fn lengths(&self) -> [f32; 2] {
        let [top, middle, end] = self.points;
        [top.distance(middle), middle.distance(end)]
    }

    pub fn length(&self) -> f32 {
        self.lengths().iter().sum()
    }
}

/// Two limbs that hang from one node, in no order.
#[derive(Clone, Copy)]
pub(super) struct LimbPair {
    pub fork: usize,
    pub limbs: [Limb; 2],
    pub cost: f32,
}

impl LimbPair {
    /// Between the two limbs' points of this index.
    pub fn middle(&self, point: usize) -> Vec3 {
        self.limbs[0].points[point].midpoint(self.limbs[1].points[point])
    }

    /// From the second limb's top to the first's.
    pub fn across(&self) -> Vec3 {
        self.limbs[0].points[0] - self.limbs[1].points[0]
    }

    pub fn length(&self) -> f32 {
        self.limbs[0].length().midpoint(self.limbs[1].length())
    }
}

/// The likeliest pairs, best first.
pub(super) fn limb_pairs(shape: &Shape, kind: Kind) -> Vec<LimbPair> {
    // A fork is as large as its second branch.
    let mut forks: Vec<(f32, usize, Vec<usize>)> = Vec::new();
    for &fork in shape.tree.order().iter().filter(|&&node| shape.chain_count(node) >= 2) {
        let mut roots: Vec<usize> = shape.tree.children(fork).to_vec();
        roots.retain(|&root| shape.branches[root].depth >= 2);
        roots.sort_by(|&a, &b| shape.branches[b].reach.total_cmp(&shape.branches[a].reach));
        roots.truncate(MAX_BRANCHES);
        forks.push((shape.branches[roots[1]].reach, fork, roots));
    }
    forks.sort_by(|a, b| b.0.total_cmp(&a.0));
    forks.truncate(MAX_FORKS);

    let mut pairs = Vec::new();
    for (_, fork, roots) in forks {
        let limbs: Vec<Vec<Limb>> = roots.iter().map(|&root| limbs_in(shape, root, kind)).collect();
        for (index, first) in limbs.iter().enumerate() {
            for second in &limbs[index + 1..] {
                let all = first.iter().flat_map(|&a| second.iter().map(move |&b| pair(shape, kind, fork, [a, b])));
                pairs.extend(all.min_by(|a, b| a.cost.total_cmp(&b.cost)));
            }
        }
    }
    // Two fingers make a fine pair of arms, but for their size.
    let rank = |pair: &LimbPair| pair.cost - 4.0 * pair.length().ln();
    pairs.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    // The chains of one skirt make dozens of pairs, which must not crowd out the arms.
    let mut kept_at = vec![0; shape.tree.len()];
    pairs.retain(|pair| {
        kept_at[pair.fork] += 1;
        kind == Kind::Leg || kept_at[pair.fork] <= PAIRS_KEPT / 3
    });
    pairs.truncate(PAIRS_KEPT);
    pairs
}

fn pair(shape: &Shape, kind: Kind, fork: usize, limbs: [Limb; 2]) -> LimbPair {
    let mut pair = LimbPair { fork, limbs, cost: limbs[0].cost + limbs[1].cost };
    for (a, b) in limbs[0].lengths().into_iter().zip(limbs[1].lengths()) {
        pair.cost += ratio_misfit(a / b, 1.0, 0.06);
    }
    let half_width = pair.across().length() / 2.0 / pair.length();
    pair.cost += match kind {
        Kind::Arm => 2.0 * ratio_misfit(half_width, 0.36, 0.5),
        Kind::Leg => 2.0 * ratio_misfit(half_width, 0.14, 0.7),
    };
    // Both lie equally far from the node that they hang from. A third arm does not, with either of the others.
    let [a, b] = limbs.map(|limb| limb.points[0].distance(shape.positions[fork]));
    pair.cost += misfit((a - b) / pair.length() / 0.05);
    pair
}

/// The likeliest ways to read this branch as a limb.
fn limbs_in(shape: &Shape, root: usize, kind: Kind) -> Vec<Limb> {
    let mut limbs = Vec::new();
    let mut path: Vec<usize> = Vec::new();
    let mut stack = vec![(root, 0)];
    for _ in 0..MAX_NODES_IN_BRANCH {
        let Some((node, depth)) = stack.pop() else { break };
        path.truncate(depth);
        path.push(node);
        if depth < MAX_LEAD_IN + 2 * (MAX_BETWEEN + 1) {
            stack.extend(shape.tree.children(node).iter().map(|&child| (child, depth + 1)));
        }
        let above = |index: usize| index.saturating_sub(MAX_BETWEEN + 1)..index;
        for upper in above(depth).filter(|&upper| upper <= MAX_LEAD_IN) {
            limbs.extend(limb(shape, kind, &path, [upper, depth], false));
        }
        for lower in above(depth) {
            for upper in above(lower).filter(|&upper| upper <= MAX_LEAD_IN) {
                limbs.extend(limb(shape, kind, &path, [upper, lower], true));
            }
        }
    }
    limbs.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    limbs.truncate(LIMBS_KEPT);
    limbs
}

/// The limb whose upper and lower joints are these nodes of `path`. With `has_end`, the last node is its hand or foot.
fn limb(shape: &Shape, kind: Kind, path: &[usize], [upper, lower]: [usize; 2], has_end: bool) -> Option<Limb> {
    let last = path[path.len() - 1];
    let end_point = if has_end { shape.positions[last] } else { end_without_joint(shape, last)? };
    let mut limb = Limb {
        root: path[0],
        upper: path[upper],
        lower: path[lower],
        end: has_end.then_some(last),
        points: [shape.positions[path[upper]], shape.positions[path[lower]], end_point],
        cost: 0.0,
    };
    let ([top, middle, end], [upper_length, lower_length]) = (limb.points, limb.lengths());
    if !(0.2..5.0).contains(&(lower_length / upper_length)) {
        return None;
    }
    // Without a joint of its own, a hand or foot counts as part of the lower segment.
    let typical = match (kind, has_end) {
        (Kind::Arm, true) => 0.9,
        (Kind::Arm, false) => 1.5,
        (Kind::Leg, true) => 1.0,
        (Kind::Leg, false) => 1.3,
    };
    limb.cost = 1.5 * ratio_misfit(lower_length / upper_length, typical, 0.25)
        + between_cost(shape, &path[upper + 1..lower], top, middle)
        + between_cost(shape, path.get(lower + 1..path.len() - 1).unwrap_or_default(), middle, end)
        + end_cost(shape, kind, &limb)
        + name_cost(shape, kind, &limb)
        + use_cost(shape, &limb);
    // With no hand to go by, a limb starts with the first of the bones that lie in line, past its clavicle.
    if !has_end && upper >= 2 && (top - shape.positions[path[upper - 1]]).angle_between(middle - top) < 0.14 {
        limb.cost += 1.0;
    }
    if kind == Kind::Leg {
        // A thigh starts at the top of its branch, or beside it.
        let drop = (top - shape.positions[limb.root]).dot((middle - top) / upper_length);
        limb.cost += misfit(drop.max(0.0) / limb.length() / 0.15);
    }
    Some(limb)
}

/// Where a limb ends that has no hand or foot: where its fingers start, or else with its skin.
fn end_without_joint(shape: &Shape, lower: usize) -> Option<Vec3> {
    let children = shape.tree.children(lower);
    if shape.chain_count(lower) >= 3 {
        return Some(children.iter().map(|&child| shape.positions[child]).sum::<Vec3>() / children.len() as f32);
    }
    (shape.branches[lower].skin > 0.0).then_some(shape.branches[lower].tip)
}

/// Nodes within a segment are twist bones, and lie along it.
fn between_cost(shape: &Shape, nodes: &[usize], from: Vec3, to: Vec3) -> f32 {
    let cost = |&node: &usize| {
        let offset = shape.positions[node] - from;
        let along = offset.dot(to - from) / from.distance_squared(to);
        let off_line = (offset - (to - from) * along.clamp(0.0, 1.0)).length() / from.distance(to);
        let at_an_end = !(0.1..0.9).contains(&along);
        misfit(off_line / 0.1) + if at_an_end { 0.6 } else { 0.1 }
    };
    nodes.iter().map(cost).sum()
}

fn end_cost(shape: &Shape, kind: Kind, limb: &Limb) -> f32 {
    let has_fingers_on_lower = kind == Kind::Arm && shape.chain_count(limb.lower) >= 3;
    let Some(end) = limb.end else { return if has_fingers_on_lower { 1.5 } else { 2.5 } };
    let [_, middle, end_point] = limb.points;
    let (beyond, lower_length) = (shape.branches[end].tip - end_point, limb.lengths()[1]);
    // A helper at the elbow is no hand, since the limb's skin goes on far past it.
    let skin_beyond = shape.branches[limb.lower].tip.distance(end_point);
    if shape.branches[limb.lower].skin > 0.0 && skin_beyond > beyond.length() + 1.2 * lower_length {
        return 4.5;
    }
    if shape.is_end_site(end) {
        return 1.5;
    }
    if beyond.length() < 0.05 * lower_length {
        return 0.7;
    }
    match kind {
        Kind::Arm => {
            let forks = |node: usize| shape.chain_count(node) >= 2 || shape.tree.children(node).len() >= 3;
            let is_near = |node: usize| shape.positions[node].distance(end_point) < 0.35 * lower_length;
            let has_fingers =
                forks(end) || shape.tree.children(end).iter().any(|&child| forks(child) && is_near(child));
            // Twist bones and sleeves are chains too, but only a hand has fingers of its own.
            let is_a_finger = !has_fingers
                && shape.tree.path(limb.upper, end).iter().any(|&node| node != end && shape.chain_count(node) >= 3);
            // An arm of several bones to a segment holds shorter arms, whose "hand" outreaches their forearm.
            let is_rest_of_arm = beyond.length() > 1.3 * lower_length && shape.part(end) != Some(Part::Hand);
            let fingers = if has_fingers {
                -1.5
            } else if is_a_finger || is_rest_of_arm {
                3.0
            } else {
                0.0
            };
            0.7 * ratio_misfit(beyond.length() / lower_length, 0.7, 0.6) + fingers
        }
        Kind::Leg => {
            let in_line = beyond.angle_between(end_point - middle) < 25f32.to_radians();
            0.7 * ratio_misfit(beyond.length() / lower_length, 0.45, 0.6) + if in_line { 1.0 } else { 0.0 }
        }
    }
}

fn name_cost(shape: &Shape, kind: Kind, limb: &Limb) -> f32 {
    let parts = match kind {
        Kind::Arm => [Part::UpperArm, Part::LowerArm, Part::Hand],
        Kind::Leg => [Part::UpperLeg, Part::LowerLeg, Part::Foot],
    };
    let cost = |(node, expected): (Option<usize>, Part)| {
        let part = shape.part(node?)?;
        // Of "thigh" and "thigh.001", the first is the joint.
        let is_repeat = shape.tree.parent(node?).is_some_and(|parent| shape.part(parent) == Some(part));
        Some(if part != expected {
            1.5
        } else if is_repeat {
            0.0
        } else {
            -1.2
        })
    };
    [Some(limb.upper), Some(limb.lower), limb.end].into_iter().zip(parts).filter_map(cost).sum()
}

/// A decoy moves no skin; in a file of clips alone, it is the one that does not move.
fn use_cost(shape: &Shape, limb: &Limb) -> f32 {
    let branch = shape.branches[limb.lower];
    match shape.rig.is_skinned() {
        true if branch.skin == 0.0 => 2.5,
        false if !shape.branches[limb.upper].is_animated && !shape.rig.model.clips().is_empty() => 1.0,
        _ => 0.0,
    }
}
