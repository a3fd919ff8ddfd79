//! The joints that real rigs have besides the humanoid's own.

use std::f32::consts::TAU;

use fastrand::Rng;
use rigview::animation::{HumanBone, Side};
use rigview::glam::{Quat, Vec3};

use super::body::{Body, Chain, Joint, arm, leg, on_side};
use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    /// A leaf halfway along each limb segment.
    Twist,
    /// Kneecaps, elbows, breasts, eyes, a jaw and a socket for a weapon.
    Helpers,
    /// Targets and poles that move no skin.
    Ik,
    Hair,
    Skirt,
    Tail,
    ThirdArm,
    /// A second skeleton that moves no skin, and that no clip moves.
    Decoy,
}

impl Extra {
    pub const ALL: [Self; 8] =
        [Self::Twist, Self::Helpers, Self::Ik, Self::Hair, Self::Skirt, Self::Tail, Self::ThirdArm, Self::Decoy];

    pub fn add_to(self, body: &mut Body, rng: &mut Rng) {
        match self {
            Self::Twist => twist_bones(body),
            Self::Helpers => helpers(body),
            Self::Ik => ik_controls(body),
            Self::Hair => hair(body, rng),
            Self::Skirt => skirt(body, rng),
            Self::Tail => tail(body, rng),
            Self::ThirdArm => third_arm(body, rng),
            Self::Decoy => decoy(body),
        }
    }
}

/// A joint that moves no skin at the tip of each of the humanoid's chains, as BVH and many FBX files have.
pub fn add_end_joints(body: &mut Body) {
    for joint in 0..body.joints.len() {
        let Joint { label, role, position, capsules, .. } = body.joints[joint].clone();
        if role.is_some() && body.children(joint).all(|child| body.joints[child].chain == Chain::Other) {
            // The three capsules of a palm lie side by side, so the middle one gives its direction.
            let tip = match role {
                Some(HumanBone::Head) => position.with_y(capsules[0].end.y + capsules[0].radius),
                Some(HumanBone::Hand(_) | HumanBone::LowerArm(_)) => capsules[capsules.len() - 2].end,
                _ => capsules[capsules.len() - 1].end,
            };
            body.add(format!("{label}_end"), joint, tip);
        }
    }
}

fn twist_bones(body: &mut Body) {
    for side in Side::BOTH {
        for role in [&arm(side)[..2], &leg(side)[..2]].concat() {
            let joint = body.joint(role);
            let whole = body.joints[joint].capsules[0];
            let middle = whole.start.midpoint(whole.end);
            body.joints[joint].capsules[0].end = middle;
            body.add(format!("{role}_twist"), joint, middle).capsule_to(whole.end, whole.radius);
        }
    }
}

fn helpers(body: &mut Body) {
    let (head, chest) = (body.joint(HumanBone::Head), body.chest());
    let (skull, ribs) = (body.joints[head].capsules[0], body.joints[chest].capsules[0]);
    let mut add = |label: String, parent, at: Vec3, radius: f32| {
        body.add(label, parent, at).capsule_to(at + Vec3::Z * radius, radius);
    };
    add("jaw".into(), head, skull.start + Vec3::new(0.0, -0.5, 0.3) * skull.radius, 0.3 * skull.radius);
    for side in Side::BOTH {
        add(format!("{side}_eye"), head, skull.start + on_side(side, 0.4, 0.4, 0.7) * skull.radius, 0.012);
        add(format!("{side}_breast"), chest, ribs.end + on_side(side, 0.6, -0.8, 0.6) * ribs.radius, 0.04);
    }
    for side in Side::BOTH {
        for (role, outward) in [(HumanBone::LowerLeg(side), 0.04), (HumanBone::LowerArm(side), -0.04)] {
            let (parent, at) = (body.joints[body.joint(role)].parent, body.at(role) + Vec3::Z * outward);
            body.add(format!("{role}_corrective"), parent, at).capsule_to(at + Vec3::Z * 0.01, 0.02);
        }
    }
    if let Some(hand) = body.find(HumanBone::Hand(Side::Right)) {
        body.add("weapon_socket", hand, body.joints[hand].position + Vec3::new(-0.07, -0.03, 0.0));
    }
}

