//! What the checks measure of a model once: its size, and which of its nodes show.

use glam::{Affine3A, Quat, Vec3};

use crate::animation::{Clip, HumanBone, NodeId, Player, Side};
use crate::math::Bounds;
use crate::model::Model;
use crate::motion::{Humanoid, up_axis_of};
use crate::skinning::{Poser, blend_linear};

/// A person's height, for each unit of the length from ankle to shoulder.
const HEIGHT_FOR_LEG_AND_TRUNK: f32 = 1.3;
/// The size of any other model, for each unit of its bounds' diagonal.
const SIZE_FOR_DIAGONAL: f32 = 0.7;

pub(super) struct Body<'a> {
    pub model: &'a Model,
    pub humanoid: Option<Humanoid>,
    /// In metres: about its height. Every limit on a distance is a share of it.
    pub size: f32,
    /// In metres, for a humanoid.
    pub leg_length: Option<f32>,
    /// Stands up a humanoid whose clips have another axis than Y up.
    pub upright_from_model: Affine3A,
    /// Each node's transform at rest, upright.
    pub rest: Vec<Affine3A>,
    /// Each mesh's vertices at rest, upright.
    pub rest_vertices: Vec<Vec<Vec3>>,
    /// For each node, whether vertices follow it. In a bare skeleton, whether it is a joint.
    pub is_drawn: Vec<bool>,
    pub drawn_count: usize,
    /// For each node, how many drawn nodes it moves, itself included. An IK control moves none.
    pub drawn_below: Vec<usize>,
    /// For each node, the drawn node at the end of its longest chain, and that chain's length.
    pub chain_ends: Vec<(NodeId, f32)>,
}

impl<'a> Body<'a> {
    /// None for a model without extent.
    pub fn new(model: &'a Model) -> Option<Self> {
        let skeleton = model.skeleton();
        let humanoid = Humanoid::find(model).ok();
        let up = humanoid.as_ref().map_or(Vec3::Y, |humanoid| up_axis_of(model, humanoid));
        let upright_from_model = Affine3A::from_quat(Quat::from_rotation_arc(up, Vec3::Y));
        let mut poser = Poser::default();
        let bones = &poser.play(model, &Player::REST, upright_from_model).bones;
        let mut rest_vertices: Vec<Vec<Vec3>> = Vec::new();
        for mesh in model.meshes() {
            let vertices = mesh.vertices.positions.iter().zip(mesh.vertices.influences.iter());
            rest_vertices.push(vertices.map(|(&at, list)| blend_linear(bones, list).transform_point3(at)).collect());
        }
        let rest = poser.world().to_vec();
        let position = |node: NodeId| Vec3::from(rest[node.index()].translation);

        let mut is_drawn = vec![false; skeleton.len()];
        model.slots().iter().for_each(|slot| is_drawn[model.joint_of(slot).index()] = true);
        if model.meshes().is_empty() {
            model.joints().iter().for_each(|joint| is_drawn[joint.index()] = true);
        }
        let mut drawn_below: Vec<usize> = is_drawn.iter().map(|&is_drawn| is_drawn.into()).collect();
        let mut chain_ends: Vec<_> = skeleton.nodes().map(|node| (node, 0.0)).collect();
        for node in skeleton.nodes().rev() {
            let Some(parent) = skeleton.parent(node).filter(|_| drawn_below[node.index()] > 0) else { continue };
            drawn_below[parent.index()] += drawn_below[node.index()];
            let (end, length) = chain_ends[node.index()];
            let length = length + position(node).distance(position(parent));
            if length >= chain_ends[parent.index()].1 {
                chain_ends[parent.index()] = (end, length);
            }
        }

        let lengths = humanoid.as_ref().and_then(|humanoid| leg_and_trunk(humanoid, position));
        let leg_length = lengths.map(|(leg, _)| leg);
        let size = lengths.map(|(leg, trunk)| (leg + trunk) * HEIGHT_FOR_LEG_AND_TRUNK).unwrap_or_else(|| {
            let joints = skeleton.nodes().filter(|node| is_drawn[node.index()]).map(position);
            let bounds: Bounds = rest_vertices.iter().flatten().copied().chain(joints).collect();
            bounds.diagonal() * SIZE_FOR_DIAGONAL
        });
        let drawn_count = is_drawn.iter().filter(|&&is_drawn| is_drawn).count();
        let body = Self {
            model,
            humanoid,
            size,
            leg_length,
            upright_from_model,
            rest,
            rest_vertices,
            is_drawn,
            drawn_count,
            drawn_below,
            chain_ends,
        };
        size.is_normal().then_some(body)
    }

    /// Poses the body, upright.
    pub fn pose(&self, clip: &Clip, time: f32, poser: &mut Poser) {
        let mut pose = Default::default();
        clip.sample(time, self.model.rest_pose(), &mut pose);
        poser.apply(self.model, &pose, self.upright_from_model);
    }

    /// Each node's transform, upright.
    pub fn world(&self, clip: &Clip, time: f32) -> Vec<Affine3A> {
        let mut poser = Poser::default();
        self.pose(clip, time, &mut poser);
        poser.world().to_vec()
    }

    pub fn rest_position(&self, node: NodeId) -> Vec3 {
        self.rest[node.index()].translation.into()
    }

    pub fn drawn_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.model.skeleton().nodes().filter(|node| self.is_drawn[node.index()])
    }

    /// The node, then its parent, and so on up to a root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.model.skeleton().ancestors(node)
    }

    /// The hips, or else the mean of the drawn nodes.
    pub fn centre(&self, world: &[Affine3A]) -> Vec3 {
        let position = |node: NodeId| Vec3::from(world[node.index()].translation);
        match self.humanoid.as_ref().and_then(|humanoid| humanoid.joint(HumanBone::Hips)) {
            Some(hips) => position(hips),
            None => self.drawn_nodes().map(position).sum::<Vec3>() / self.drawn_count as f32,
        }
    }
}

/// Their lengths, from those of bones, so that the rest pose need not stand.
fn leg_and_trunk(humanoid: &Humanoid, position: impl Fn(NodeId) -> Vec3) -> Option<(f32, f32)> {
    let at = |bone: fn(Side) -> HumanBone| humanoid.joint(bone(Side::Left)).map(&position);
    let (shoulder, hip, knee) = (at(HumanBone::UpperArm)?, at(HumanBone::UpperLeg)?, at(HumanBone::LowerLeg)?);
    let shin = at(HumanBone::Foot).map_or(hip.distance(knee), |ankle| knee.distance(ankle));
    Some((hip.distance(knee) + shin, shoulder.distance(hip)))
}
