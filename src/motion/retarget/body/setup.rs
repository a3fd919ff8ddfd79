//! Works out, once for a source and a target, which joint drives which and how.

use glam::Vec3;

use super::character::Character;
use super::fingers::finger_joints;
use super::solver::{BodyRetargeter, Drive, Leg};
use super::target_limb::{TargetLimb, TwistJoint};
use super::trunk::Trunk;
use crate::animation::{HumanBone, NodeId, Side};
use crate::motion::humanoid::Humanoid;
use crate::motion::retarget::baker::{Baker, Freedom};
use crate::motion::retarget::follower::Follower;
use crate::motion::rig::{Rig, Similarity};
use crate::motion::stance::{Calibration, Stance};

/// What is known of the joints that are no human bone. Each list is for the target's nodes.
pub(in crate::motion::retarget) struct ExtraJoints<'a> {
    /// The source's node of the same name. A tail or a jaw follows it, if both hang from the same bone.
    pub named: &'a [Option<usize>],
    /// What a joint map says: a node to follow, or none to stay rigid.
    pub mapped: &'a [(usize, Option<usize>)],
}

impl BodyRetargeter {
    pub fn new(source: (&Rig, &Humanoid), target: (&Rig, &Humanoid), extra: &ExtraJoints, foot_lock: bool) -> Self {
        let (mut source, mut target) = (Stance::new(source.0, source.1), Stance::new(target.0, target.1));
        let calibration = Calibration::new(&mut source);
        let character = Character::new(&mut target);
        let placement = placement(&source, &calibration, &target, &character);
        let trunk = Trunk::new(&source, &target);
        let hip_centre = target.middle(HumanBone::UpperLeg);

        let arms =
            [0, 1].map(|side| (calibration.arms[side].clone(), TargetLimb::new(&target, character.arms[side].clone())));
        let legs = [0, 1].map(|side| {
            let toes = |stance: &Stance| {
                stance.joint(HumanBone::Toes(Side::BOTH[side])).map(|toes| (toes, stance.pose[toes].rotation))
            };
            Leg {
                source: calibration.legs[side].clone(),
                target: TargetLimb::new(&target, character.legs[side].clone()),
                hip_offset: target.position(character.legs[side].upper) - hip_centre,
                sole: character.soles[side],
                source_toes: toes(&source).map(|(joint, rotation)| (joint, rotation.inverse())),
                target_toes: toes(&target),
            }
        });
        let hands = |side: usize| [calibration.arms[side].stance.end, character.arms[side].stance.end];
        let fingers: Vec<_> =
            (0..2).flat_map(|side| finger_joints(&source, &target, Side::BOTH[side], hands(side))).collect();

        let mut table =
            DriveTable { drives: vec![Drive::Rigid; target.tree.len()], partners: vec![None; target.tree.len()] };
        trunk.joints.iter().for_each(|joint| table.set(joint.target, Drive::Rotation, Some(joint.source())));
        table.set(trunk.hips.target, Drive::Hips, source.joint(HumanBone::Hips));
        fingers.iter().for_each(|finger| table.set(finger.target, Drive::Rotation, Some(finger.source)));
        let limbs = arms.iter().map(|(from, to)| (from, to)).chain(legs.iter().map(|leg| (&leg.source, &leg.target)));
        for (limb, (from, to)) in limbs.enumerate() {
            for &TwistJoint { node, segment, share, axis } in &to.twist_joints {
                table.set(node, Drive::Twist { limb, segment, share, axis }, Some(from.joints()[segment]));
            }
            for (&node, &partner) in to.limb.joints().iter().zip(&from.joints()).rev() {
                table.set(node, Drive::Rotation, Some(partner));
            }
        }
        for leg in &legs {
            let partner = leg.source_toes.map_or(leg.source.last_joint(), |(joint, _)| joint);
            leg.target_toes.iter().for_each(|&(joint, _)| table.set(joint, Drive::Rotation, Some(partner)));
        }
        table.add_extra_joints(&source, &target, extra);

        let limb_joints =
            arms.iter().map(|arm| &arm.0).chain(legs.iter().map(|leg| &leg.source)).flat_map(|limb| limb.joints());
        let trunk_joints =
            [&trunk.hips, &trunk.chest].into_iter().chain(&trunk.joints).flat_map(|joint| joint.sources());
        let toes = legs.iter().filter_map(|leg| Some(leg.source_toes?.0));
        let used = source.rig.tree.with_ancestors(
            table.partners.iter().flatten().copied().chain(limb_joints).chain(trunk_joints).chain(toes),
        );
        let freedoms: Vec<Freedom> = table.drives.iter().map(freedom).collect();
        Self {
            source_tree: source.rig.tree.clone(),
            source_rest: source.rig.model.skeleton().rest().to_vec(),
            placement,
            hips_offset: target.position(trunk.hips.target) - hip_centre,
            trunk,
            arms,
            legs,
            fingers,
            leg_length: target.leg_length(),
            ankle_level: character.origin.y,
            foot_lock,
            baker: Baker::new(target.rig, &target.tree, &target.pose, &freedoms),
            drives: table.drives,
            partners: table.partners,
            used,
            source_up: calibration.up,
        }
    }
}

