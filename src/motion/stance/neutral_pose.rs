//! A humanoid standing in its neutral pose, in canonical axes: Y up, facing +Z, with +X to its left.

use glam::{Quat, Vec3};

use crate::animation::{HumanBone, Side};
use crate::motion::humanoid::Humanoid;
use crate::motion::rig::{Rig, Similarity, Tree, frame, mean_pose, nearest_axis};

/// In radians. A body this near to an axis stands along it.
const MAX_LEAN: f32 = 0.3;
/// In legs. Joints of a neutral pose are this near to their mirror images.
const MAX_ASYMMETRY: f32 = 0.12;

pub(crate) struct Stance<'a> {
    pub rig: &'a Rig<'a>,
    pub humanoid: &'a Humanoid,
    /// The hierarchy of the body, which may differ from the file's.
    pub tree: Tree,
    /// Each node's transform, in canonical axes.
    pub pose: Vec<Similarity>,
    /// What turned the pose to those axes.
    pub canonical_from_model: Quat,
    /// Whether the pose is the mean of the clips, since the file has no neutral one.
    pub is_from_clips: bool,
    pub is_symmetric: bool,
}

impl<'a> Stance<'a> {
    pub fn new(rig: &'a Rig, humanoid: &'a Humanoid) -> Self {
        let mut stance = Self {
            rig,
            humanoid,
            tree: humanoid.anatomical_tree(&rig.tree),
            pose: rig.reference.clone(),
            canonical_from_model: Quat::IDENTITY,
            is_from_clips: false,
            is_symmetric: false,
        };
        let height = stance.middle(HumanBone::UpperArm) - stance.ankles();
        let axis = nearest_axis(height);
        stance.turn_upright(if height.angle_between(axis) < MAX_LEAN { axis } else { height });
        stance.is_symmetric = stance.asymmetry() < MAX_ASYMMETRY;

        // A skin was bound in its pose, and looks right in it whatever it is.
        let stands = stance.trunk().angle_between(Vec3::Y) < MAX_LEAN && stance.legs_hang();
        let has_skin = humanoid.bones().any(|(_, joint)| rig.has_skin(joint.index()));
        let bones: Vec<usize> = humanoid.bones().map(|(_, joint)| joint.index()).collect();
        let is_neutral = stands && (has_skin || stance.is_symmetric);
        if !is_neutral && let Some(mean) = mean_pose(rig, &bones) {
            (stance.pose, stance.is_from_clips, stance.canonical_from_model) = (mean, true, Quat::IDENTITY);
            stance.turn_upright(stance.trunk());
        }
        stance
    }

    pub fn joint(&self, bone: HumanBone) -> Option<usize> {
        self.humanoid.index(bone)
    }

    /// Of a bone that every humanoid has.
    pub fn required(&self, bone: HumanBone) -> usize {
        self.joint(bone).expect("a humanoid has hips, and two bones in each limb")
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.pose[node].translation
    }

    /// Between the left and the right of a bone that every humanoid has.
    pub fn middle(&self, bone: fn(Side) -> HumanBone) -> Vec3 {
        let [left, right] = Side::BOTH.map(|side| self.position(self.required(bone(side))));
        left.midpoint(right)
    }

    /// The joint that carries the arms.
    pub fn chest(&self) -> usize {
        let bones = [HumanBone::UpperChest, HumanBone::Chest, HumanBone::Spine];
        bones.into_iter().find_map(|bone| self.joint(bone)).unwrap_or_else(|| self.required(HumanBone::Hips))
    }

    /// A point of the rig's reference pose, as `node` carries it into this one.
    pub fn carried(&self, node: usize, point: Vec3) -> Vec3 {
        (self.pose[node] * self.rig.reference[node].inverse()).transform_point(point)
    }

