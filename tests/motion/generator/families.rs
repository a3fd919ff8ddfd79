//! Skeletons with the joints and names of the families that people have.

use fastrand::Rng;
use rigview::animation::{HumanBone, Side};

use super::body::{Body, Chain};
use super::extras::add_end_joints;
use super::humanoid::{Anatomy, Pelvis, Proportions, humanoid};
use super::motions::Motion;
use super::rig::{Conventions, Rig};
use super::seeded;

/// Each list of names runs outwards. In them `*` stands for the side, `@` for the finger, `#` for its joint, and `%` for
/// its number after the thumb.
#[derive(Clone, Copy)]
pub struct Family {
    pub name: &'static str,
    prefix: &'static str,
    sides: [&'static str; 2],
    /// The hips, the back, the neck and the head, and then a shared pelvis.
    trunk: &'static str,
    arm: &'static str,
    leg: &'static str,
    fingers: &'static str,
    /// The name of a finger's joints, after that of its metacarpal if it has one.
    finger: &'static str,
    phalanges: [&'static str; 3],
    anatomy: Anatomy,
}

const USUAL: Anatomy = Anatomy {
    spine_joints: 3,
    neck_joints: 1,
    pelvis: Pelvis::Hips,
    clavicles: true,
    split_limbs: false,
    hands: true,
    fingers: 5,
    metacarpals: false,
    toes: true,
};

const HUMAN_IK: Family = Family {
    name: "HumanIK",
    prefix: "Character1_",
    sides: ["Left", "Right"],
    trunk: "Hips Spine Spine1 Spine2 Neck Head",
    arm: "*Shoulder *Arm *ForeArm *Hand",
    leg: "*UpLeg *Leg *Foot *ToeBase",
    fingers: "Thumb Index Middle Ring Pinky",
    finger: "*Hand@#",
    phalanges: ["1", "2", "3"],
    anatomy: USUAL,
};

const UNPREFIXED: Family = Family { prefix: "", ..HUMAN_IK };

const RIGIFY: Family = Family {
    name: "Rigify",
    sides: ["L", "R"],
    trunk: "spine spine.001 spine.002 spine.003 spine.004 spine.005 spine.006",
    arm: "shoulder.* upper_arm.* forearm.* hand.*",
    leg: "thigh.* shin.* foot.* toe.*",
    fingers: "thumb f_index f_middle f_ring f_pinky",
    finger: "palm.0%.* @.0#.*",
    anatomy: Anatomy { neck_joints: 2, metacarpals: true, ..USUAL },
    ..UNPREFIXED
};

pub const FAMILIES: [Family; 14] = [
    Family { name: "Mixamo", prefix: "mixamorig:", ..HUMAN_IK },
    Family {
        name: "Unreal",
        sides: ["l", "r"],
        trunk: "pelvis spine_01 spine_02 spine_03 spine_04 spine_05 neck_01 neck_02 head",
        arm: "clavicle_* upperarm_* lowerarm_* hand_*",
        leg: "thigh_* calf_* foot_* ball_*",
        fingers: "thumb index middle ring pinky",
        finger: "@_metacarpal_* @_0#_*",
        anatomy: Anatomy { spine_joints: 5, neck_joints: 2, metacarpals: true, ..USUAL },
        ..UNPREFIXED
    },
    RIGIFY,
    Family {
        name: "Rigify's deform bones",
        prefix: "DEF-",
        arm: "shoulder.* upper_arm.* upper_arm.*.001 forearm.* forearm.*.001 hand.*",
        leg: "thigh.* thigh.*.001 shin.* shin.*.001 foot.* toe.*",
        anatomy: Anatomy { split_limbs: true, ..RIGIFY.anatomy },
        ..RIGIFY
    },
    Family {
        name: "Biped",
        prefix: "Bip01 ",
        sides: ["L ", "R "],
        trunk: "Pelvis Spine Spine1 Spine2 Neck Head",
        arm: "*Clavicle *UpperArm *Forearm *Hand",
        leg: "*Thigh *Calf *Foot *Toe0",
        fingers: "0 1 2 3 4",
        finger: "*Finger@#",
        phalanges: ["", "1", "2"],
        anatomy: Anatomy { pelvis: Pelvis::Spine, ..USUAL },
    },
    HUMAN_IK,
    Family {
        name: "Character Creator",
        prefix: "CC_Base_",
        sides: ["L_", "R_"],
        trunk: "Hip Waist Spine01 Spine02 NeckTwist01 NeckTwist02 Head Pelvis",
        arm: "*Clavicle *Upperarm *Forearm *Hand",
        leg: "*Thigh *Calf *Foot *ToeBase",
        fingers: "Thumb Index Mid Ring Pinky",
        finger: "*@#",
        anatomy: Anatomy { neck_joints: 2, pelvis: Pelvis::Shared, ..USUAL },
        ..HUMAN_IK
    },
    Family {
        name: "VRoid",
        prefix: "J_Bip_",
        sides: ["L_", "R_"],
        trunk: "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head",
        arm: "*Shoulder *UpperArm *LowerArm *Hand",
        leg: "*UpperLeg *LowerLeg *Foot *ToeBase",
        fingers: "Thumb Index Middle Ring Little",
        finger: "*@#",
        ..HUMAN_IK
    },
    Family {
        name: "MakeHuman",
        sides: ["L", "R"],
        trunk: "root spine05 spine04 spine03 spine02 spine01 neck01 neck02 neck03 head",
        arm: "clavicle.* upperarm01.* upperarm02.* lowerarm01.* lowerarm02.* wrist.*",
        leg: "pelvis.* upperleg01.* upperleg02.* lowerleg01.* lowerleg02.* foot.* toe1-1.*",
        fingers: "1 2 3 4 5",
        finger: "metacarpal%.* finger@-#.*",
        anatomy: Anatomy {
            spine_joints: 5,
            neck_joints: 3,
            pelvis: Pelvis::Split,
            split_limbs: true,
            metacarpals: true,
            ..USUAL
        },
        ..UNPREFIXED
    },
    Family {
        name: "SMPL",
        sides: ["left_", "right_"],
        trunk: "pelvis spine1 spine2 spine3 neck head",
        arm: "*collar *shoulder *elbow *wrist",
        leg: "*hip *knee *ankle *foot",
        fingers: "thumb index middle ring pinky",
        finger: "*@#",
        ..UNPREFIXED
    },
    Family {
        name: "CMU",
        trunk: "Hips LowerBack Spine Spine1 Neck Neck1 Head",
        leg: "*HipJoint *UpLeg *Leg *Foot *ToeBase",
        anatomy: Anatomy { neck_joints: 2, pelvis: Pelvis::Split, fingers: 0, ..USUAL },
        ..UNPREFIXED
    },
    Family {
        name: "Xsens",
        trunk: "Hips Chest Chest2 Chest3 Chest4 Neck Head",
        arm: "*Collar *Shoulder *Elbow *Wrist",
        leg: "*Hip *Knee *Ankle *Toe",
        anatomy: Anatomy { spine_joints: 4, fingers: 0, ..USUAL },
        ..UNPREFIXED
    },
    Family {
        name: "Rokoko",
        trunk: "Hips Spine1 Spine2 Spine3 Spine4 Neck Head",
        leg: "*Thigh *Shin *Foot *Toe",
        fingers: "1 2 3 4 5",
        finger: "*Finger@Metacarpal *Finger@#",
        phalanges: ["Proximal", "Medial", "Distal"],
        anatomy: Anatomy { spine_joints: 4, metacarpals: true, ..USUAL },
        ..UNPREFIXED
    },
    Family {
        name: "Perception Neuron",
        trunk: "Hips Spine Spine1 Spine2 Spine3 Neck Head",
        leg: "*UpLeg *Leg *Foot",
        finger: "*InHand@ *Hand@#",
        anatomy: Anatomy { spine_joints: 4, metacarpals: true, toes: false, ..USUAL },
        ..UNPREFIXED
    },
];

impl Family {
    /// A skinned character or, with a motion, a bare skeleton that performs it.
    pub fn rig(&self, seed: u64, motion: Option<Motion>) -> Rig {
        let rng = &mut Rng::with_seed(seed);
        let mut body = humanoid(self.anatomy, Proportions::random(rng, motion.is_none()));
        if motion.is_some() {
            add_end_joints(&mut body);
        }
        let mut names = Vec::new();
        for joint in 0..body.joints.len() {
            let name = match body.joints[joint].chain {
                Chain::Other => format!("{}_End", names[body.joints[joint].parent.unwrap()]),
                _ => format!("{}{}", self.prefix, self.joint_name(&body, joint)),
            };
            names.push(name);
        }
        let conventions = Conventions { skins: usize::from(motion.is_none()), ..seeded::conventions(rng) };
        let rig = Rig::new(body, &names, conventions, motion, rng);
        Rig { description: format!("{}, {conventions:?}", self.name), ..rig }
    }

    fn joint_name(&self, body: &Body, joint: usize) -> String {
        let chain = body.joints[joint].chain;
        let place = body.joints[..joint].iter().filter(|other| other.chain == chain).count();
        let word = |list: &'static str, index: usize| list.split(' ').nth(index).unwrap();
        let sided = |name: &str, side: Side| name.replace('*', self.sides[side as usize]);
        match chain {
            Chain::Arm(side) => sided(word(self.arm, place), side),
            Chain::Leg(side) => sided(word(self.leg, place), side),
            Chain::Finger(side, finger) => {
                let name = match body.joints[joint].role {
                    Some(HumanBone::Finger(_, _, phalanx)) => {
                        self.finger.rsplit(' ').next().unwrap().replace('#', self.phalanges[phalanx as usize])
                    }
                    _ => word(self.finger, 0).replace('%', &(finger as usize).to_string()),
                };
                sided(&name.replace('@', word(self.fingers, finger as usize)), side)
            }
            Chain::Trunk | Chain::Other => word(self.trunk, place).into(),
        }
    }
}
