//! Pairs each joint of one side with its twin: by name, as a humanoid's, or by where it lies.

use glam::Vec3;

use super::names::{names_a_side, pair_names};
use super::plane::Plane;
use crate::animation::{HumanBone, Side};
use crate::motion::humanoid::Humanoid;
use crate::motion::rig::{Rig, Similarity, Tree};

/// Siblings beyond this many are paired only by name.
const MAX_SIBLINGS: usize = 256;
/// The share of their length by which the bones of twins may differ.
const ALIKE: f32 = 0.25;

/// Twins always hang from twins, or from joints of the middle.
pub(super) struct Pairs {
    pub partners: Vec<Option<usize>>,
    /// For each node, whether it was paired only by where it lies.
    pub is_guessed: Vec<bool>,
    pub plane: Plane,
    /// Whether no twins showed where the plane is.
    pub plane_is_guessed: bool,
}

/// What pairing looks at.
struct Shape<'a> {
    /// Without scale helpers.
    tree: Tree,
    rig: &'a Rig<'a>,
    points: Vec<Vec3>,
    /// For each node, the number and the mean position of those at and under it.
    subtrees: Vec<(usize, Vec3)>,
    size: f32,
}

impl Pairs {
    pub fn find(rig: &Rig, humanoid: Option<&Humanoid>, pose: &[Similarity], size: f32) -> Self {
        let shape = Shape::new(rig, pose, size);
        let mut partners = known_pairs(rig, &shape.tree, humanoid);
        let joints: Vec<Vec3> = rig.model.joints().iter().map(|joint| shape.points[joint.index()]).collect();
        let points = if joints.is_empty() { &shape.points } else { &joints };
        let known = (0..partners.len()).filter_map(|node| Some([node, partners[node].filter(|&other| node < other)?]));
        let at = |twins: Vec<[usize; 2]>| -> Vec<[Vec3; 2]> {
            twins.into_iter().map(|pair| pair.map(|node| shape.points[node])).collect()
        };
        // Loose controls may stand anywhere, so the joints of the body come first.
        let mut known: Vec<[usize; 2]> = known.collect();
        known.sort_by_key(|&[node, _]| rig.is_skinned() && !rig.is_below_skin(node));
        let found =
            Plane::of_twins(&at(known), size).or_else(|| Plane::of_points(&at(shape.like_branches()), points, size));
        let plane = found.unwrap_or_else(|| Plane::along(points, size));

        let known = partners.clone();
        let roots: Vec<usize> = (0..partners.len()).filter(|&node| shape.tree.parent(node).is_none()).collect();
        shape.pair_siblings(&roots, &roots, plane, &mut partners);
        for &node in shape.tree.order() {
            let other = partners[node].unwrap_or(node);
            shape.pair_siblings(shape.tree.children(node), shape.tree.children(other), plane, &mut partners);
        }
        drop_misplaced(&shape.tree, &mut partners);
        // Names that differ in more than their sides, as by a serial number, still confirm a pair.
        let is_guessed = |node: usize| {
            let are_named = |other: usize| names_a_side(rig.name(node)) && names_a_side(rig.name(other));
            known[node].is_none() && partners[node].is_some_and(|other| !are_named(other))
        };
        let is_guessed = (0..partners.len()).map(is_guessed).collect();
        pair_helpers(rig, &mut partners);
        Self { partners, is_guessed, plane, plane_is_guessed: found.is_none() }
    }
}

impl<'a> Shape<'a> {
    fn new(rig: &'a Rig, pose: &[Similarity], size: f32) -> Self {
        let tree = rig.tree.restricted(|node| !rig.is_scale_helper(node));
        let points: Vec<Vec3> = pose.iter().map(|own| own.translation).collect();
        let mut sums: Vec<(usize, Vec3)> = points.iter().map(|&point| (1, point)).collect();
        for &node in tree.order().iter().rev().filter(|&&node| rig.is_joint[node]) {
            if let Some(parent) = tree.parent(node) {
                sums[parent] = (sums[parent].0 + sums[node].0, sums[parent].1 + sums[node].1);
            }
        }
        let subtrees = sums.into_iter().map(|(count, sum)| (count, sum / count as f32)).collect();
        Self { tree, rig, points, subtrees, size }
    }

    /// From the parent, or for a root from `origin`, to the node and to the middle of its subtree.
    fn offsets(&self, node: usize, origin: Vec3) -> [Vec3; 2] {
        let from = self.tree.parent(node).map_or(origin, |parent| self.points[parent]);
        [self.points[node] - from, self.subtrees[node].1 - from]
    }

    fn are_alike(&self, a: usize, b: usize, origin: Vec3) -> bool {
        let [own, other] = [a, b].map(|node| self.offsets(node, origin)[0].length());
        self.subtrees[a].0 == self.subtrees[b].0 && (own - other).abs() <= ALIKE * own.max(other) + 1e-3 * self.size
    }

