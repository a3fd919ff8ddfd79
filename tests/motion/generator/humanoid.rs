//! Builds a humanoid body of random proportions, from a stout dwarf to a lanky giant.

use fastrand::Rng;
use rigview::animation::{Finger, HumanBone, Phalanx, Side};
use rigview::glam::Vec3;

use super::body::{Body, Chain, on_side};
use super::random::Random;

/// What the thighs hang from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pelvis {
    Hips,
    /// One more joint under the hips.
    Shared,
    /// One more joint for each side.
    Split,
    /// The first joint of the back, as in a Biped, whose clavicles also hang from the neck.
    Spine,
}

/// Which joints a humanoid has.
#[derive(Clone, Copy, Debug)]
pub struct Anatomy {
    pub spine_joints: u32,
    pub neck_joints: u32,
    pub pelvis: Pelvis,
    pub clavicles: bool,
    /// Whether each limb segment is two bones in a row.
    pub split_limbs: bool,
    pub hands: bool,
    /// How many of the five, counted from the thumb.
    pub fingers: usize,
    pub metacarpals: bool,
    pub toes: bool,
}

impl Anatomy {
    pub fn random(rng: &mut Rng) -> Self {
        let hands = rng.chance(0.88);
        Self {
            spine_joints: rng.one_of(&[1, 2, 2, 3, 3, 3, 4, 5, 6]),
            neck_joints: rng.one_of(&[0, 1, 1, 1, 2, 3]),
            pelvis: rng.one_of(&[Pelvis::Hips, Pelvis::Hips, Pelvis::Shared, Pelvis::Split, Pelvis::Spine]),
            clavicles: rng.chance(0.8),
            split_limbs: rng.chance(0.2),
            hands,
            fingers: if hands { rng.one_of(&[0, 0, 3, 4, 5, 5, 5]) } else { 0 },
            metacarpals: rng.chance(0.25),
            toes: rng.chance(0.75),
        }
    }
}

/// In metres.
#[derive(Clone, Copy, Debug)]
pub struct Proportions {
    thigh: f32,
    shin: f32,
    ankle_height: f32,
    foot: f32,
    half_hip_width: f32,
    /// From the hip joints up to the shoulder joints.
    trunk: f32,
    half_shoulder_width: f32,
    neck: f32,
    head: f32,
    upper_arm: f32,
    forearm: f32,
    hand: f32,
    limb_radius: f32,
    /// How far the knees stand forward and the elbows back, as riggers set them for IK.
    pre_bend: f32,
}

impl Proportions {
    /// Those of a person, as motion capture has, or with `stylised` those of any game's character.
    pub fn random(rng: &mut Rng, stylised: bool) -> Self {
        let spread = if stylised { 1.0 } else { 0.25 };
        let mut about = |usual: f32, factor: f32| usual * factor.powf(spread * rng.between(-1.0, 1.0));
        let (leg, arm, width) = (about(0.76, 1.7), about(0.54, 1.3), about(1.0, 1.35));
        let (thigh, upper_arm) = (leg * about(0.5, 1.12), arm * about(0.53, 1.1));
        Self {
            thigh,
            shin: leg - thigh,
            ankle_height: about(0.085, 1.4),
            foot: about(0.14, 1.3),
            half_hip_width: about(0.095, 1.15) * width,
            trunk: about(0.5, 1.25),
            half_shoulder_width: about(0.19, 1.15) * width,
            neck: about(0.1, 1.5),
            head: about(0.24, 1.6),
            upper_arm,
            forearm: arm - upper_arm,
            hand: about(0.18, 1.3),
            limb_radius: about(0.05, 1.2) * width,
            pre_bend: rng.one_of(&[0.0, 0.01, 0.025]) * leg,
        }
    }
}

