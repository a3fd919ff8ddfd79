//! An arm or a leg in terms that no rig's axes or rest pose enter.
//!
//! A bone's frame has X along the bone, and Y towards the side that the limb folds to: forwards for an arm,
//! and backwards for a leg. A hand's Y is towards its thumb. A foot's frame is the body's while it stands.

use glam::{FloatExt, Quat, Vec3};

use super::neutral_pose::{Stance, arm_bones, leg_bones, outwards};
use crate::animation::{Finger, HumanBone, Phalanx, Side};
use crate::motion::rig::{Similarity, faded, frame, rotation_arc};

/// The frames of a limb's three bones, in world space.
#[derive(Clone, Copy, Default)]
pub(crate) struct LimbPose {
    pub upper: Quat,
    pub lower: Quat,
    pub end: Quat,
}

/// One rig's limb.
#[derive(Clone)]
pub(crate) struct Limb {
    pub upper: usize,
    pub lower: usize,
    pub end: Option<usize>,
    pub lengths: [f32; 2],
    /// In the stance.
    pub stance: LimbPose,
    /// The upper frame in its joint's axes. Clips may show better than the stance which way the limb folds.
    pub upper_in_joint: Quat,
    /// The end's frame in the axes of the end joint, or else of the lower one.
    end_in_joint: Quat,
    /// Where the limb ends, in the space of that same joint.
    end_point: Vec3,
}

impl Limb {
    pub fn arm(stance: &Stance, side: Side) -> Self {
        Self::new(stance, arm_bones(side), frame(outwards(side), Vec3::Z), |lower| hand_frame(stance, side, lower))
    }

    pub fn leg(stance: &Stance, side: Side) -> Self {
        Self::new(stance, leg_bones(side), frame(Vec3::NEG_Y, Vec3::NEG_Z), |_| Quat::IDENTITY)
    }

    /// `straight` is the limb's frame in a T pose.
    fn new(stance: &Stance, bones: [HumanBone; 3], straight: Quat, end_frame: impl Fn(Quat) -> Quat) -> Self {
        let (upper, lower, end) = (stance.required(bones[0]), stance.required(bones[1]), stance.joint(bones[2]));
        let end_position = stance.limb_end(bones);
        let (upper_bone, lower_bone) =
            (stance.position(lower) - stance.position(upper), end_position - stance.position(lower));
        let swung = rotation_arc(straight * Vec3::X, upper_bone) * straight;

        // A limb that is bent in the stance shows its own hinge, unless it bends a way that no limb does.
        let bend = swung.inverse() * lower_bone.normalize_or_zero();
        let roll = bend.z.atan2(bend.y);
        let trust = if stance.is_from_clips { 1.0 } else { 1.0 - roll.abs().smoothstep(1.1, 1.5) };
        let upper_frame =
            swung * Quat::from_rotation_x(roll * trust * bend.angle_between(Vec3::X).smoothstep(0.2, 0.6));
        let lower_frame = rotation_arc(upper_bone, lower_bone) * upper_frame;

        let (end_frame, end_joint) = (end_frame(lower_frame), stance.pose[end.unwrap_or(lower)]);
        Self {
            upper,
            lower,
            end,
            lengths: [upper_bone.length(), lower_bone.length()],
            stance: LimbPose { upper: upper_frame, lower: lower_frame, end: end_frame },
            upper_in_joint: stance.pose[upper].rotation.inverse() * upper_frame,
            end_in_joint: end_joint.rotation.inverse() * end_frame,
            end_point: end_joint.inverse().transform_point(end_position),
        }
    }

    /// The joint that carries the limb's end.
    pub fn last_joint(&self) -> usize {
        self.end.unwrap_or(self.lower)
    }

    pub fn joints(&self) -> [usize; 3] {
        [self.upper, self.lower, self.last_joint()]
    }

    /// The shoulder or hip, the elbow or knee, and the wrist or ankle.
    #[inline]
    pub fn points(&self, world: &[Similarity]) -> [Vec3; 3] {
        [
            world[self.upper].translation,
            world[self.lower].translation,
            world[self.last_joint()].transform_point(self.end_point),
        ]
    }

