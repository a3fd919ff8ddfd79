//! Shares the turn of the source's hips, spine, neck and shoulders among the joints that the target has.

use glam::{Quat, Vec3};

use crate::animation::{HumanBone, Side};
use crate::motion::rig::Similarity;
use crate::motion::stance::{Stance, outwards};

/// How far a clavicle rises for each radian that its arm does, between a lowered and a level arm.
const SHOULDER_RHYTHM: f32 = 0.15;

/// A joint of the target that turns from its stance as far as a point between two joints of the source does.
#[derive(Clone, Copy)]
pub(super) struct TrunkJoint {
    pub target: usize,
    /// Each with the inverse of its rotation in the stance.
    sources: [(usize, Quat); 2],
    fraction: f32,
    stance: Quat,
}

impl TrunkJoint {
    fn new(source: &Stance, target: &Stance, node: usize, sources: [usize; 2], fraction: f32) -> Self {
        let sources = sources.map(|source_node| (source_node, source.pose[source_node].rotation.inverse()));
        Self { target: node, sources, fraction, stance: target.pose[node].rotation }
    }

    /// The source's joint that counts most.
    pub fn source(&self) -> usize {
        self.sources[usize::from(self.fraction > 0.5)].0
    }

    pub fn sources(&self) -> [usize; 2] {
        self.sources.map(|(node, _)| node)
    }

    /// How far it has turned from the stance, in world space.
    #[inline]
    pub fn turn(&self, world: &[Similarity]) -> Quat {
        let turn = |(node, stance): (usize, Quat)| world[node].rotation * stance;
        if self.fraction == 0.0 {
            turn(self.sources[0])
        } else {
            turn(self.sources[0]).lerp(turn(self.sources[1]), self.fraction)
        }
    }

    #[inline]
    pub fn rotation(&self, world: &[Similarity]) -> Quat {
        self.turn(world) * self.stance
    }
}

pub(super) struct Trunk {
    pub hips: TrunkJoint,
    pub chest: TrunkJoint,
    /// The spine, neck, head and clavicles.
    pub joints: Vec<TrunkJoint>,
}

impl Trunk {
    pub fn new(source: &Stance, target: &Stance) -> Self {
        let whole = |node: usize, source_node: usize| TrunkJoint::new(source, target, node, [source_node; 2], 0.0);
        let hips = whole(target.required(HumanBone::Hips), pelvis(source));
        let chest = whole(target.chest(), source.chest());

        let [mut from, to] = [source, target].map(spine);
        from[0].0 = pelvis(source);
        let mut joints = share_out(source, target, &from, &to[1..]);
        if let (Some(from), Some(to)) = (neck(source), neck(target)) {
            joints.extend(share_out(source, target, &from, &to[1..]));
        }
        for side in Side::BOTH {
            let clavicles = (source.joint(HumanBone::Shoulder(side)), target.joint(HumanBone::Shoulder(side)));
            let (Some(from), Some(to)) = clavicles else { continue };
            // The two stances hold their arms, and so their shoulders, at different heights.
            let rise = if source.rig.animated[from] { elevation(source, side) - elevation(target, side) } else { 0.0 };
            let shrug = Quat::from_axis_angle(outwards(side).cross(Vec3::Y), SHOULDER_RHYTHM * rise);
            joints.push(TrunkJoint { stance: shrug * target.pose[to].rotation, ..whole(to, from) });
        }
        Self { hips, chest, joints }
    }
}

/// The joint that the thighs turn with: the hips, or a joint of its own below them and beside the spine.
fn pelvis(stance: &Stance) -> usize {
    let [left, right] = Side::BOTH.map(|side| stance.required(HumanBone::UpperLeg(side)));
    stance.tree.common_ancestor(left, right).unwrap_or_else(|| stance.required(HumanBone::Hips))
}

/// The joints from `top` to `bottom`, both included.
fn chain(stance: &Stance, top: usize, bottom: usize) -> Vec<usize> {
    let below = stance.tree.path(top, bottom).into_iter().filter(|&node| stance.rig.is_joint[node]);
    std::iter::once(top).chain(below).collect()
}

/// From the hips at 0 to the chest at 1, by the middle of each joint's bone.
fn spine(stance: &Stance) -> Vec<(usize, f32)> {
    let joints = chain(stance, stance.required(HumanBone::Hips), stance.chest());
    let mut heights: Vec<f32> = joints.iter().map(|&joint| stance.position(joint).y).collect();
    heights[0] = stance.middle(HumanBone::UpperLeg).y;
    heights.push(stance.middle(HumanBone::UpperArm).y);
    for index in 1..heights.len() {
        heights[index] = heights[index].max(heights[index - 1]);
    }
    let middles: Vec<f32> = heights.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    let span = (middles[middles.len() - 1] - middles[0]).max(f32::MIN_POSITIVE);
    joints.into_iter().zip(&middles).map(|(joint, middle)| (joint, (middle - middles[0]) / span)).collect()
}

/// From the chest at 0 to the head at 1, evenly.
fn neck(stance: &Stance) -> Option<Vec<(usize, f32)>> {
    let joints = chain(stance, stance.chest(), stance.joint(HumanBone::Head)?);
    let steps = (joints.len() - 1).max(1) as f32;
    Some(joints.into_iter().enumerate().map(|(index, joint)| (joint, index as f32 / steps)).collect())
}

fn share_out(source: &Stance, target: &Stance, from: &[(usize, f32)], to: &[(usize, f32)]) -> Vec<TrunkJoint> {
    let blend = |&(node, along): &(usize, f32)| {
        let below = from.iter().rposition(|&(_, own)| own <= along).unwrap_or(0);
        let (before, after) = (from[below], from[(below + 1).min(from.len() - 1)]);
        let fraction = if after.1 > before.1 { (along - before.1) / (after.1 - before.1) } else { 0.0 };
        TrunkJoint::new(source, target, node, [before.0, after.0], fraction)
    };
    to.iter().map(blend).collect()
}

/// The upper arm's angle above level.
fn elevation(stance: &Stance, side: Side) -> f32 {
    let [shoulder, elbow] =
        [HumanBone::UpperArm, HumanBone::LowerArm].map(|bone| stance.position(stance.required(bone(side))));
    (elbow - shoulder).normalize_or_zero().y.clamp(-1.0, 1.0).asin()
}
