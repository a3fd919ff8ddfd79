//! Scores a pair of legs and a pair of arms as one body, and finds which way it faces.

use glam::Vec3;

use super::head::find_head;
use super::limbs::{Kind, Limb, LimbPair, limb_pairs};
use super::shape::{Shape, misfit, ratio_misfit};
use crate::animation::Side;
use crate::motion::rig::nearest_axis;

/// For all of the skin. Two arms are about a fifth of it.
const PASSED_SKIN_COST: f32 = 30.0;

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The limbs of both pairs are in the same order of sides.
    pub legs: LimbPair,
    pub arms: LimbPair,
    pub head: Option<usize>,
    /// Where the legs' and the arms' branches meet.
    pub root: usize,
    pub cost: f32,
    /// Whether the skeleton stands on more than one pair of limbs, as an insect's or a centaur's does.
    has_more_legs: bool,
}

impl Body {
    /// The likeliest body in a shape.
    pub fn find(shape: &Shape) -> Option<Self> {
        let (legs, arms) = (limb_pairs(shape, Kind::Leg), limb_pairs(shape, Kind::Arm));
        let longest = legs.iter().chain(&arms).map(LimbPair::length).fold(0.0, f32::max);
        let bodies = legs.iter().flat_map(|&legs| arms.iter().filter_map(move |&arms| Self::new(shape, legs, arms)));
        // Of two like skeletons, the larger.
        let rank =
            |body: &Self| body.cost + (longest / body.legs.length()).ln() + PASSED_SKIN_COST * body.passed_skin(shape);
        let body = bodies.min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
        // The chains of a long skirt reach the ground too, from round the hips of a body that stands.
        let min_distance =
            if body.trunk().angle_between(nearest_axis(body.trunk())) < 20f32.to_radians() { 0.9 } else { 0.3 };
        Some(Self { has_more_legs: stands_on_two_pairs(shape, &legs, min_distance), ..body })
    }

    /// The share of the skin that lies outside the body, or branches off the back below the arms. Where two
    /// braids are taken for arms, that is the real arms or legs.
    fn passed_skin(&self, shape: &Shape) -> f32 {
        let back = shape.tree.path(self.root, self.arms.fork);
        let beside = |pair: &[usize]| {
            shape.branches[pair[0]].skin - shape.rig.skin[pair[0]].share - shape.branches[pair[1]].skin
        };
        let top = shape.tree.ancestors(self.root).last().unwrap_or(self.root);
        // A Biped's skirt hangs from its pelvis, which is above the joint that carries the legs.
        let is_pelvis =
            |&node: &usize| shape.positions[node].distance(self.legs.middle(0)) < 0.25 * self.trunk().length();
        let pelvis = shape.tree.parent(self.root).filter(is_pelvis).unwrap_or(self.root);
        back.windows(2).map(beside).sum::<f32>() + shape.branches[top].skin - shape.branches[pelvis].skin
    }

    pub fn has_straight_legs(&self) -> bool {
        let bend = |limb: &Limb| (limb.points[1] - limb.points[0]).angle_between(limb.points[2] - limb.points[1]);
        self.legs.limbs.iter().all(|limb| bend(limb) < 10f32.to_radians())
    }

    fn new(shape: &Shape, legs: LimbPair, mut arms: LimbPair) -> Option<Self> {
        let tree = shape.tree;
        let holds = |pair: &LimbPair, other: &LimbPair| {
            pair.limbs.iter().any(|limb| other.limbs.iter().any(|other| tree.is_within(other.root, limb.root)))
        };
        if holds(&legs, &arms) || holds(&arms, &legs) {
            return None;
        }
        let root = tree.common_ancestor(legs.fork, arms.fork)?;
        if arms.across().dot(legs.across()) < 0.0 {
            arms.limbs.reverse();
        }
        let mut body = Self { legs, arms, head: None, root, cost: 0.0, has_more_legs: false };
        let (trunk, leg) = (body.trunk(), legs.length());

        let limbs = || legs.limbs.iter().chain(&arms.limbs);
        let is_free = |&branch: &usize| limbs().all(|limb| !tree.is_within(limb.root, branch));
        let head_at =
            |fork: usize| find_head(shape, tree.children(fork).iter().copied().filter(is_free), arms.middle(0), trunk);
        // Some rigs hang both arms from a joint of their own, beside the neck.
        body.head = tree.ancestors(arms.fork).take(3).find_map(head_at);

        let [hips, shoulders, up] = [legs.across(), arms.across(), trunk].map(Vec3::normalize_or_zero);
        let skew = (1.0 - hips.dot(shoulders)) + hips.dot(up).abs() + shoulders.dot(up).abs();
        body.cost = legs.cost
            + arms.cost
            + ratio_misfit(trunk.length() / leg, 0.65, 0.55)
            + 2.0 * ratio_misfit(arms.length() / leg, 0.7, 0.35)
            + 3.0 * skew
            + misfit(body.stoop() / 30f32.to_radians())
            + misfit(shape.positions[root].distance(legs.middle(0)) / leg / 0.3)
            + if root == legs.fork { 0.0 } else { 0.7 }
            + if body.head.is_some() { 0.0 } else { 6.0 }
            + if root == arms.fork { 5.0 } else { 0.0 }
            + 0.5 * (1.0 - up.y);
        body.cost.is_finite().then_some(body)
    }

