//! Solves the target's body for each frame of a clip.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::fingers::FingerJoint;
use super::foot_lock::{self, Correction, LegSample};
use super::sole::Sole;
use super::target_limb::TargetLimb;
use super::trunk::Trunk;
use crate::animation::{Clip, NodeTracks};
use crate::math::Transform;
use crate::motion::retarget::baker::{Baker, FramePose};
use crate::motion::retarget::follower::Follower;
use crate::motion::rig::{Sampler, Similarity, Tree};
use crate::motion::stance::Limb;
use crate::motion::tracks::FrameGrid;

/// In radians. Less is rounding.
const MIN_TURN: f32 = 0.005;

pub(in crate::motion::retarget) struct BodyRetargeter {
    pub(super) source_tree: Tree,
    pub(super) source_rest: Vec<Transform>,
    /// Takes the source's world to the target's: its floor, its heading and the length of its legs.
    pub placement: Similarity,
    pub(super) trunk: Trunk,
    /// Left, then right.
    pub(super) arms: [(Limb, TargetLimb); 2],
    pub(super) legs: [Leg; 2],
    pub(super) fingers: Vec<FingerJoint>,
    /// The target's hips joint, from the middle of its hip joints in the stance.
    pub(super) hips_offset: Vec3,
    pub(super) leg_length: f32,
    pub(super) ankle_level: f32,
    pub(super) foot_lock: bool,
    /// For each of the target's nodes.
    pub(super) drives: Vec<Drive>,
    pub(super) baker: Baker,
    /// For each of the target's nodes, the source's that drives it most.
    pub partners: Vec<Option<usize>>,
    /// For each of the source's nodes, whether it moves the target.
    pub used: Vec<bool>,
    /// The axis that the source's clips have up.
    pub source_up: Vec3,
}

pub(super) struct Leg {
    pub source: Limb,
    pub target: TargetLimb,
    /// The target's hip joint, from the middle of the two in the stance.
    pub hip_offset: Vec3,
    pub sole: Sole,
    /// The source's toes, with the inverse of their rotation in the stance; and the target's, with that rotation.
    pub source_toes: Option<(usize, Quat)>,
    pub target_toes: Option<(usize, Quat)>,
}

/// How one node of the target is posed.
#[derive(Clone, Copy, Default)]
pub(super) enum Drive {
    #[default]
    Rigid,
    Hips,
    /// It takes its entry of [`Solution::rotations`].
    Rotation,
    /// By a share of an entry of [`Solution::twists`], about an axis of its own.
    Twist {
        limb: usize,
        segment: usize,
        share: f32,
        axis: Vec3,
    },
    Follow(Follower),
}

/// One frame of the target's body.
struct Solution {
    hips: Vec3,
    /// In world space, for each node.
    rotations: Vec<Quat>,
    /// For each segment of the arms and then of the legs.
    twists: [[f32; 2]; 4],
}

impl BodyRetargeter {
    pub fn retarget(&self, clip: &Clip) -> Vec<NodeTracks> {
        let grid = FrameGrid::of(clip);
        let mut keyed = vec![false; self.source_tree.len()];
        clip.nodes
            .iter()
            .filter(|tracks| tracks.node.index() < self.used.len())
            .for_each(|tracks| keyed[tracks.node.index()] = true);
        let moves_legs =
            self.legs.iter().any(|leg| self.source_tree.ancestors(leg.source.lower).any(|node| keyed[node]));
        let corrections = if self.foot_lock && moves_legs { self.plan_feet(clip, grid) } else { Vec::new() };
        let mut tracks = self.bake(clip, grid, &corrections);

        // A clip for a hand or a face leaves the rest of the body as it is. Joints that share a bend or a twist
        // have no keyed partner, but depart from what the source's rest pose gives them.
        if !moves_legs {
            let still = Clip::default();
            let at_rest = self.bake(&still, FrameGrid::of(&still), &[]);
            let departs = |tracks: &NodeTracks| {
                let rest =
                    at_rest.iter().find(|own| own.node == tracks.node).and_then(|own| own.rotation.values().first());
                tracks.rotation.values().iter().any(|key| rest.is_none_or(|rest| key.angle_between(*rest) > MIN_TURN))
            };
            tracks.retain(|own| self.partners[own.node.index()].is_some_and(|partner| keyed[partner]) || departs(own));
        }
        tracks
    }

