//! [`IkChain`], the limb that bends when its hand or foot is moved.

use glam::{Affine3A, Vec3};

use super::error::EditError;
use crate::animation::{HumanBone, Node, NodeId, Pose, Side, Skeleton};
use crate::model::Model;
use crate::motion::humanoid::Humanoid;

/// Without a humanoid map, a limb is looked for among this many bones above its end.
const MAX_BONES: usize = 4;
/// The clips, and the poses of each, that show which way a limb bends.
const HINGE_SAMPLES: usize = 16;
/// The mean sine of the bend that overrules anatomy. A smaller bend may be a bow leg.
const CLEAR_BEND: f32 = 0.15;

/// A limb of two bones, such as thigh and shin, with the hand or foot at its end.
#[derive(Clone, Debug)]
pub struct IkChain {
    pub(super) joints: [NodeId; 3],
    /// The nodes that carry the end, from a root of the model down to the end itself.
    pub(super) nodes: Vec<NodeId>,
    /// Those nodes alone, each the child of the one before.
    pub(super) skeleton: Skeleton,
    /// The end's ancestors, root first, if the file does not hang it from the limb, as with feet under an IK root.
    pub(super) detached_under: Option<Vec<NodeId>>,
    /// The middle joint's own axis, about which it bends.
    pub(super) hinge: Vec3,
    pub(super) is_arm: bool,
    /// For a humanoid's leg: the hips and the other leg.
    pub(super) pelvis: Option<(NodeId, Box<Self>)>,
    /// Of the model that it was found in.
    node_count: usize,
}

impl IkChain {
    /// The limb that `joint` ends, if any.
    ///
    /// In a humanoid, a hand ends an arm, and a foot or its toes a leg. Its other bones end nothing. Any other
    /// joint bends the two longest of the four bones above it, short of where the skeleton branches.
    pub fn find(model: &Model, humanoid: Option<&Humanoid>, joint: NodeId) -> Option<Self> {
        let skeleton = model.skeleton();
        if joint.index() >= skeleton.len() {
            return None;
        }
        let Some(humanoid) = humanoid else { return Self::of_branch(model, joint) };
        let is_under = |bone| humanoid.joint(bone).is_some_and(|root| skeleton.is_within(joint, root));
        if let Some(side) = Side::BOTH.into_iter().find(|&side| is_under(HumanBone::Foot(side))) {
            return Self::leg_with_pelvis(model, humanoid, side);
        }
        match humanoid.bone(joint) {
            Some(HumanBone::Hand(side)) => {
                Self::of_bones(model, humanoid, [HumanBone::UpperArm, HumanBone::LowerArm, HumanBone::Hand], side)
            }
            Some(_) => None,
            None => Self::of_branch(model, joint),
        }
    }

    /// The root, middle and end joints, such as hip, knee and ankle.
    pub fn joints(&self) -> [NodeId; 3] {
        self.joints
    }

    pub(super) fn require_in(&self, model: &Model) -> Result<(), EditError> {
        if self.node_count == model.skeleton().len() { Ok(()) } else { Err(EditError::OtherModel("limb")) }
    }

