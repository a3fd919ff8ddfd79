//! A move of a limb's end, in a form that can be repeated in other poses.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::ik_chain::IkChain;
use super::limb_pose::{Goal, LimbChange, LimbPose};
use crate::animation::{IkError, Keyable};
use crate::motion::rig::rotation_arc;

pub(super) enum EndOffset {
    InModel(Vec3),
    /// For an arm. An offset in space would fold it on a way past the shoulder, and shake a nearly straight elbow.
    InJoints {
        /// Of the line from the root to the end, in the space of the root's parent.
        swing: Quat,
        /// Of the middle joint, before and after, from 0 for straight.
        bends: [f32; 2],
        shortfall: f32,
    },
}

impl EndOffset {
    /// The one that moves the end of `limb` by `offset`.
    pub fn new(chain: &IkChain, limb: &LimbPose, offset: Vec3) -> Self {
        let ([upper, lower], chord) = (limb.bone_lengths(), limb.points[2] - limb.points[0]);
        let base_from_model = limb.model_from_base.inverse();
        if !(chain.is_arm && base_from_model.is_finite() && (upper * lower).is_normal()) {
            return Self::InModel(offset);
        }
        let [from, to] = [chord, chord + offset].map(|chord| base_from_model.transform_vector3(chord));
        let wanted = (chord + offset).length();
        let reached = limb.soften(wanted).clamp((upper - lower).abs(), upper + lower);
        let bends = [chord.length(), reached].map(|distance| bend_at(limb, distance));
        Self::InJoints { swing: rotation_arc(from, to), bends, shortfall: (wanted - reached).abs() }
    }

    /// Applies the share `weight` of it to `limb`.
    pub fn solve(&self, limb: LimbPose, weight: f32) -> Result<LimbChange, IkError> {
        let [root, _, end] = limb.points;
        let (swing, [from, to], shortfall) = match *self {
            Self::InModel(offset) => return limb.solve(&Goal::new(end + offset * weight, weight)),
            Self::InJoints { swing, bends, shortfall } => (swing, bends, shortfall),
        };
        // The bend goes the same share of the way to straight, or to folded, and so never passes either.
        let (bend, limit) = (bend_at(&limb, root.distance(end)), if to < from { 0.0 } else { PI });
        let share = if to == from { 0.0 } else { (to - from) / (limit - from) };
        let bend = bend + (limit - bend) * share * weight;
        let [upper, lower] = limb.bone_lengths();
        let distance = (upper * upper + lower * lower + 2.0 * upper * lower * bend.cos()).max(0.0).sqrt();

        let swing = Quat::IDENTITY.interpolate(swing, weight);
        let swung = swing * limb.model_from_base.inverse().transform_vector3(end - root);
        let position = root + limb.model_from_base.transform_vector3(swung).normalize_or_zero() * distance;
        let change = limb.solve(&Goal { swing, turn: None, softens: false, ..Goal::new(position, weight) })?;
        Ok(LimbChange { shortfall: change.shortfall.max(shortfall), ..change })
    }
}

/// The bend that puts the end at `distance` from the root, by the law of cosines.
fn bend_at(limb: &LimbPose, distance: f32) -> f32 {
    let [upper, lower] = limb.bone_lengths();
    ((distance * distance - upper * upper - lower * lower) / (2.0 * upper * lower)).clamp(-1.0, 1.0).acos()
}
