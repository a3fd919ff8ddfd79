//! Says how alike two skeletons are where their joints are paired.

use glam::Vec3;

use crate::motion::rig::{Rig, percentile};

/// Bones agree within this share of their length, and within this share of all bones' mean length.
const LENGTH_TOLERANCE: f32 = 0.015;
/// In radians.
const ANGLE_TOLERANCE: f32 = 0.04;
/// A clip file's rest pose may be any of its frames, and the bind pose none of them. So a joint that the clips move
/// may also differ by this many times the distance that they move it.
const TRAVEL_TOLERANCE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Likeness {
    OtherProportions,
    /// The bones are as long, but for a unit. Their axes and the rest pose differ.
    SameLengths,
    /// Tracks can be copied: the bones' offsets agree in their parents' axes, or else in the world's.
    Same,
}

/// One bone of both skeletons.
struct Bone {
    world: [Vec3; 2],
    local: [Vec3; 2],
    /// How far the source's clips move its end.
    travel: f32,
}

/// `partners` has the source's node for each of the target's.
pub(super) fn likeness(source: &Rig, target: &Rig, partners: &[Option<usize>]) -> Likeness {
    let bones = bones(source, target, partners);
    let ratios =
        bones.iter().map(|bone| bone.world[1].length() / bone.world[0].length()).filter(|ratio| ratio.is_normal());
    let unit = percentile(ratios, 0.5).unwrap_or(1.0);
    let mean_length = bones.iter().map(|bone| bone.world[1].length()).sum::<f32>() / bones.len() as f32;
    let slack = |bone: &Bone| {
        LENGTH_TOLERANCE * bone.world[1].length().max(mean_length) + TRAVEL_TOLERANCE * bone.travel * unit
    };
    if bones.iter().any(|bone| (bone.world[0].length() * unit - bone.world[1].length()).abs() > slack(bone)) {
        return Likeness::OtherProportions;
    }
    // Exporters bake a little of the pose into a few offsets, such as a Biped's clavicles.
    let agree = |offsets: fn(&Bone) -> [Vec3; 2]| {
        let differing = |tolerance: f32| {
            let differs = |bone: &&Bone| {
                let [from, to] = offsets(bone);
                (from * unit).distance(to) > slack(bone).max(tolerance * to.length())
            };
            bones.iter().filter(differs).count()
        };
        differing(ANGLE_TOLERANCE) <= bones.len() / 12 && differing(10.0 * ANGLE_TOLERANCE) == 0
    };
    let turned = bones.iter().map(|bone| bone.local[0].angle_between(bone.local[1])).filter(|angle| angle.is_finite());
    let has_other_axes = turned.sum::<f32>() > 35f32.to_radians() * bones.len() as f32;
    if agree(|bone| bone.local) || has_other_axes && agree(|bone| bone.world) {
        Likeness::Same
    } else {
        Likeness::SameLengths
    }
}

/// The paired bones that shape the skin.
fn bones(source: &Rig, target: &Rig, partners: &[Option<usize>]) -> Vec<Bone> {
    let paired = target.joint_tree.restricted(|node| partners[node].is_some());
    let leads_to_skin = target.leads_to_skin();
    let mut is_below_skin = vec![false; partners.len()];
    for &node in target.tree.order() {
        is_below_skin[node] =
            target.tree.parent(node).is_some_and(|parent| target.has_skin(parent) || is_below_skin[parent]);
    }
    let follows_skin = is_below_skin.iter().zip(&leads_to_skin).any(|(below, leads)| *below && *leads);

    let bone = |node: usize| {
        let parent = paired.parent(node)?;
        let (partner, parent_partner) = (partners[node]?, partners[parent]?);
        let shapes_skin = !follows_skin || leads_to_skin[node] && is_below_skin[node];
        let offset = |rig: &Rig, node: usize, parent: usize| rig.rest[node].translation - rig.rest[parent].translation;
        let world = [offset(source, partner, parent_partner), offset(target, node, parent)];
        let parents = [source.rest[parent_partner], target.rest[parent]];
        let local = [0, 1].map(|side| parents[side].rotation.inverse() * world[side] * parents[side].scale.signum());
        shapes_skin.then_some(Bone { world, local, travel: source.travel[partner] })
    };
    (0..partners.len()).filter_map(bone).collect()
}

/// The share that is paired of the source's keyed joints or of the target's skinned ones, whichever is larger.
pub(super) fn coverage(source: &Rig, target: &Rig, partners: &[Option<usize>]) -> f32 {
    let share = |paired: usize, all: usize| paired as f32 / all.max(1) as f32;
    let is_keyed = |node: usize| source.keyed[node] && source.is_joint[node];
    let keyed = (0..source.tree.len()).filter(|&node| is_keyed(node)).count();
    let paired_keyed = partners.iter().flatten().filter(|&&node| is_keyed(node)).count();
    let skinned = || (0..partners.len()).filter(|&node| target.has_skin(node));
    let paired_skinned = skinned().filter(|&node| partners[node].is_some()).count();
    share(paired_keyed, keyed).max(share(paired_skinned, skinned().count()))
}
