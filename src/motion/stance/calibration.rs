//! Learns from a humanoid's clips what its rest pose cannot say: which way is up, where the floor is, how the
//! soles lie on it, and which way the knees and elbows fold.

use glam::{Quat, Vec3};

use super::limb::Limb;
use super::neutral_pose::Stance;
use crate::animation::{HumanBone, Side};
use crate::motion::rig::{AXES, Sampler, Similarity, frame, nearest_axis, percentile, rotation_arc, sample_times};

const SAMPLES: usize = 360;
/// The cosine of the largest lean of a body that counts as upright.
const UPRIGHT: f32 = 0.7;
/// In legs. An ankle this near to its lowest has its foot flat.
const FLAT_FOOT_HEIGHT: f32 = 0.025;
/// In radians. Feet that are further than this from how they lie in a neutral rest pose are on tiptoe, or in the air.
const MAX_SOLE_CORRECTION: f32 = 0.55;
/// In legs, for a skeleton that does not show its own.
const USUAL_ANKLE_HEIGHT: f32 = 0.08;

/// A humanoid's limbs, and how its clips lie in canonical axes.
pub(crate) struct Calibration {
    /// Left, then right.
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
    pub canonical_from_clips: Quat,
    /// The axis of the file that its clips have up.
    pub up: Vec3,
    /// The height of a standing ankle in its clips.
    pub ankle_level: f32,
}

/// One sampled pose, cut down to what is asked of it.
struct Sample {
    world: Vec<Similarity>,
    ankles: [Vec3; 2],
    /// From the ankles to the shoulders, of unit length.
    body_axis: Vec3,
}

impl Calibration {
    /// It also levels the feet and the head of `stance`.
    pub fn new(stance: &mut Stance) -> Self {
        let (arms, legs) = limbs(stance);
        let mut samples = sample_clips(stance, &arms, &legs);
        let up = up_axis(stance, &samples);
        let across = stance.rig.reference[legs[0].upper].translation - stance.rig.reference[legs[1].upper].translation;
        let default_across = if up.x == 0.0 { Vec3::X } else { Vec3::Y };
        let across = Some(nearest_axis(across)).filter(|across| across.dot(up) == 0.0).unwrap_or(default_across);
        let canonical_from_clips = frame(across, up).inverse();
        samples.iter_mut().for_each(|sample| sample.turn(canonical_from_clips));

        let ankle_level = level_feet(stance, &legs, &samples);
        if stance.is_from_clips {
            level_head(stance, &samples);
        }
        let (mut arms, mut legs) = limbs(stance);
        arms.iter_mut().chain(&mut legs).for_each(|limb| find_hinge(limb, &samples));
        Self { arms, legs, canonical_from_clips, up, ankle_level }
    }
}

pub(crate) fn limbs(stance: &Stance) -> ([Limb; 2], [Limb; 2]) {
    (Side::BOTH.map(|side| Limb::arm(stance, side)), Side::BOTH.map(|side| Limb::leg(stance, side)))
}

fn sample_clips(stance: &Stance, arms: &[Limb; 2], legs: &[Limb; 2]) -> Vec<Sample> {
    let rig = stance.rig;
    let bones = || stance.humanoid.bones().map(|(_, joint)| joint.index());
    let length = bones().max().map_or(0, |last| last + 1);
    let mut samples = Vec::new();
    for (clip, times) in sample_times(rig.clips, SAMPLES.min(4_000_000 / length)) {
        let sampler = Sampler::new(&rig.tree, rig.model.skeleton().rest(), clip, bones());
        for time in times {
            let mut world = vec![Similarity::IDENTITY; length];
            sampler.sample(time, Similarity::IDENTITY, &mut world);
            let ankles = legs.each_ref().map(|leg| leg.points(&world)[2]);
            let shoulders = world[arms[0].upper].translation + world[arms[1].upper].translation;
            samples.push(Sample { body_axis: (shoulders - ankles[0] - ankles[1]).normalize_or_zero(), ankles, world });
        }
    }
    samples
}

impl Sample {
    fn turn(&mut self, turn: Quat) {
        self.world.iter_mut().for_each(|node| *node = Similarity::from_rotation(turn) * *node);
        (self.ankles, self.body_axis) = (self.ankles.map(|ankle| turn * ankle), turn * self.body_axis);
    }

    fn is_upright(&self) -> bool {
        self.body_axis.y > UPRIGHT
    }
}