    fn bake(&self, clip: &Clip, grid: FrameGrid, corrections: &[Correction]) -> Vec<NodeTracks> {
        let sampler = &self.sampler(clip, (0..self.used.len()).filter(|&node| self.used[node]));
        self.baker.bake(grid, || {
            let mut source = vec![Similarity::IDENTITY; self.source_tree.len()];
            let mut solution = Solution {
                hips: Vec3::ZERO,
                rotations: vec![Quat::IDENTITY; self.drives.len()],
                twists: [[0.0; 2]; 4],
            };
            move |frame, pose: FramePose| {
                sampler.sample(grid.time(frame), self.placement, &mut source);
                self.solve(&source, corrections.get(frame), &mut solution);
                pose.solve(|node, world| self.drive(node, &source, &solution, world));
            }
        })
    }

    fn sampler<'a>(&self, clip: &'a Clip, wanted: impl IntoIterator<Item = usize>) -> Sampler<'a> {
        Sampler::new(&self.source_tree, &self.source_rest, clip, wanted)
    }

    fn hip_centre(&self, source: &[Similarity]) -> Vec3 {
        source[self.legs[0].source.upper].translation.midpoint(source[self.legs[1].source.upper].translation)
    }

    fn plan_feet(&self, clip: &Clip, grid: FrameGrid) -> Vec<Correction> {
        let sampler =
            self.sampler(clip, self.legs.iter().flat_map(|leg| leg.source.joints()).chain(self.trunk.hips.sources()));
        let in_legs = |point: Vec3| (point - Vec3::Y * self.ankle_level) / self.leg_length;
        let sample = |source: &mut Vec<Similarity>, frame: usize| {
            sampler.sample(grid.time(frame), self.placement, source);
            let (centre, turn) = (self.hip_centre(source), self.trunk.hips.turn(source));
            self.legs.each_ref().map(|leg| {
                let ([top, middle, end], [upper, lower]) = (leg.source.points(source), leg.target.limb.lengths);
                let hip = centre + turn * leg.hip_offset;
                let ankle =
                    hip + (middle - top).normalize_or_zero() * upper + (end - middle).normalize_or_zero() * lower;
                let flatness = (leg.source.end_frame(source) * Vec3::Y).y;
                LegSample { source_ankle: in_legs(end), hip: in_legs(hip), ankle: in_legs(ankle), flatness }
            })
        };
        let frames = (0..grid.count).into_par_iter().with_min_len(512);
        let samples: Vec<_> = frames.map_init(|| vec![Similarity::IDENTITY; self.source_tree.len()], sample).collect();
        foot_lock::plan(&samples, grid.rate())
    }

    fn solve(&self, source: &[Similarity], correction: Option<&Correction>, solution: &mut Solution) {
        let Solution { hips, rotations, twists } = solution;
        let hips_turn = self.trunk.hips.turn(source);
        let centre = self.hip_centre(source) + Vec3::Y * correction.map_or(0.0, |own| own.hips_lift * self.leg_length);
        *hips = centre + hips_turn * self.hips_offset;
        for joint in std::iter::once(&self.trunk.hips).chain(&self.trunk.joints) {
            rotations[joint.target] = joint.rotation(source);
        }

        let chest_turn = self.trunk.chest.turn(source);
        for (side, (source_arm, arm)) in self.arms.iter().enumerate() {
            twists[side] = arm.apply(&source_arm.pose(source), chest_turn, rotations);
        }
        for finger in &self.fingers {
            rotations[finger.target] = source[finger.source].rotation * finger.offset;
        }

        for (side, leg) in self.legs.iter().enumerate() {
            let mut pose = leg.source.pose(source);
            let mut toes = leg.source_toes.map(|(joint, stance)| source[joint].rotation * stance);
            if let Some(correction) = correction {
                let lift = correction.ankles[side] * self.leg_length;
                let goal = lift + Vec3::Y * self.ankle_level - (centre + hips_turn * leg.hip_offset);
                pose = pose.reaching(leg.target.limb.lengths, goal);
                let (foot, clear_toes) = leg.sole.clear_of_floor(pose.end, toes, lift.y);
                (pose.end, toes) = (foot, Some(clear_toes));
            }
            twists[2 + side] = leg.target.apply(&pose, hips_turn, rotations);
            if let Some((joint, stance)) = leg.target_toes {
                rotations[joint] = toes.unwrap_or(pose.end) * stance;
            }
        }
    }

    #[inline]
    fn drive(&self, node: usize, source: &[Similarity], solution: &Solution, world: &mut Similarity) {
        match &self.drives[node] {
            Drive::Rigid => {}
            Drive::Hips => (world.translation, world.rotation) = (solution.hips, solution.rotations[node]),
            Drive::Rotation => world.rotation = solution.rotations[node],
            Drive::Twist { limb, segment, share, axis } => {
                world.rotation *= Quat::from_scaled_axis(axis * (share * solution.twists[*limb][*segment]));
            }
            Drive::Follow(follower) => follower.apply(source, world),
        }
    }
}
