//! Names the joints of a body that has been found: its spine, shoulders, toes and fingers too.

use glam::Vec3;

use super::body::Body;
use super::fingers::find_fingers;
use super::hints::Part;
use super::map::Humanoid;
use super::shape::Shape;
use crate::animation::{HumanBone, Phalanx, Side};

/// The first limb of each of the body's pairs is the left one.
pub(super) fn assign_roles(shape: &Shape, body: &Body) -> Humanoid {
    let tree = shape.tree;
    let mut humanoid = Humanoid::EMPTY;
    let hips = hips(shape, body);
    let mut chest = body.head.and_then(|head| tree.common_ancestor(head, body.arms.fork)).unwrap_or(body.arms.fork);
    if is_neck(shape, body, chest) {
        chest = tree.parent(chest).filter(|&parent| parent != hips).unwrap_or(chest);
    }
    humanoid.set(HumanBone::Hips, Some(hips));

    let spine = tree.path(if tree.is_within(chest, hips) { hips } else { body.root }, chest);
    let spine = match spine[..] {
        [first, _, .., last] if spine.len() > 3 => vec![first, spine[spine.len() / 2], last],
        _ => spine,
    };
    for (bone, node) in [HumanBone::Spine, HumanBone::Chest, HumanBone::UpperChest].into_iter().zip(spine) {
        humanoid.set(bone, Some(node));
    }
    if let Some(head) = body.head {
        humanoid.set(HumanBone::Neck, tree.path(chest, head).first().copied());
        humanoid.set(HumanBone::Head, Some(head));
    }

    for (index, side) in Side::BOTH.into_iter().enumerate() {
        let (mut arm, leg) = (body.arms.limbs[index], body.legs.limbs[index]);
        arm.end.take_if(|&mut end| shape.is_end_site(end) && shape.branches[arm.lower].skin > 0.0);
        humanoid.set(HumanBone::Shoulder(side), Some(arm.root));
        humanoid.set(HumanBone::UpperArm(side), Some(arm.upper));
        humanoid.set(HumanBone::LowerArm(side), Some(arm.lower));
        humanoid.set(HumanBone::Hand(side), arm.end);
        humanoid.set(HumanBone::UpperLeg(side), Some(leg.upper));
        humanoid.set(HumanBone::LowerLeg(side), Some(leg.lower));
        humanoid.set(HumanBone::Foot(side), leg.end);

        let forward_of = |up: Vec3| body.legs.across().cross(up).normalize_or_zero();
        let toes = leg.end.and_then(|foot| toes(shape, foot, forward_of(leg.points[1] - leg.points[2]) / leg.length()));
        humanoid.set(HumanBone::Toes(side), toes);
        for (finger, joints) in
            arm.end.map(|hand| find_fingers(shape, hand, forward_of(body.trunk()))).unwrap_or_default()
        {
            for (phalanx, node) in Phalanx::ALL.into_iter().zip(joints) {
                humanoid.set(HumanBone::Finger(side, finger, phalanx), Some(node));
            }
        }
    }
    humanoid
}

/// The joint that carries both the legs and the spine, and lies nearest to the hip joints.
fn hips(shape: &Shape, body: &Body) -> usize {
    let distance = |node: usize| shape.positions[node].distance(body.legs.middle(0)) / body.legs.length();
    if body.root != body.legs.fork && distance(body.root) > 0.5 {
        return body.legs.fork;
    }
    // A Biped hangs its thighs from the first joint of its spine.
    let is_pelvis = |&parent: &usize| {
        distance(parent) < distance(body.root) - 0.02
            && distance(parent) < f32::max(0.1, 0.15 * body.trunk().length() / body.legs.length())
            && shape.rig.has_skin(parent) == shape.rig.has_skin(body.root)
    };
    shape.tree.parent(body.root).filter(is_pelvis).unwrap_or(body.root)
}

/// A Biped hangs its clavicles from its neck.
fn is_neck(shape: &Shape, body: &Body, fork: usize) -> bool {
    let height = |point: Vec3| (point - body.arms.middle(0)).dot(body.trunk()) / body.trunk().length_squared();
    let fork_height = height(shape.positions[fork]);
    let carries_head = body.head.is_some_and(|head| shape.tree.parent(head) == Some(fork));
    let is_above_clavicles = body.arms.limbs.iter().all(|arm| fork_height > height(shape.positions[arm.root]) + 0.045);
    shape.part(fork) == Some(Part::Neck) || fork_height > 0.045 && (carries_head || is_above_clavicles)
}

/// The first joint of the foot that lies well ahead of the ankle. `forward` is one over the leg's length long.
fn toes(shape: &Shape, foot: usize, forward: Vec3) -> Option<usize> {
    let ahead = |node: usize| (shape.positions[node] - shape.positions[foot]).dot(forward);
    let has_skin = shape.branches[foot].skin > 0.0;
    let is_joint = |&node: &usize| {
        let is_used = if has_skin {
            shape.branches[node].skin > 0.0
        } else {
            !shape.is_end_site(node) || shape.part(node).is_none() && shape.rig.keyed[node]
        };
        is_used && shape.part(node) != Some(Part::Auxiliary)
    };
    let next = |&node: &usize| {
        shape.tree.children(node).iter().copied().filter(is_joint).max_by(|&a, &b| ahead(a).total_cmp(&ahead(b)))
    };
    let toes = std::iter::successors(next(&foot), next).find(|&node| ahead(node) > 0.02)?;
    // Where each toe has its own chain from the foot, no one of them is the ball.
    let siblings =
        shape.tree.children(shape.tree.parent(toes)?).iter().filter(|&node| is_joint(node) && ahead(*node) > 0.02);
    (siblings.count() < 3).then_some(toes)
}