    #[inline]
    pub fn end_frame(&self, world: &[Similarity]) -> Quat {
        world[self.last_joint()].rotation * self.end_in_joint
    }

    /// Directions come from the joints' positions, and only the roll from their rotations.
    #[inline]
    pub fn pose(&self, world: &[Similarity]) -> LimbPose {
        let [top, middle, end] = self.points(world);
        let carried = world[self.upper].rotation * self.upper_in_joint;
        let mut upper = rotation_arc(carried * Vec3::X, middle - top) * carried;
        let mut bend = upper.conjugate() * (end - middle).normalize_or(upper * Vec3::X);

        // A captured knee or elbow is no true hinge. The target's must be, so its upper bone rolls to suit.
        let weight = (1.0 - bend.x.max(0.0).powi(2)).smoothstep(0.07, 0.4);
        if weight > 0.0 {
            let roll = Quat::from_rotation_x(faded(bend.z.atan2(bend.y)) * weight);
            (upper, bend) = (upper * roll, roll.conjugate() * bend);
        }
        LimbPose { upper, lower: upper * rotation_arc(Vec3::X, bend), end: self.end_frame(world) }
    }
}

impl LimbPose {
    /// From the limb's top to its end.
    #[inline]
    pub fn reach(&self, [upper, lower]: [f32; 2]) -> Vec3 {
        self.upper * Vec3::X * upper + self.lower * Vec3::X * lower
    }

    /// Bends and swings the limb so that it reaches by `goal`, or as far that way as it can. The end keeps its frame.
    #[inline]
    pub fn reaching(&self, lengths @ [upper, lower]: [f32; 2], goal: Vec3) -> Self {
        let cosine =
            ((goal.length_squared() - upper * upper - lower * lower) / (2.0 * upper * lower)).clamp(-0.99, 1.0);
        let sine = (1.0 - cosine * cosine).sqrt();
        // What the limb bends sideways it keeps, as far as the new bend allows.
        let sideways = (self.upper.conjugate() * (self.lower * Vec3::X)).z.min(sine).max(-sine);
        let bend = Vec3::new(cosine, (sine * sine - sideways * sideways).sqrt(), sideways);
        let bent = Self { lower: self.upper * rotation_arc(Vec3::X, bend), ..*self };
        let swing = rotation_arc(bent.reach(lengths), goal);
        Self { upper: swing * bent.upper, lower: swing * bent.lower, end: self.end }
    }
}

/// From the knuckles where there are some. Otherwise the wrist is taken to be straight, with the thumb to the fold.
fn hand_frame(stance: &Stance, side: Side, forearm: Quat) -> Quat {
    let Some(wrist) = stance.joint(HumanBone::Hand(side)).map(|hand| stance.position(hand)) else { return forearm };
    let knuckle =
        |finger: Finger| Some(stance.position(stance.joint(HumanBone::Finger(side, finger, Phalanx::Proximal))?));
    let knuckles: Vec<Vec3> = Finger::ALL[1..].iter().filter_map(|&finger| knuckle(finger)).collect();
    let along = knuckles.iter().map(|&knuckle| knuckle - wrist).sum::<Vec3>();
    if let [index, .., last] = knuckles[..] {
        return frame(along, index - last);
    }
    let straight = rotation_arc(forearm * Vec3::X, along) * forearm;
    let thumb =
        stance.joint(HumanBone::Finger(side, Finger::Thumb, Phalanx::Proximal)).map(|thumb| stance.tip(thumb) - wrist);
    // A thumb lies well out of its palm's plane, so it only overrules a gross error.
    match thumb.map(|thumb| thumb.reject_from_normalized(straight * Vec3::X)) {
        Some(thumb) if thumb.angle_between(straight * Vec3::Y) > 1.2 => frame(straight * Vec3::X, thumb),
        _ => straight,
    }
}
