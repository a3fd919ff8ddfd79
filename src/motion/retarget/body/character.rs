//! Where the target stands and how its feet are built, from its skin.

use glam::{Quat, Vec3};

use super::sole::Sole;
use crate::animation::{HumanBone, Side};
use crate::math::Bounds;
use crate::motion::rig::rotation_arc;
use crate::motion::stance::{Calibration, Limb, Stance, leg_bones, limbs};

/// In radians.
const SAME_PITCH: f32 = 0.03;

pub(super) struct Character {
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
    pub soles: [Sole; 2],
    /// Turns canonical axes to the way that it faces. It always stands along Y.
    pub heading: Quat,
    /// In world space: below the middle of its hips, at the height of a standing ankle.
    pub origin: Vec3,
}

impl Character {
    pub fn new(stance: &mut Stance) -> Self {
        let rig = stance.rig;
        // A bare skeleton has only its clips to say how it stands.
        let ankle_level_in_clips =
            (!rig.is_skinned() || stance.is_from_clips).then(|| Calibration::new(stance).ankle_level);
        if ankle_level_in_clips.is_none() && !stance.is_symmetric {
            level_striding_feet(stance);
        }
        let (arms, legs) = limbs(stance);
        let mut soles = Side::BOTH.map(|side| sole(stance, side));
        if !stance.is_symmetric {
            // A foot that was tilted has been measured too large.
            soles = [if soles[0].depth <= soles[1].depth { soles[0] } else { soles[1] }; 2];
        }

        let model_from_canonical = stance.canonical_from_model.inverse();
        let is_upright = (model_from_canonical * Vec3::Y).y > 0.999 && !stance.is_from_clips;
        let heading = if is_upright { model_from_canonical } else { Quat::IDENTITY };
        let ankles = legs.each_ref().map(|leg| leg.points(&stance.pose)[2].y);
        let ankle_level = match ankle_level_in_clips {
            Some(level) => level,
            None if is_upright && rig.reference_is_rest && stance.is_symmetric => ankles[0].min(ankles[1]),
            None => floor(stance, is_upright) + soles[0].depth.min(soles[1].depth),
        };
        let hips = rig.rest[legs[0].upper].translation.midpoint(rig.rest[legs[1].upper].translation);
        let origin = if is_upright { hips } else { Vec3::ZERO }.with_y(ankle_level);
        Self { arms, legs, soles, heading, origin }
    }
}

/// Of a character whose rest pose does not simply stand: zero, unless it has clearly been put elsewhere.
fn floor(stance: &Stance, is_upright: bool) -> f32 {
    let rig = stance.rig;
    let at_rest =
        |node: usize| rig.skin[node].bounds.transformed(&(rig.rest[node] * rig.reference[node].inverse()).to_affine());
    let body = stance.tree.subtree(stance.required(HumanBone::Hips));
    let lowest = body.into_iter().map(at_rest).collect::<Bounds>().min.y;
    if is_upright && lowest.is_finite() && lowest.abs() > 0.3 * stance.leg_length() { lowest } else { 0.0 }
}

/// The two feet are built alike. So in mid-stride either both are square to their shins, or the lower is flat and
/// shows how the other would lie.
fn level_striding_feet(stance: &mut Stance) {
    let feet = Side::BOTH.map(|side| {
        let foot = stance.joint(HumanBone::Foot(side))?;
        let ball = stance.joint(HumanBone::Toes(side)).map(|toes| stance.position(toes));
        let middle = || stance.carried(foot, stance.rig.skin[foot].centroid);
        let shin = stance.position(stance.required(HumanBone::LowerLeg(side))) - stance.position(foot);
        Some((foot, ball.unwrap_or_else(middle) - stance.position(foot), rotation_arc(shin, Vec3::Y)))
    });
    let [Some(left), Some(right)] = feet else { return };
    let (lower, higher) =
        if stance.position(left.0).y <= stance.position(right.0).y { (left, right) } else { (right, left) };
    let pitch = |forward: Vec3| forward.angle_between(Vec3::Y);
    let as_they_are = pitch(lower.1) - pitch(higher.1);
    let if_square = pitch(lower.2 * lower.1) - pitch(higher.2 * higher.1);
    if if_square.abs() < SAME_PITCH && as_they_are.abs() > 2.0 * SAME_PITCH {
        stance.turn_branch(lower.0, lower.2);
        stance.turn_branch(higher.0, higher.2);
    } else if as_they_are.is_finite() {
        let pitch_down = Vec3::Y.cross(higher.1).normalize_or_zero();
        stance.turn_branch(higher.0, Quat::from_scaled_axis(pitch_down * as_they_are));
    }
}

fn sole(stance: &Stance, side: Side) -> Sole {
    let Some(foot) = stance.joint(HumanBone::Foot(side)) else { return Sole::default() };
    let (rig, ankle) = (stance.rig, stance.limb_end(leg_bones(side)));
    let extent = |node: usize| {
        let skin = rig.skin[node].bounds.transformed(&(stance.pose[node] * rig.reference[node].inverse()).to_affine());
        skin.union(stance.position(node).into())
    };
    let bounds: Bounds = stance.tree.subtree(foot).into_iter().map(extent).collect();
    let (depth, length) = (ankle.y - bounds.min.y, bounds.max.z - ankle.z);
    let ball = stance.joint(HumanBone::Toes(side)).map(|toes| (stance.position(toes).z - ankle.z).min(length).max(0.0));
    // Shoes are rounded, so their very ends do not touch.
    Sole {
        depth,
        heel: 0.7 * (ankle.z - bounds.min.z),
        ball: ball.unwrap_or(0.8 * length),
        toes: ball.map_or(0.0, |ball| length - ball),
    }
}