fn placement(source: &Stance, calibration: &Calibration, target: &Stance, character: &Character) -> Similarity {
    // A clip in place stays over the spot where its rest pose stands. A rest pose far out is a frame of the travel.
    let [left, right] = calibration.legs.each_ref().map(|leg| source.rig.rest[leg.upper].translation);
    let rest_hips = (calibration.canonical_from_clips * left.midpoint(right)).with_y(0.0);
    let is_centred = !source.is_from_clips && rest_hips.length() < 0.3 * source.leg_length();
    let source_origin = if is_centred { rest_hips } else { Vec3::ZERO }.with_y(calibration.ankle_level);

    let scale = target.leg_length() / source.leg_length();
    let translation = character.origin - character.heading * source_origin * scale;
    Similarity { rotation: character.heading * calibration.canonical_from_clips, translation, scale }
}

fn freedom(drive: &Drive) -> Freedom {
    match drive {
        Drive::Rigid => Freedom::None,
        Drive::Rotation | Drive::Twist { .. } => Freedom::Rotation,
        Drive::Hips | Drive::Follow(_) => Freedom::All,
    }
}

/// For each of the target's nodes.
struct DriveTable {
    drives: Vec<Drive>,
    partners: Vec<Option<usize>>,
}

impl DriveTable {
    fn set(&mut self, node: usize, drive: Drive, partner: Option<usize>) {
        (self.drives[node], self.partners[node]) = (drive, partner);
    }

    fn add_extra_joints(&mut self, source: &Stance, target: &Stance, extra: &ExtraJoints) {
        let bone_above = |stance: &Stance, node: usize| {
            stance.tree.ancestors(node).find_map(|node| stance.humanoid.bone(NodeId(node as u32)))
        };
        let leads_to_bone =
            |stance: &Stance| stance.tree.with_ancestors(stance.humanoid.bones().map(|(_, joint)| joint.index()));
        let (in_source_body, in_target_body) = (leads_to_bone(source), leads_to_bone(target));
        let follow =
            |partner: usize| Drive::Follow(Follower::new(&source.pose, partner, source.rig.joint_tree.parent(partner)));
        // Spines differ in their joints, so all of one counts as one bone.
        let region = |bone: HumanBone| {
            if matches!(bone, HumanBone::Spine | HumanBone::UpperChest) { HumanBone::Chest } else { bone }
        };

        for (node, &partner) in extra.named.iter().enumerate() {
            let Some(partner) = partner.filter(|&partner| source.rig.keyed[partner] && !in_source_body[partner]) else {
                continue;
            };
            let is_free =
                matches!(self.drives[node], Drive::Rigid) && !in_target_body[node] && target.rig.is_joint[node];
            let bones = [bone_above(source, partner), bone_above(target, node)].map(|bone| bone.map(region));
            if is_free && bones[0].is_some() && bones[0] == bones[1] {
                self.set(node, follow(partner), Some(partner));
            }
        }
        for &(node, partner) in extra.mapped {
            self.set(node, partner.map_or(Drive::Rigid, follow), partner);
        }
    }
}