/// Y, unless the clips stand along another axis. A body that lies along one is told from that by its floor,
/// or by taking no steps.
fn up_axis(stance: &Stance, samples: &[Sample]) -> Vec3 {
    let share = |test: &dyn Fn(&Sample) -> bool| {
        samples.iter().filter(|sample| test(sample)).count() as f32 / samples.len() as f32
    };
    let along = |axis: Vec3| share(&|sample| sample.body_axis.dot(axis) > UPRIGHT);
    let rest_up = nearest_axis(stance.canonical_from_model.inverse() * Vec3::Y);
    if samples.is_empty() || !stance.is_from_clips && rest_up != Vec3::Y && along(Vec3::Y) < 0.5 {
        return rest_up;
    }
    let Some(axis) = AXES.into_iter().find(|&axis| along(axis) > 0.8) else { return Vec3::Y };
    let leg = stance.leg_length();
    let lowest = |sample: &Sample, axis: Vec3| {
        stance
            .humanoid
            .bones()
            .map(|(_, joint)| sample.world[joint.index()].translation.dot(axis))
            .fold(f32::INFINITY, f32::min)
    };
    let is_on_floor = |axis: Vec3| share(&|sample| (-0.1..0.25).contains(&(lowest(sample, axis) / leg))) > 0.7;
    if is_on_floor(axis) && !is_on_floor(Vec3::Y) || walks_on_level(samples, axis, leg) { axis } else { Vec3::Y }
}

/// Whether the feet stride and travel across `up`, with the lower one at one level. A swimmer travels along the body.
fn walks_on_level(samples: &[Sample], up: Vec3, leg: f32) -> bool {
    let spread = |measure: &dyn Fn([Vec3; 2]) -> f32| {
        let at = |share: f32| percentile(samples.iter().map(|sample| measure(sample.ankles)), share).unwrap_or(0.0);
        (at(0.95) - at(0.05)) / leg
    };
    let is_level = spread(&|[left, right]| left.dot(up).min(right.dot(up))) < 0.35;
    let walks_along = |axis: Vec3| {
        spread(&|[left, right]| left.midpoint(right).dot(axis)) > 1.0
            && spread(&|[left, right]| (left - right).dot(axis)) > 0.7
    };
    is_level && AXES.into_iter().any(walks_along)
}

/// Turns the stance's feet to lie as they do on the floor, and says how high a standing ankle is.
fn level_feet(stance: &mut Stance, legs: &[Limb; 2], samples: &[Sample]) -> f32 {
    let leg_length = stance.leg_length();
    let lowest_of = |world: &[Similarity]| {
        stance.humanoid.bones().map(|(_, joint)| world[joint.index()].translation.y).fold(f32::INFINITY, f32::min)
    };
    let rest_ankle = legs.iter().map(|leg| leg.points(&stance.pose)[2].y).fold(f32::INFINITY, f32::min);
    let rests_on_floor = !stance.is_from_clips && (-0.05..0.45).contains(&(rest_ankle / leg_length));
    let upright = || samples.iter().filter(|sample| sample.is_upright());
    let Some(level) = percentile(upright().map(|sample| sample.ankles[0].y.min(sample.ankles[1].y)), 0.1) else {
        let lying = percentile(samples.iter().map(|sample| lowest_of(&sample.world)), 0.1).filter(|_| !rests_on_floor);
        // The lowest joint of a lying body is about half an ankle's height above the floor.
        return lying.map_or(rest_ankle, |lowest| lowest + 0.5 * USUAL_ANKLE_HEIGHT * leg_length);
    };

    let mut is_flat = false;
    for (side, leg) in legs.iter().enumerate() {
        let on_floor = upright().filter(|sample| sample.ankles[side].y < level + FLAT_FOOT_HEIGHT * leg_length);
        let ups: Vec<Vec3> = on_floor.map(|sample| leg.end_frame(&sample.world).inverse() * Vec3::Y).collect();
        // The median passes over the moments of heel strike.
        let up = Vec3::from([0, 1, 2].map(|axis| percentile(ups.iter().map(|up| up[axis]), 0.5).unwrap_or(0.0)));
        if up != Vec3::ZERO && (stance.is_from_clips || up.angle_between(Vec3::Y) < MAX_SOLE_CORRECTION) {
            leg.end.into_iter().for_each(|foot| stance.turn_branch(foot, rotation_arc(up, Vec3::Y)));
            is_flat = true;
        }
    }
    // Feet that dangle well above the rest pose's floor are in the air throughout.
    if rests_on_floor && !is_flat && level > rest_ankle { rest_ankle } else { level }
}

/// Those who stand and walk keep their heads level on the whole.
fn level_head(stance: &mut Stance, samples: &[Sample]) {
    let Some(head) = stance.joint(HumanBone::Head) else { return };
    let upright = samples.iter().filter(|sample| sample.body_axis.y > 0.9);
    let up: Vec3 =
        upright.map(|sample| stance.pose[head].rotation * (sample.world[head].rotation.inverse() * Vec3::Y)).sum();
    stance.turn_branch(head, rotation_arc(up, Vec3::Y));
}

/// Rolls the limb's upper frame to the side that its lower bone folds to in the clips.
fn find_hinge(limb: &mut Limb, samples: &[Sample]) {
    // Limbs that hardly bend keep the stance's answer.
    let mut fold = Vec3::Y * 0.02 * samples.len().max(1) as f32;
    for sample in samples {
        let [_, middle, end] = limb.points(&sample.world);
        let upper = sample.world[limb.upper].rotation * limb.upper_in_joint;
        let across = (upper.inverse() * (end - middle).normalize_or_zero()).with_x(0.0);
        fold += across * across.length();
    }
    limb.upper_in_joint *= Quat::from_rotation_x(fold.z.atan2(fold.y));
}
