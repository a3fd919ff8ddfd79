//! Turns a body into the model that some tool would have saved, with its own axes, units and node order.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use rigview::animation::{Interpolation, Node, NodeId, Skeleton};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::Model;
use rigview::model::raw::{Binding, Channel, RawClip, RawMesh, RawModel, RawTrack};

use super::body::Body;
use super::motions::{FRAMES, Motion, RATE};
use super::posture::Posture;
use super::random::Random;
use super::rest_poses::RestPose;
use super::skin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointAxes {
    /// The body's own, in the bind pose.
    World,
    /// This axis points along each bone, with any roll.
    AlongBone(Vec3),
    Random,
}

/// How a body is saved.
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    pub rest: RestPose,
    pub bind: RestPose,
    pub axes: JointAxes,
    /// In radians about the body's up, from +Z.
    pub facing: f32,
    /// The size in the model of one of the body's metres. It is not 1 where a file does not say its unit.
    pub scale: f32,
    /// Whether the model is left lying, with Z up, as where a file does not say its up axis.
    pub z_up: bool,
    /// Whether the joints are in centimetres with Z up, under a node that converts them.
    pub converted: bool,
    /// With none, the model is a bare skeleton.
    pub skins: usize,
}

impl Conventions {
    pub const PLAIN: Self = Self {
        rest: RestPose::T,
        bind: RestPose::T,
        axes: JointAxes::World,
        facing: 0.0,
        scale: 1.0,
        z_up: false,
        converted: false,
        skins: 1,
    };

    /// From an upright space in the body's metres to the model's.
    pub fn model_from_upright(&self) -> Affine3A {
        let tilt = Quat::from_rotation_x(if self.z_up { FRAC_PI_2 } else { 0.0 });
        let rotation = tilt * Quat::from_rotation_y(self.facing);
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), rotation, Vec3::ZERO)
    }
}

/// A model, and the truth about it.
pub struct Rig {
    pub model: Model,
    pub body: Body,
    pub conventions: Conventions,
    /// For each of the body's joints.
    pub nodes: Vec<NodeId>,
    /// For each of the body's joints, from the T pose to its node's space.
    pub node_from_t_pose: Vec<Affine3A>,
    /// How it was made, for a failing test to print.
    pub description: String,
}

impl Rig {
    pub fn new(body: Body, names: &[String], conventions: Conventions, motion: Option<Motion>, rng: &mut Rng) -> Self {
        let layout = Layout::new(&body, conventions, rng);
        let mut raw = RawModel { nodes: layout.nodes(names), meshes: layout.skins(rng), ..RawModel::default() };
        raw.clips.extend(motion.map(|motion| layout.clip(motion)));
        let (_, ids) = Skeleton::flatten(&raw.nodes).unwrap();
        let nodes = layout.raw_indices.iter().map(|&index| ids[index]).collect();
        let node_from_t_pose = layout.t_pose_from_node.iter().map(Affine3A::inverse).collect();
        let model = Model::assemble(raw).unwrap();
        assert_eq!(model.findings(), []);
        Self { model, body, conventions, nodes, node_from_t_pose, description: format!("{conventions:?}") }
    }

    /// What the node truly is.
    pub fn label(&self, node: NodeId) -> &str {
        let joint = self.nodes.iter().position(|&other| other == node);
        joint.map_or("the armature", |joint| &self.body.joints[joint].label)
    }
}

/// Where each joint's node is. Node 0 is the armature, which holds the roots.
struct Layout<'a> {
    body: &'a Body,
    conventions: Conventions,
    model_from_armature: Affine3A,
    t_pose_from_node: Vec<Affine3A>,
    /// Shuffled, so that no order of siblings gives a role away.
    raw_indices: Vec<usize>,
}

impl<'a> Layout<'a> {
    fn new(body: &'a Body, conventions: Conventions, rng: &mut Rng) -> Self {
        let (unit, tilt) = if conventions.converted { (0.01, -FRAC_PI_2) } else { (1.0, 0.0) };
        let bind = conventions.bind.posture(body);
        let frame = |joint: usize| {
            let position = body.joints[joint].position;
            let rotation = match conventions.axes {
                JointAxes::World => bind.orientation(joint).inverse() * Quat::from_rotation_y(-conventions.facing),
                JointAxes::Random => rng.rotation(),
                JointAxes::AlongBone(axis) => {
                    let offsets = body.children(joint).map(|child| body.joints[child].position - position);
                    let capsules = body.joints[joint].capsules.iter().map(|capsule| capsule.end - capsule.start);
                    let along = offsets.chain(capsules).find_map(Vec3::try_normalize).unwrap_or(Vec3::Y);
                    Quat::from_rotation_arc(axis, along) * Quat::from_axis_angle(axis, rng.between(0.0, TAU))
                }
            };
            Affine3A::from_scale_rotation_translation(Vec3::splat(unit / conventions.scale), rotation, position)
        };
        let t_pose_from_node = (0..body.joints.len()).map(frame).collect();
        let mut raw_indices: Vec<usize> = (1..=body.joints.len()).collect();
        raw_indices.sort_by_cached_key(|_| rng.u32(..));
        let model_from_armature = Affine3A::from_rotation_x(tilt) * Affine3A::from_scale(Vec3::splat(unit));
        Self { body, conventions, model_from_armature, t_pose_from_node, raw_indices }
    }