    /// From between the hips to between the shoulders.
    pub fn trunk(&self) -> Vec3 {
        self.arms.middle(0) - self.legs.middle(0)
    }

    /// The angle by which the trunk is out of line with the legs.
    pub fn stoop(&self) -> f32 {
        self.trunk().angle_between(self.legs.middle(0) - self.legs.middle(2))
    }

    /// Whether the trunk is level, and the arms reach down as far as the legs; or there are more legs.
    pub fn is_on_all_fours(&self) -> bool {
        let down = (self.legs.middle(2) - self.legs.middle(0)).normalize_or_zero();
        let arms = self.arms.middle(2) - self.arms.middle(0);
        let hands_above_feet = (self.legs.middle(2) - self.arms.middle(2)).dot(down) / self.legs.length();
        let walks_on_arms = self.stoop() > 50f32.to_radians()
            && arms.angle_between(down) < 50f32.to_radians()
            && hands_above_feet < 0.5;
        walks_on_arms || self.has_more_legs
    }

    /// Positive if the first limb of each pair is the left one, and the more so the surer.
    pub fn left_evidence(&self, shape: &Shape) -> f32 {
        // Limbs are judged by their own direction, since in a zero pose the trunk may point anywhere.
        let forward_of = |up: Vec3| self.legs.across().cross(up).normalize_or_zero();
        let bulge = |limb: &Limb| (limb.points[1] - limb.points[0].midpoint(limb.points[2])) / limb.length();
        let mut evidence = 0.2 * forward_of(self.trunk()).z;
        for leg in &self.legs.limbs {
            let forward = forward_of(leg.points[0] - leg.points[2]);
            let toes = leg.end.map_or(Vec3::ZERO, |foot| shape.branches[foot].centroid - leg.points[2]);
            evidence += (toes.dot(forward) / leg.length() * 25.0).clamp(-1.2, 1.2);
            evidence += (bulge(leg).dot(forward) * 15.0).clamp(-0.8, 0.8);
        }
        for arm in &self.arms.limbs {
            evidence -= (bulge(arm).dot(forward_of(self.trunk())) * 6.0).clamp(-0.3, 0.3);
        }
        for pair in [&self.legs, &self.arms] {
            let named = pair.limbs.map(|limb| shape.hints[limb.upper].side);
            evidence += match named {
                [Some(Side::Left), Some(Side::Right)] => 0.35,
                [Some(Side::Right), Some(Side::Left)] => -0.35,
                _ => 0.0,
            };
        }
        evidence
    }

    pub fn swap_sides(&mut self) {
        self.legs.limbs.reverse();
        self.arms.limbs.reverse();
    }
}

/// Whether two pairs reach the ground, one behind the other by this many legs.
fn stands_on_two_pairs(shape: &Shape, pairs: &[LimbPair], min_distance: f32) -> bool {
    let is_used = |limb: &Limb| shape.branches[limb.lower].skin > 0.0 || !shape.rig.is_skinned();
    let descends = |pair: &LimbPair| pair.middle(0).y - pair.middle(2).y > 0.25 * pair.length();
    let best = pairs.iter().map(|pair| pair.cost).fold(f32::INFINITY, f32::min);
    let is_likely = |pair: &&LimbPair| pair.cost < best + 6.0 && pair.limbs.iter().all(is_used) && descends(pair);
    let legs: Vec<&LimbPair> = pairs.iter().filter(is_likely).collect();
    let ground = legs.iter().map(|pair| pair.middle(2).y).fold(f32::INFINITY, f32::min);

    let stand_apart = |a: &LimbPair, b: &LimbPair| {
        let is_grounded = |pair: &LimbPair| pair.middle(2).y - ground < 0.25 * pair.length();
        let apart = (a.middle(0) - b.middle(0)) / a.length().max(b.length());
        let is_one_body = shape.tree.is_within(b.fork, a.fork);
        let shares_limb =
            a.limbs.iter().any(|own| b.limbs.iter().any(|other| shape.tree.is_within(other.root, own.root)));
        let is_in_file =
            apart.dot(a.across().normalize_or_zero()).abs() < 0.15 && apart.with_y(0.0).length() > min_distance;
        is_one_body && !shares_limb && is_grounded(a) && is_grounded(b) && is_in_file && apart.y.abs() < 0.4
    };
    legs.iter().any(|a| legs.iter().any(|b| stand_apart(a, b)))
}