/// Its first joint is the hips.
pub fn humanoid(anatomy: Anatomy, sizes: Proportions) -> Body {
    let mut builder = Builder { body: Body::default(), anatomy, sizes };
    builder.trunk();
    let thigh_parent = match anatomy.pelvis {
        Pelvis::Hips | Pelvis::Split => 0,
        Pelvis::Spine => builder.body.joint(HumanBone::Spine),
        Pelvis::Shared => {
            let hips = builder.body.at(HumanBone::Hips);
            let capsules = std::mem::take(&mut builder.body.joints[0].capsules);
            builder.body.add("pelvis", 0, hips).chain(Chain::Trunk).capsules = capsules;
            builder.body.last()
        }
    };
    for side in Side::BOTH {
        builder.arm(side);
        builder.leg(side, thigh_parent);
    }
    builder.body
}

struct Builder {
    body: Body,
    anatomy: Anatomy,
    sizes: Proportions,
}

impl Builder {
    fn hip_height(&self) -> f32 {
        self.sizes.ankle_height + self.sizes.shin + self.sizes.thigh
    }

    fn trunk(&mut self) {
        let Proportions { trunk, neck, head, half_hip_width, half_shoulder_width, .. } = self.sizes;
        let hip_height = self.hip_height();
        let up_the_back = |share: f32| Vec3::new(0.0, hip_height + trunk * share, -0.04 * trunk * share);
        let (hips, across) = (up_the_back(0.1), Vec3::X * half_hip_width * 0.5);
        let body = &mut self.body;
        body.add_bone(HumanBone::Hips, None, hips).chain(Chain::Trunk).capsule(
            hips - across,
            hips + across,
            half_hip_width,
        );

        let count = self.anatomy.spine_joints;
        let spine = |number: u32| up_the_back(0.25 + 0.75 * number as f32 / count as f32);
        for number in 0..count {
            let joint = body.add_bone(HumanBone::Spine, body.last(), spine(number));
            joint.chain(Chain::Trunk).capsule_to(spine(number + 1), 0.65 * half_shoulder_width);
        }

        let (base, count) = (up_the_back(1.1), self.anatomy.neck_joints);
        let skull = base + Vec3::new(0.0, neck, 0.2 * neck);
        let along_neck = |number: u32| base.lerp(skull, number as f32 / count as f32);
        for number in 0..count {
            let joint = body.add_bone(HumanBone::Neck, body.last(), along_neck(number));
            joint.chain(Chain::Trunk).capsule_to(along_neck(number + 1), 0.19 * head);
        }
        let in_head = |y: f32, z: f32| skull + Vec3::new(0.0, y, z) * head;
        let joint = body.add_bone(HumanBone::Head, body.last(), skull).chain(Chain::Trunk);
        joint.capsule(in_head(0.25, 0.1), in_head(0.5, 0.05), 0.38 * head);
        joint.capsule(in_head(0.3, 0.45), in_head(0.25, 0.52), 0.06 * head);
    }

    /// Adds a limb segment as one bone or two, and returns the last.
    fn segment(&mut self, role: HumanBone, chain: Chain, parent: usize, [start, end]: [Vec3; 2], radius: f32) -> usize {
        let split = if self.anatomy.split_limbs { start.midpoint(end) } else { end };
        self.body.add_bone(role, parent, start).chain(chain).capsule_to(split, radius);
        if self.anatomy.split_limbs {
            self.body.add(format!("{role}_2"), self.body.last(), split).chain(chain).capsule_to(end, radius);
        }
        self.body.last()
    }