    /// Every node whose transform moves the limb or its end.
    pub(super) fn moving_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().chain(self.detached_under.iter().flatten()).copied()
    }

    /// Its root, middle and end in its own skeleton.
    pub(super) fn own_joints(&self) -> [NodeId; 3] {
        self.joints.map(|joint| NodeId(self.nodes.iter().take_while(|&&node| node != joint).count() as u32))
    }

    fn leg_with_pelvis(model: &Model, humanoid: &Humanoid, side: Side) -> Option<Self> {
        let leg =
            |side| Self::of_bones(model, humanoid, [HumanBone::UpperLeg, HumanBone::LowerLeg, HumanBone::Foot], side);
        let (own, other) = (leg(side)?, leg(if side == Side::Left { Side::Right } else { Side::Left }));
        let carries = |hips: &NodeId, leg: &Self| {
            leg.nodes.contains(hips) && !leg.detached_under.as_ref().is_some_and(|nodes| nodes.contains(hips))
        };
        let pelvis = humanoid.joint(HumanBone::Hips).zip(other.map(Box::new));
        let pelvis = pelvis.filter(|(hips, other)| carries(hips, &own) && carries(hips, other));
        Some(Self { pelvis, ..own })
    }

    fn of_bones(model: &Model, humanoid: &Humanoid, bones: [fn(Side) -> HumanBone; 3], side: Side) -> Option<Self> {
        let joint = |bone| humanoid.joint(bone).filter(|joint| joint.index() < model.skeleton().len());
        let joints = [joint(bones[0](side))?, joint(bones[1](side))?, joint(bones[2](side))?];
        let is_arm = bones[2](side) == HumanBone::Hand(side);

        // An elbow takes the hand forwards, and a knee takes the foot back.
        let world = model.skeleton().rest_world();
        let position = |bone| joint(bone).map(|joint| Vec3::from(world[joint.index()].translation));
        let left = position(HumanBone::UpperLeg(Side::Left))? - position(HumanBone::UpperLeg(Side::Right))?;
        let up = position(HumanBone::UpperArm(side))? - position(HumanBone::UpperLeg(side))?;
        let forward = left.cross(up);
        Some(Self { is_arm, ..Self::new(model, joints, Some(if is_arm { forward } else { -forward }))? })
    }

    fn of_branch(model: &Model, end: NodeId) -> Option<Self> {
        let skeleton = model.skeleton();
        let world = skeleton.rest_world();
        // A twist bone or an end site is no branch, since it carries nothing.
        let mut carries = vec![false; skeleton.len()];
        skeleton.nodes().filter_map(|node| skeleton.parent(node)).for_each(|parent| carries[parent.index()] = true);
        let branches = |parent: NodeId, child: NodeId| {
            skeleton.nodes().any(|node| node != child && skeleton.parent(node) == Some(parent) && carries[node.index()])
        };

        let path: Vec<NodeId> = skeleton.ancestors(end).collect();
        let length = |pair: &[NodeId]| world[pair[0].index()].translation.distance(world[pair[1].index()].translation);
        let unbranched = path.windows(2).take_while(|pair| !branches(pair[1], pair[0]));
        let mut bones: Vec<_> = unbranched
            .map(|pair| (pair[1], length(pair)))
            .filter(|(_, length)| *length > 1e-6)
            .take(MAX_BONES)
            .collect();
        bones.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [(a, _), (b, _), ..] = bones[..] else { return None };
        Self::new(model, [a.min(b), a.max(b), end], None)
    }

    /// `bends_towards` is the way that the end goes, in model space, when the limb bends from its rest pose.
    fn new(model: &Model, joints: [NodeId; 3], bends_towards: Option<Vec3>) -> Option<Self> {
        let [root, middle, end] = joints;
        let from_root = |node: NodeId| {
            let mut nodes: Vec<NodeId> = model.skeleton().ancestors(node).collect();
            nodes.reverse();
            nodes
        };
        let (mut nodes, mut detached_under) = (from_root(end), None);
        if !nodes.contains(&middle) {
            nodes.pop();
            detached_under = Some(nodes);
            nodes = from_root(middle);
            nodes.push(end);
        }
        if !from_root(middle).contains(&root) {
            return None;
        }
        let own_nodes: Vec<_> =
            (0..nodes.len()).map(|index| Node { parent: index.checked_sub(1), ..Node::default() }).collect();
        let (skeleton, _) = Skeleton::flatten(&own_nodes).ok()?;
        let hinge = find_hinge(model, joints, bends_towards);
        let node_count = model.skeleton().len();
        Some(Self { joints, nodes, skeleton, detached_under, hinge, is_arm: false, pelvis: None, node_count })
    }
}

/// One axis for all frames, since the plane of a nearly straight limb flips from one frame to the next.
fn find_hinge(model: &Model, joints: [NodeId; 3], bends_towards: Option<Vec3>) -> Vec3 {
    // The directions of the two bones in the middle joint's space, and the matrix into that space.
    let bones = |pose: &Pose| {
        let [root, middle, end] = joints.map(|joint| model.skeleton().model_from_node(&pose.locals, joint));
        let middle_from_model = middle.inverse();
        let direction = |joint: Affine3A| middle_from_model.transform_point3a(joint.translation).normalize_or_zero();
        (-Vec3::from(direction(root)), Vec3::from(direction(end)), middle_from_model)
    };
    let (upper, lower, middle_from_model) = bones(model.rest_pose());
    let (mut sum, mut count, mut pose) = (upper.cross(lower), 1.0, Pose::default());
    for clip in model.clips().iter().step_by(model.clips().len().div_ceil(HINGE_SAMPLES).max(1)) {
        for sample in 0..HINGE_SAMPLES {
            clip.sample(clip.duration * (sample as f32 + 0.5) / HINGE_SAMPLES as f32, model.rest_pose(), &mut pose);
            let (upper, lower, _) = bones(&pose);
            sum += upper.cross(lower);
            count += 1.0;
        }
    }
    let anatomical =
        bends_towards.and_then(|way| lower.cross(middle_from_model.transform_vector3(way)).try_normalize());
    match (anatomical, sum.length() / count) {
        (Some(hinge), ..CLEAR_BEND) => hinge,
        (_, 1e-4..) => sum.normalize(),
        _ => lower.normalize_or(Vec3::Y).any_orthonormal_vector(),
    }
}
