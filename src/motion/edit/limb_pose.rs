//! One limb at one moment, and the change that brings its end to a target.

use glam::{Affine3A, FloatExt, Mat3A, Quat, Vec3};

use super::ik_chain::IkChain;
use crate::animation::{Clip, IkError, Keyable, NodeId, Pose, TwoBoneIk, soft_reach};
use crate::math::{Transform, polar_decompose};
use crate::model::Model;

/// The share of a limb's length over which it straightens gradually, so that a knee does not snap.
const SOFTNESS: f32 = 0.01;

pub(super) struct LimbPose<'a> {
    chain: &'a IkChain,
    /// Of the chain's own skeleton.
    pose: Pose,
    /// Of the end's parent in the file, where that is no part of the limb.
    model_from_detached: Option<Affine3A>,
    /// Of the root, the middle and the end, in model space.
    pub points: [Vec3; 3],
    /// Of the root's parent.
    pub model_from_base: Affine3A,
    pub model_from_end: Affine3A,
}

/// Where a limb's end is to go.
pub(super) struct Goal {
    /// In model space.
    pub position: Vec3,
    /// How the end turns in model space. With none, it turns with the limb.
    pub turn: Option<Quat>,
    /// How the root turns first, in its parent's space. The solver's shortest swing is unsteady near a half turn.
    pub swing: Quat,
    /// How far the limb's root moves meanwhile.
    pub root_shift: Vec3,
    /// Whether the end falls behind a position that would nearly straighten the limb.
    pub softens: bool,
    /// How much of the edit applies at this moment.
    pub weight: f32,
}

impl Goal {
    /// The end keeps its orientation.
    pub fn new(position: Vec3, weight: f32) -> Self {
        Self {
            position,
            turn: Some(Quat::IDENTITY),
            swing: Quat::IDENTITY,
            root_shift: Vec3::ZERO,
            softens: true,
            weight,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct LimbChange {
    /// Of the root, the middle and the end, each in its parent's space.
    pub turns: [Quat; 3],
    /// Of an end that does not hang from the limb, in its parent's space.
    pub end_shift: Vec3,
    /// From the end to its goal.
    pub shortfall: f32,
}

impl<'a> LimbPose<'a> {
    /// `local` gives a node's transform relative to its parent.
    pub fn new(chain: &'a IkChain, local: impl Fn(NodeId) -> Transform) -> Self {
        let mut pose = Pose { locals: chain.nodes.iter().map(|&node| local(node)).collect(), ..Pose::default() };
        let mut world = Vec::with_capacity(chain.nodes.len());
        chain.skeleton.to_world(&pose.locals, Affine3A::IDENTITY, &mut world);
        let [root, middle, end] = chain.own_joints().map(NodeId::index);
        let model_from_detached = chain
            .detached_under
            .as_ref()
            .map(|nodes| nodes.iter().fold(Affine3A::IDENTITY, |above, &node| above * local(node).to_affine()));
        if let Some(model_from_parent) = model_from_detached {
            world[end] = model_from_parent * pose.locals[end].to_affine();
            let offset = world[middle].inverse().transform_point3a(world[end].translation);
            pose.locals[end] = Transform::from_translation(offset.into());
        }
        Self {
            chain,
            pose,
            model_from_detached,
            points: [root, middle, end].map(|joint| world[joint].translation.into()),
            model_from_base: root.checked_sub(1).map_or(Affine3A::IDENTITY, |parent| world[parent]),
            model_from_end: world[end],
        }
    }

    pub fn sample(chain: &'a IkChain, model: &Model, clip: &Clip, time: f32) -> Self {
        Self::new(chain, |node| sample_node(model, clip, node, time))
    }

    pub fn bone_lengths(&self) -> [f32; 2] {
        [self.points[0].distance(self.points[1]), self.points[1].distance(self.points[2])]
    }

    /// When it is straight.
    pub fn length(&self) -> f32 {
        self.bone_lengths().iter().sum()
    }

    /// The distance from its root that the end reaches exactly. It is never less than the end's distance now.
    pub fn exact_reach(&self) -> f32 {
        self.points[0].distance(self.points[2]).max(self.length() * (1.0 - SOFTNESS))
    }

    pub fn solve(mut self, goal: &Goal) -> Result<LimbChange, IkError> {
        // A limb that is scaled to nothing, to hide it, has no direction to turn.
        if goal.weight == 0.0 || !self.model_from_end.matrix3.determinant().is_normal() {
            return Ok(LimbChange::default());
        }
        let joints = self.chain.own_joints();
        let [root, middle, end] = joints.map(NodeId::index);
        let root_position = self.points[0] + goal.root_shift;
        let to_goal = goal.position - root_position;
        let distance = if goal.softens { self.soften(to_goal.length()) } else { to_goal.length() };
        let mut ik = TwoBoneIk::new(joints, root_position + to_goal.clamp_length_max(distance));
        ik.hinge = Some(self.chain.hinge);
        // The solver bends an overextended joint the right way, even where the goal has hardly moved.
        ik.weight = goal.weight.smoothstep(0.0, 0.5);

        let before = [root, middle].map(|joint| self.pose.locals[joint].rotation);
        let old_parent = self.model_from_end_parent().matrix3;
        self.pose.locals[0].translation += goal.root_shift;
        self.pose.locals[root].rotation = goal.swing * before[0];
        ik.solve(&self.chain.skeleton, &mut self.pose)?;
        let new_parent = self.model_from_end_parent();
        let position = new_parent.transform_point3(self.pose.locals[end].translation);

        let (old_parent, new_parent, end_shift) = match self.model_from_detached {
            Some(parent) => (parent.matrix3, parent.matrix3, parent.matrix3.inverse() * (position - self.points[2])),
            None => (old_parent, new_parent.matrix3, Vec3::ZERO),
        };
        let end_turn = |turn| polar_decompose(new_parent.inverse() * Mat3A::from_quat(turn) * old_parent).0;
        let turns = [
            self.pose.locals[root].rotation * before[0].inverse(),
            self.pose.locals[middle].rotation * before[1].inverse(),
            goal.turn.map_or(Quat::IDENTITY, end_turn),
        ];
        let turns = turns.map(|turn| turn.normalized().aligned_with(Quat::IDENTITY));
        Ok(LimbChange { turns, end_shift, shortfall: position.distance(goal.position) })
    }

    /// Past its exact reach, the end nears the limb's full length exponentially.
    pub fn soften(&self, distance: f32) -> f32 {
        soft_reach(distance, self.length(), self.length() - self.exact_reach())
    }

    fn model_from_end_parent(&self) -> Affine3A {
        let above = &self.pose.locals[..self.pose.locals.len() - 1];
        above.iter().fold(Affine3A::IDENTITY, |above, local| above * local.to_affine())
    }
}

pub(super) fn sample_node(model: &Model, clip: &Clip, node: NodeId, time: f32) -> Transform {
    let rest = model.skeleton().rest()[node.index()];
    clip.node_tracks(node).map_or(rest, |tracks| tracks.sample(time, rest))
}