    fn arm(&mut self, side: Side) {
        let Proportions { trunk, half_shoulder_width, upper_arm, forearm, hand, limb_radius, pre_bend, .. } =
            self.sizes;
        let chain = Chain::Arm(side);
        let shoulder = on_side(side, half_shoulder_width, self.hip_height() + trunk, -0.04 * trunk);
        let elbow = shoulder + on_side(side, upper_arm, 0.0, -0.6 * pre_bend);
        let wrist = shoulder + on_side(side, upper_arm + forearm, 0.0, 0.0);

        let mut parent = self.body.chest();
        if self.anatomy.clavicles {
            let neck = self.body.find(HumanBone::Neck).filter(|_| self.anatomy.pelvis == Pelvis::Spine);
            let start = shoulder * Vec3::new(0.2, 1.0, 0.0);
            let clavicle = self.body.add_bone(HumanBone::Shoulder(side), neck.unwrap_or(parent), start);
            clavicle.chain(chain).capsule_to(shoulder, limb_radius);
            parent = self.body.last();
        }
        let parent = self.segment(HumanBone::UpperArm(side), chain, parent, [shoulder, elbow], limb_radius);
        let parent = self.segment(HumanBone::LowerArm(side), chain, parent, [elbow, wrist], 0.8 * limb_radius);

        if self.anatomy.hands {
            self.body.add_bone(HumanBone::Hand(side), parent, wrist).chain(chain);
        }
        let palm = self.body.last();
        let reach = if self.anatomy.fingers == 0 { 0.9 } else { 0.45 };
        for across in [-0.12, 0.0, 0.12] {
            let [start, end] = [0.1, reach].map(|along| wrist + on_side(side, along, 0.0, across) * hand);
            self.body.joints[palm].capsule(start, end, 0.08 * hand);
        }
        for &finger in &Finger::ALL[..self.anatomy.fingers] {
            self.finger(side, finger, palm);
        }
    }

    fn finger(&mut self, side: Side, finger: Finger, mut parent: usize) {
        let (wrist, hand, chain) = (self.body.joints[parent].position, self.sizes.hand, Chain::Finger(side, finger));
        let across = 0.12 * (self.anatomy.fingers as f32 / 2.0 - finger as usize as f32);
        let (knuckle, reach) = match finger {
            Finger::Thumb => (on_side(side, 0.13, -0.05, 0.13), on_side(side, 0.38, -0.12, 0.33)),
            _ => (
                on_side(side, 0.52 - 0.2 * across.abs(), 0.0, across),
                on_side(side, 0.47 - 0.4 * across.abs(), 0.0, 0.0),
            ),
        };
        let points = [0.0, 0.42, 0.73, 1.0].map(|along| wrist + (knuckle + reach * along) * hand);
        if self.anatomy.metacarpals && finger != Finger::Thumb {
            let start = wrist + on_side(side, 0.15, 0.0, 0.6 * across) * hand;
            let metacarpal = self.body.add(format!("{side}_{finger}_metacarpal"), parent, start);
            metacarpal.chain(chain).capsule_to(points[0], 0.06 * hand);
            parent = self.body.last();
        }
        for (phalanx, bone) in Phalanx::ALL.into_iter().zip(points.windows(2)) {
            let joint = self.body.add_bone(HumanBone::Finger(side, finger, phalanx), parent, bone[0]);
            joint.chain(chain).capsule_to(bone[1], 0.05 * hand);
            parent = self.body.last();
        }
    }

    fn leg(&mut self, side: Side, mut parent: usize) {
        let Proportions { shin, ankle_height, foot, half_hip_width, limb_radius, pre_bend, .. } = self.sizes;
        let chain = Chain::Leg(side);
        let at = |y, z| on_side(side, half_hip_width, y, z);
        let (hip, knee, ankle) = (at(self.hip_height(), 0.0), at(ankle_height + shin, pre_bend), at(ankle_height, 0.0));
        if self.anatomy.pelvis == Pelvis::Split {
            let hips = self.body.at(HumanBone::Hips);
            self.body.add(format!("{side}_pelvis"), parent, hips).chain(chain).capsule_to(hip, limb_radius);
            parent = self.body.last();
        }
        let parent = self.segment(HumanBone::UpperLeg(side), chain, parent, [hip, knee], 1.4 * limb_radius);
        let parent = self.segment(HumanBone::LowerLeg(side), chain, parent, [knee, ankle], limb_radius);

        let radius = 0.4 * ankle_height;
        let [heel, ball, tip] = [-0.25, 1.0, 1.35].map(|along| at(radius, along * foot));
        self.body.add_bone(HumanBone::Foot(side), parent, ankle).chain(chain).capsule(heel, ball, radius);
        if self.anatomy.toes {
            self.body.add_bone(HumanBone::Toes(side), self.body.last(), at(0.6 * radius, foot)).chain(chain);
        }
        self.body.joints.last_mut().unwrap().capsule(ball, tip, radius);
    }
}