    /// The pairs of siblings that are built alike, and of the nodes that follow them in a row.
    fn like_branches(&self) -> Vec<[usize; 2]> {
        let mut twins = Vec::new();
        for &parent in self.tree.order() {
            let joints = self.tree.children(parent).iter().copied().filter(|&node| self.rig.is_joint[node]);
            let siblings: Vec<usize> = joints.take(32).collect();
            for (index, &a) in siblings.iter().enumerate() {
                for &b in siblings[..index].iter().filter(|&&b| self.are_alike(a, b, Vec3::ZERO)) {
                    let below = self.tree.children(a).first().zip(self.tree.children(b).first());
                    twins.extend([[a, b]].into_iter().chain(below.map(|(&a, &b)| [a, b])));
                }
            }
        }
        twins
    }

    /// Pairs those of `own` and `others` that are still free, the best fits first. In the middle the two are the same.
    fn pair_siblings(&self, own: &[usize], others: &[usize], plane: Plane, partners: &mut [Option<usize>]) {
        let free = |nodes: &[usize]| -> Vec<usize> {
            nodes.iter().copied().filter(|&node| partners[node].is_none() && self.rig.is_joint[node]).collect()
        };
        let is_middle = own == others;
        let (own, others) = (free(own), free(others));
        if own.len().max(others.len()) > MAX_SIBLINGS {
            return;
        }
        let misses = |a: usize, b: usize| {
            let (own, other) = (self.offsets(a, plane.point), self.offsets(b, plane.point));
            [0, 1].map(|index| own[index].reflect(plane.normal).distance(other[index]))
        };
        let miss = |a: usize, b: usize| misses(a, b).iter().sum::<f32>();
        let mut candidates = Vec::new();
        for (a, b) in own.iter().flat_map(|&a| others.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b) {
            let lies_opposite = misses(a, b)[0] <= ALIKE * self.offsets(a, plane.point)[0].length() + 1e-3 * self.size;
            // Limbs in mid-stride lie differently, but are built alike.
            let are_alike = self.are_alike(a, b, plane.point);
            let fits = if is_middle {
                let own_miss = miss(a, a).min(miss(b, b));
                own_miss > 1e-3 * self.size
                    && lies_opposite
                    && (2.0 * miss(a, b) < own_miss || are_alike && 2.0 * misses(a, b)[0] < misses(a, a)[0])
            } else {
                lies_opposite || are_alike
            };
            if fits {
                candidates.push((miss(a, b) + if are_alike { 0.0 } else { 0.01 * self.size }, a, b));
            }
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, a, b) in candidates {
            join(partners, a, b);
        }
    }
}

/// By name, then by the humanoid's bones, and then the nodes above those.
fn known_pairs(rig: &Rig, tree: &Tree, humanoid: Option<&Humanoid>) -> Vec<Option<usize>> {
    let names: Vec<&str> =
        (0..tree.len()).map(|node| if rig.is_scale_helper(node) { "" } else { rig.name(node) }).collect();
    let mut partners = pair_names(&names);
    for (bone, joint) in humanoid.into_iter().flat_map(Humanoid::bones) {
        if let Some(other) = humanoid.zip(right_twin(bone)).and_then(|(humanoid, twin)| humanoid.joint(twin)) {
            join(&mut partners, joint.index(), other.index());
        }
    }
    for node in 0..tree.len() {
        let Some(other) = partners[node] else { continue };
        let is_free = |ancestor: &usize| partners[*ancestor].is_none();
        let [own, others] =
            [node, other].map(|node| tree.ancestors(node).skip(1).take_while(is_free).collect::<Vec<_>>());
        if own.len() == others.len() {
            own.into_iter().zip(others).for_each(|(a, b)| join(&mut partners, a, b));
        }
    }
    partners
}

/// None unless `bone` is on the left.
fn right_twin(bone: HumanBone) -> Option<HumanBone> {
    use HumanBone::*;
    if let Finger(side, finger, phalanx) = bone {
        return (side == Side::Left).then_some(Finger(Side::Right, finger, phalanx));
    }
    let limbs = [Shoulder, UpperArm, LowerArm, Hand, UpperLeg, LowerLeg, Foot, Toes];
    limbs.into_iter().find(|limb| limb(Side::Left) == bone).map(|limb| limb(Side::Right))
}

/// Does nothing unless they are two, and both free.
fn join(partners: &mut [Option<usize>], a: usize, b: usize) {
    if a != b && partners[a].is_none() && partners[b].is_none() {
        (partners[a], partners[b]) = (Some(b), Some(a));
    }
}

/// Parts those whose nearest paired ancestors are no twins.
fn drop_misplaced(tree: &Tree, partners: &mut [Option<usize>]) {
    for &node in tree.order() {
        let Some(other) = partners[node] else { continue };
        let above = |node: usize| tree.ancestors(node).skip(1).find(|&ancestor| partners[ancestor].is_some());
        if above(node).and_then(|ancestor| partners[ancestor]) != above(other) {
            (partners[node], partners[other]) = (None, None);
        }
    }
}

fn pair_helpers(rig: &Rig, partners: &mut [Option<usize>]) {
    let helper_of = |owner: usize| rig.tree.children(owner).iter().copied().find(|&node| rig.is_scale_helper(node));
    for helper in rig.model.scale_helpers().iter().map(|helper| helper.index()) {
        if let Some(other) = rig.tree.parent(helper).and_then(|owner| partners[owner]).and_then(helper_of) {
            join(partners, helper, other);
        }
    }
}