    /// The far end of all that hangs from a node: of its skin, or else of its nodes.
    pub fn tip(&self, node: usize) -> Vec3 {
        let below = self.tree.subtree(node);
        let skin = below.iter().filter_map(|&node| Some(self.carried(node, self.rig.skin[node].furthest?)));
        let furthest = |a: &Vec3, b: &Vec3| a.distance(self.position(node)).total_cmp(&b.distance(self.position(node)));
        skin.max_by(furthest)
            .or_else(|| below.iter().map(|&node| self.position(node)).max_by(furthest))
            .unwrap_or_default()
    }

    /// Where a limb ends: at its hand or foot, or else at the tip of its lower bone.
    pub fn limb_end(&self, [upper, lower, end]: [HumanBone; 3]) -> Vec3 {
        let (upper, lower) = (self.required(upper), self.required(lower));
        let (end, middle) =
            (self.joint(end).map_or_else(|| self.tip(lower), |end| self.position(end)), self.position(lower));
        if end == middle { middle * 2.0 - self.position(upper) } else { end }
    }

    pub fn leg_length(&self) -> f32 {
        let length = |side: Side| {
            let [hip, knee] =
                [HumanBone::UpperLeg, HumanBone::LowerLeg].map(|bone| self.position(self.required(bone(side))));
            hip.distance(knee) + knee.distance(self.limb_end(leg_bones(side)))
        };
        length(Side::Left).midpoint(length(Side::Right))
    }

    /// Turns a joint and all that hangs from it about the joint.
    pub fn turn_branch(&mut self, joint: usize, turn: Quat) {
        let pivot = self.position(joint);
        let about_pivot = Similarity { rotation: turn, translation: pivot - turn * pivot, scale: 1.0 };
        for node in self.tree.subtree(joint) {
            self.pose[node] = about_pivot * self.pose[node];
        }
    }

    fn ankles(&self) -> Vec3 {
        self.limb_end(leg_bones(Side::Left)).midpoint(self.limb_end(leg_bones(Side::Right)))
    }

    fn trunk(&self) -> Vec3 {
        self.middle(HumanBone::UpperArm) - self.middle(HumanBone::UpperLeg)
    }

    fn legs_hang(&self) -> bool {
        (self.middle(HumanBone::UpperLeg) - self.ankles()).angle_between(Vec3::Y) < 2.0 * MAX_LEAN
    }

    fn turn_upright(&mut self, up: Vec3) {
        let [left, right] = Side::BOTH.map(|side| self.position(self.required(HumanBone::UpperLeg(side))));
        let turn = frame((left - right).reject_from(up), up).inverse();
        self.pose.iter_mut().for_each(|node| *node = Similarity::from_rotation(turn) * *node);
        self.canonical_from_model = turn * self.canonical_from_model;
    }

    /// The furthest that a limb's joint is from its partner's mirror image, in legs.
    fn asymmetry(&self) -> f32 {
        let centre = self.middle(HumanBone::UpperLeg);
        let offset = |bone: HumanBone| Some(self.position(self.joint(bone)?) - centre);
        let mirror = Vec3::new(-1.0, 1.0, 1.0);
        let bones = [HumanBone::LowerLeg, HumanBone::Foot, HumanBone::UpperArm, HumanBone::LowerArm];
        let errors = bones
            .into_iter()
            .filter_map(|bone| Some(offset(bone(Side::Left))?.distance(offset(bone(Side::Right))? * mirror)));
        errors.fold(0.0, f32::max) / self.leg_length()
    }
}

pub(crate) fn arm_bones(side: Side) -> [HumanBone; 3] {
    [HumanBone::UpperArm(side), HumanBone::LowerArm(side), HumanBone::Hand(side)]
}

pub(crate) fn leg_bones(side: Side) -> [HumanBone; 3] {
    [HumanBone::UpperLeg(side), HumanBone::LowerLeg(side), HumanBone::Foot(side)]
}

/// Away from the body's middle.
pub(crate) fn outwards(side: Side) -> Vec3 {
    if side == Side::Left { Vec3::X } else { Vec3::NEG_X }
}
