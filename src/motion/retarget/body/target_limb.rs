//! Poses one of the target's limbs, and shares each segment's twist among the joints that its skin hangs on.

use glam::{Quat, Vec3};

use crate::motion::rig::{faded, twist_angle};
use crate::motion::stance::{Limb, LimbPose, Stance};

/// A twist joint and its skin lie within this share of their segment's length from its axis.
const MAX_JOINT_OFFSET: f32 = 0.12;
const MAX_SKIN_OFFSET: f32 = 0.3;

/// A joint that turns about its segment by a share of the segment's twist, relative to its parent.
#[derive(Clone, Copy)]
pub(super) struct TwistJoint {
    pub node: usize,
    /// 0 for the upper segment, and 1 for the lower.
    pub segment: usize,
    pub share: f32,
    /// In the joint's own axes.
    pub axis: Vec3,
}

pub(super) struct TargetLimb {
    pub limb: Limb,
    pub twist_joints: Vec<TwistJoint>,
    /// Each of the three joints in the axes of its bone's frame.
    joints_in_frames: [Quat; 3],
    /// How much of each segment's twist its first joint takes.
    first_shares: [f32; 2],
}

impl TargetLimb {
    pub fn new(stance: &Stance, limb: Limb) -> Self {
        let [top, middle, end] = limb.points(&stance.pose);
        let mut upper = twisted_skin(stance, limb.upper, Some(limb.lower), [top, middle]);
        let lower = twisted_skin(stance, limb.lower, limb.end, [middle, end]);
        // The skin at the elbow must turn fully with the hinge, while the shoulder's may lag.
        let furthest = upper.iter().map(|&(_, along)| along).fold(0.01, f32::max);
        upper.iter_mut().for_each(|(_, along)| *along /= furthest);
        upper[0].1 = if upper.len() == 1 { 1.0 } else { upper[0].1.max(0.5) };

        let mut twist_joints = Vec::new();
        for (segment, (shares, [from, to])) in
            [(&upper, [top, middle]), (&lower, [middle, end])].into_iter().enumerate()
        {
            let next = if segment == 0 { Some(limb.lower) } else { limb.end };
            for &(node, share) in &shares[1..] {
                let mut above = stance.tree.ancestors(node).skip(1);
                let inherited =
                    above.find_map(|parent| shares.iter().find(|own| own.0 == parent)).map_or(0.0, |own| own.1);
                // One that carries the next joint turns about the line to it, so that it stays where it is.
                let carries_next = next.is_some_and(|next| stance.tree.is_within(next, node));
                let axis = if carries_next { to - stance.position(node) } else { to - from };
                let axis = stance.pose[node].rotation.inverse() * axis.normalize_or_zero();
                twist_joints.push(TwistJoint { node, segment, share: share - inherited, axis });
            }
        }
        let joints =
            [(limb.upper, limb.stance.upper), (limb.lower, limb.stance.lower), (limb.last_joint(), limb.stance.end)];
        let joints_in_frames = joints.map(|(joint, frame)| frame.inverse() * stance.pose[joint].rotation);
        Self { limb, twist_joints, joints_in_frames, first_shares: [upper[0].1, lower[0].1] }
    }

    /// Sets the world rotations of the limb's joints, and says how far each segment is twisted.
    /// `root_turn` is how far the hips or the chest has turned from the stance.
    #[inline]
    pub fn apply(&self, pose: &LimbPose, root_turn: Quat, rotations: &mut [Quat]) -> [f32; 2] {
        let (Limb { stance, .. }, [upper_share, lower_share]) = (&self.limb, self.first_shares);
        let mut twists = [0.0; 2];
        let mut upper = pose.upper;
        if upper_share < 1.0 || !self.twist_joints.is_empty() {
            twists[0] = faded(twist_angle((root_turn * stance.upper).conjugate() * pose.upper));
            upper *= Quat::from_rotation_x((upper_share - 1.0) * twists[0]);
        }
        twists[1] = faded(twist_angle(pose.lower.conjugate() * pose.end * stance.end.conjugate() * stance.lower));

        rotations[self.limb.upper] = upper * self.joints_in_frames[0];
        rotations[self.limb.lower] =
            pose.lower * Quat::from_rotation_x(lower_share * twists[1]) * self.joints_in_frames[1];
        if let Some(end) = self.limb.end {
            rotations[end] = pose.end * self.joints_in_frames[2];
        }
        twists
    }
}

/// A segment's first joint and then its twist joints, each with how far along the segment its skin lies.
fn twisted_skin(stance: &Stance, first: usize, next: Option<usize>, [from, to]: [Vec3; 2]) -> Vec<(usize, f32)> {
    let along = |point: Vec3| (point - from).dot(to - from) / from.distance_squared(to);
    let off_axis = |point: Vec3| point.distance(from.lerp(to, along(point))) / from.distance(to);
    let chain = next.map(|next| stance.tree.path(first, next)).unwrap_or_default();
    let skin = |node: usize| stance.rig.has_skin(node).then(|| stance.carried(node, stance.rig.skin[node].centroid));

    let mut joints = vec![(first, skin(first).map_or(0.5, along).clamp(0.0, 1.0))];
    let mut waiting = stance.tree.children(first).to_vec();
    while let Some(node) = waiting.pop() {
        let position = stance.position(node);
        let is_on_axis = off_axis(position) < MAX_JOINT_OFFSET && (-0.1..1.05).contains(&along(position));
        if Some(node) == next || !is_on_axis && !chain.contains(&node) {
            continue;
        }
        waiting.extend(stance.tree.children(node));
        let middle = match skin(node) {
            Some(centroid) if off_axis(centroid) < MAX_SKIN_OFFSET || chain.contains(&node) => along(centroid),
            None if chain.contains(&node) && stance.rig.is_joint[node] => along(position).midpoint(1.0),
            _ => continue,
        };
        joints.push((node, middle.clamp(0.0, 1.0)));
    }
    joints
}