    fn model_from_t_pose(&self, posture: &Posture) -> Vec<Affine3A> {
        let model_from_upright = self.conventions.model_from_upright();
        (0..self.body.joints.len()).map(|joint| model_from_upright * posture.posed_from_t_pose(joint)).collect()
    }

    fn locals(&self, posture: &Posture) -> Vec<Transform> {
        let moved = self.model_from_t_pose(posture);
        let world = |joint: usize| moved[joint] * self.t_pose_from_node[joint];
        let local = |joint: usize| {
            let parent = self.body.joints[joint].parent.map_or(self.model_from_armature, world);
            Transform { scale: Vec3::ONE, ..Transform::from_affine(parent.inverse() * world(joint)) }
        };
        (0..self.body.joints.len()).map(local).collect()
    }

    fn nodes(&self, names: &[String]) -> Vec<Node> {
        let transform = Transform::from_affine(self.model_from_armature);
        let mut nodes = vec![Node { name: "Armature".into(), parent: None, transform }; names.len() + 1];
        for (joint, mut transform) in self.locals(&self.conventions.rest.posture(self.body)).into_iter().enumerate() {
            if self.conventions.rest == RestPose::Zero {
                transform.rotation = Quat::IDENTITY;
            }
            let parent = self.body.joints[joint].parent.map_or(0, |parent| self.raw_indices[parent]);
            nodes[self.raw_indices[joint]] = Node { name: names[joint].clone(), parent: Some(parent), transform };
        }
        nodes
    }

    /// The joints are dealt among the skins in runs. Each skin but the first is modelled round an origin of its own.
    fn skins(&self, rng: &mut Rng) -> Vec<RawMesh> {
        let model_from_t_pose = self.model_from_t_pose(&self.conventions.bind.posture(self.body));
        let (joints, skins) = (0..self.body.joints.len(), self.conventions.skins);
        let skin = |number: usize| {
            let origin = Vec3::Y * self.conventions.scale * if number == 0 { 0.0 } else { rng.f32() };
            let mesh_from_t_pose: Vec<_> =
                model_from_t_pose.iter().map(|matrix| Affine3A::from_translation(-origin) * *matrix).collect();
            let binding = |joint: usize| Binding {
                node: self.raw_indices[joint],
                node_from_mesh: (mesh_from_t_pose[joint] * self.t_pose_from_node[joint]).inverse(),
            };
            let own_joints = joints.clone().filter(|joint| joint / 6 % skins == number);
            let mesh = skin::mesh(self.body, own_joints, &mesh_from_t_pose);
            RawMesh { bindings: joints.clone().map(binding).collect(), ..mesh }
        };
        (0..skins).map(skin).filter(|mesh| !mesh.triangles.is_empty()).collect()
    }

    /// Keys the hips' translation, and the rotation of every joint under them but the end sites.
    fn clip(&self, motion: Motion) -> RawClip {
        let times = (0..FRAMES).map(|frame| frame as f32 / RATE);
        let frames: Vec<_> = times.map(|time| (time, self.locals(&motion.posture(self.body, time)))).collect();
        let translations = frames.iter().map(|(time, locals)| (*time, locals[0].translation));
        let mut channels =
            vec![Channel::Translation(self.raw_indices[0], RawTrack::new(Interpolation::Linear, translations))];
        for joint in (0..self.body.joints.len()).filter(|&joint| !self.body.joints[joint].label.ends_with("_end")) {
            if std::iter::successors(Some(joint), |&joint| self.body.joints[joint].parent).last() == Some(0) {
                let keys = frames.iter().map(|(time, locals)| (*time, locals[joint].rotation));
                channels.push(Channel::Rotation(self.raw_indices[joint], RawTrack::new(Interpolation::Linear, keys)));
            }
        }
        RawClip { name: format!("{motion:?}"), duration: None, channels }
    }
}