fn ik_controls(body: &mut Body) {
    body.add("ik_root", None, Vec3::ZERO);
    let root = body.last();
    for side in Side::BOTH {
        for ([_, middle, end], pole) in [(leg(side), 0.4), (arm(side), -0.4)] {
            body.add(format!("ik_pole_{middle}"), root, body.at(middle) + Vec3::Z * pole);
            if let Some(joint) = body.find(end) {
                body.add(format!("ik_{end}"), root, body.joints[joint].position);
            }
        }
        let ankle = body.at(HumanBone::Foot(side));
        body.add(format!("ik_{side}_heel"), root, ankle.with_y(0.0) - Vec3::Z * 0.05);
        body.add(format!("ik_{side}_toe_roll"), body.last(), ankle.with_y(0.0) + Vec3::Z * 0.15);
        body.add(format!("ik_{side}_ankle"), body.last(), ankle);
    }
}

/// `bones` + 1 points, from `start` to `start + reach`.
fn line(start: Vec3, reach: Vec3, bones: u32) -> Vec<Vec3> {
    (0..=bones).map(|number| start + reach * number as f32 / bones as f32).collect()
}

fn hair(body: &mut Body, rng: &mut Rng) {
    let head = body.joint(HumanBone::Head);
    let skull = body.joints[head].capsules[0];
    let (bones, length) = (rng.u32(2..7), rng.between(0.2, 0.8));
    for side in Side::BOTH {
        let start = skull.end + on_side(side, 0.9, 0.4, -0.5) * skull.radius;
        let points = line(start, on_side(side, 0.25, -1.0, -0.25) * length, bones);
        body.add_strand(&format!("{side}_hair"), head, &points, 0.035);
    }
}

fn skirt(body: &mut Body, rng: &mut Rng) {
    let (hips, width) = (body.at(HumanBone::Hips), body.at(HumanBone::UpperLeg(Side::Left)).x);
    let (strands, bones, length) = (rng.one_of(&[4, 6, 8]), rng.u32(2..5), rng.between(0.35, 0.85) * body.leg_length());
    for strand in 0..strands {
        let outward = Quat::from_rotation_y(TAU * (strand as f32 + 0.5) / strands as f32) * Vec3::Z;
        let points = line(hips + outward * 1.5 * width, (outward * 0.3 - Vec3::Y) * length, bones);
        body.add_strand(&format!("skirt_{strand}"), 0, &points, 0.03);
    }
}

fn tail(body: &mut Body, rng: &mut Rng) {
    let reach = Vec3::new(0.0, rng.between(-0.7, 0.2), -0.8) * body.leg_length();
    let points = line(body.at(HumanBone::Hips) - Vec3::Z * 0.1, reach, rng.u32(3..9));
    body.add_strand("tail", 0, &points, 0.035);
}

/// It grows from the back, behind and below one shoulder.
fn third_arm(body: &mut Body, rng: &mut Rng) {
    let side = rng.one_of(&Side::BOTH);
    let (shoulder, elbow) = (body.at(HumanBone::UpperArm(side)), body.at(HumanBone::LowerArm(side)));
    let bone = shoulder.distance(elbow) * rng.between(0.7, 1.1);
    let start = shoulder * Vec3::new(0.6, 1.0, 1.0) + Vec3::new(0.0, -0.12, -0.1);
    let bend = start + on_side(side, 0.7, -0.3, -0.6) * bone;
    let wrist = bend + on_side(side, 0.85, -0.3, 0.1) * bone;
    body.add_strand("third_arm", body.chest(), &[start, bend, wrist, wrist + on_side(side, 0.15, 0.0, 0.0)], 0.04);
}

fn decoy(body: &mut Body) {
    let first = body.joints.len();
    let originals = body.joints.iter().take_while(|joint| joint.chain != Chain::Other);
    for Joint { label, parent, position, .. } in originals.cloned().collect::<Vec<_>>() {
        body.add(format!("control_{label}"), parent.map(|parent| first + parent), position);
    }
}
