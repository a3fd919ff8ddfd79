//! Points each bone of the target's fingers as the source's points, whatever the two hands' rest poses.

use glam::{Quat, Vec3};

use crate::animation::{Finger, HumanBone, Phalanx, Side};
use crate::motion::rig::rotation_arc;
use crate::motion::stance::Stance;

/// The target's joint takes the world rotation of the source's, times an offset.
#[derive(Clone, Copy)]
pub(super) struct FingerJoint {
    pub target: usize,
    pub source: usize,
    pub offset: Quat,
}

/// `hands` are the frames of the source's hand and the target's in their stances.
pub(super) fn finger_joints(source: &Stance, target: &Stance, side: Side, hands: [Quat; 2]) -> Vec<FingerJoint> {
    let moved = |finger: Finger| {
        let joints = joints(source, side, finger);
        // A thumb of one bone is a marker on the hand, and says nothing of how a thumb lies.
        let is_whole = joints.len() >= if finger == Finger::Thumb { 2 } else { 1 };
        (is_whole && joints.iter().any(|&joint| source.rig.keyed[joint])).then_some(joints)
    };
    let mut pairs = Vec::new();
    for (index, finger) in Finger::ALL.into_iter().enumerate() {
        // A mitten, or a hand of three fingers, moves those that it lacks with their neighbour.
        let mut neighbours = Finger::ALL[1..=index].iter().rev().chain(&Finger::ALL[index + 1..]);
        let from = if finger == Finger::Thumb { moved(finger) } else { neighbours.find_map(|&finger| moved(finger)) };
        let (from, to) = (from.unwrap_or_default(), joints(target, side, finger));
        let frames = frames(source, &from, hands[0]).into_iter().zip(frames(target, &to, hands[1]));
        for ((&source_joint, &target_joint), (source_frame, target_frame)) in from.iter().zip(&to).zip(frames) {
            let frame_in_source = source.pose[source_joint].rotation.inverse() * source_frame;
            let offset = frame_in_source * target_frame.inverse() * target.pose[target_joint].rotation;
            pairs.push(FingerJoint { target: target_joint, source: source_joint, offset });
        }
    }
    pairs
}

fn joints(stance: &Stance, side: Side, finger: Finger) -> Vec<usize> {
    Phalanx::ALL.into_iter().filter_map(|phalanx| stance.joint(HumanBone::Finger(side, finger, phalanx))).collect()
}

/// Each bone's frame in the stance: the hand's, swung from bone to bone.
fn frames(stance: &Stance, joints: &[usize], hand: Quat) -> Vec<Quat> {
    let mut frame = hand;
    let swing = |(index, &joint): (usize, &usize)| {
        let next =
            joints.get(index + 1).or(stance.tree.children(joint).iter().find(|&&child| stance.rig.is_joint[child]));
        let end =
            next.map_or_else(|| stance.carried(joint, stance.rig.skin[joint].centroid), |&next| stance.position(next));
        let bone = end - stance.position(joint);
        // A last bone without a length, or with a skin that says nothing, goes on as the one before.
        let is_known =
            bone.length() > 1e-4 * stance.leg_length() && (next.is_some() || bone.angle_between(frame * Vec3::X) < 1.2);
        if is_known {
            frame = rotation_arc(frame * Vec3::X, bone) * frame;
        }
        frame
    };
    joints.iter().enumerate().map(swing).collect()
}
