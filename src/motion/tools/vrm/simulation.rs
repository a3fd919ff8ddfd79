//! One step of VRM's spring bones: Verlet integration of each bone's tail, then its length and its colliders.

use glam::{Affine3A, Quat, Vec3};

use crate::animation::{Clip, Keyable, NodeId, Pose};
use crate::model::Model;
use crate::model::vrm::{ColliderShape, Spring, SpringJoint, SpringSettings};
use crate::motion::rig::rotation_arc;

/// In metres: the bone of a joint that has no tail node.
const LEAF_LENGTH: f32 = 0.07;

/// The springs of a model that plays one clip.
pub(super) struct Simulation<'a> {
    model: &'a Model,
    /// It has no rotation track for a spring joint.
    clip: &'a Clip,
    /// Parents first.
    bones: Vec<Bone<'a>>,
    /// The spring joints and the nodes below them, parents first.
    swinging: Vec<NodeId>,
    pose: Pose,
    world: Vec<Affine3A>,
    /// In world space.
    colliders: Vec<ColliderShape>,
}

struct Bone<'a> {
    node: NodeId,
    spring: &'a Spring,
    joint: &'a SpringJoint,
    /// In the joint's space.
    rest_tail: Vec3,
    /// The nearest node above it that does not swing.
    anchor: Option<NodeId>,
    /// Now and one step ago, in the space of the spring's centre.
    tails: [Vec3; 2],
    /// Relative to its parent.
    rotation: Quat,
}

/// For each node, whether it is a spring joint or below one.
pub(super) fn swinging_nodes(model: &Model) -> Vec<bool> {
    model.skeleton().with_descendants(model.spring_joints())
}

impl<'a> Simulation<'a> {
    /// Every bone is still, in its rest rotation, at the clip's start.
    pub fn new(model: &'a Model, clip: &'a Clip) -> Self {
        let (skeleton, swings) = (model.skeleton(), swinging_nodes(model));
        let mut bones = Vec::new();
        for spring in &model.vrm().springs {
            for joint in &spring.joints {
                let node = NodeId(joint.node as u32);
                bones.push(Bone {
                    node,
                    spring,
                    joint,
                    rest_tail: rest_tail(model, joint),
                    anchor: skeleton.ancestors(node).find(|own| !swings[own.index()]),
                    tails: [Vec3::ZERO; 2],
                    rotation: skeleton.rest()[joint.node].rotation,
                });
            }
        }
        bones.sort_by_key(|bone| bone.node);
        let swinging = skeleton.nodes().filter(|node| swings[node.index()]).collect();
        let mut simulation =
            Self { model, clip, bones, swinging, pose: Pose::default(), world: Vec::new(), colliders: Vec::new() };
        simulation.pose_at(0.0);
        for bone in &mut simulation.bones {
            let tail = simulation.world[bone.node.index()].transform_point3(bone.rest_tail);
            bone.tails = [bone.world_from_centre(&simulation.world).inverse().transform_point3(tail); 2];
        }
        simulation
    }

    /// Each spring joint and its rotation, in the order of the nodes.
    pub fn rotations(&self) -> impl Iterator<Item = (NodeId, Quat)> {
        self.bones.iter().map(|bone| (bone.node, bone.rotation))
    }

    /// Lets `seconds` pass, to this time of the clip.
    pub fn step(&mut self, time: f32, seconds: f32) {
        self.pose_at(time);
        let placed = self.model.vrm().colliders.iter().map(|own| transformed(own.shape, &self.world[own.node]));
        self.colliders.clear();
        self.colliders.extend(placed);

        let skeleton = self.model.skeleton();
        let mut bones = self.bones.iter_mut().peekable();
        for &node in &self.swinging {
            let world_from_parent = world_of(&self.world, skeleton.parent(node));
            let local = &mut self.pose.locals[node.index()];
            if let Some(bone) = bones.next_if(|bone| bone.node == node) {
                local.rotation = skeleton.rest()[node.index()].rotation;
                let world_from_unswung = world_from_parent * local.to_affine();
                let tail = bone.move_tail(&world_from_unswung, &self.world, &self.colliders, seconds);
                let swing = rotation_arc(bone.rest_tail, world_from_unswung.inverse().transform_point3(tail));
                bone.rotation = (local.rotation * swing).normalized();
                local.rotation = bone.rotation;
            }
            self.world[node.index()] = world_from_parent * local.to_affine();
        }
    }

    /// Goes back to the clip's start and takes the tails along, so that a clip that travels gives them no jolt.
    pub fn rewind(&mut self) {
        let anchor_from_centre =
            |bone: &Bone, world: &[Affine3A]| world_of(world, bone.anchor).inverse() * bone.world_from_centre(world);
        let at_end = std::mem::take(&mut self.world);
        self.pose_at(0.0);
        for bone in &mut self.bones {
            let start_from_end = anchor_from_centre(bone, &self.world).inverse() * anchor_from_centre(bone, &at_end);
            bone.tails = bone.tails.map(|tail| start_from_end.transform_point3(tail));
        }
    }

    /// The spring joints stay turned as they are.
    fn pose_at(&mut self, time: f32) {
        self.clip.sample(time, self.model.rest_pose(), &mut self.pose);
        self.bones.iter().for_each(|bone| self.pose.locals[bone.node.index()].rotation = bone.rotation);
        self.model.skeleton().to_world(&self.pose.locals, Affine3A::IDENTITY, &mut self.world);
    }
}

impl Bone<'_> {
    fn world_from_centre(&self, world: &[Affine3A]) -> Affine3A {
        self.spring.centre.map_or(Affine3A::IDENTITY, |centre| world[centre])
    }

    /// Returns the new tail, in world space. `unswung` is the joint's world transform with its rest rotation.
    fn move_tail(&mut self, unswung: &Affine3A, world: &[Affine3A], colliders: &[ColliderShape], seconds: f32) -> Vec3 {
        let SpringSettings { stiffness, gravity, drag, radius } = self.joint.settings;
        let (head, rest_bone) = (Vec3::from(unswung.translation), unswung.transform_vector3(self.rest_tail));
        let direction = rest_bone.normalize_or_zero();
        // As in three-vrm, the length is measured to where the tail node is before this step's swings. A chain that
        // swings fast gives a little by that, and against a collider the two would otherwise part ways.
        let length = self.joint.tail.map_or(rest_bone.length(), |tail| head.distance(world[tail].translation.into()));
        let at_length = |tail: Vec3| head + (tail - head).normalize_or(direction) * length;

        let world_from_centre = self.world_from_centre(world);
        let [current, previous] = self.tails;
        let coasted = world_from_centre.transform_point3(current + (current - previous) * (1.0 - drag));
        let mut tail = at_length(coasted + (direction * stiffness + gravity) * seconds);
        for &collider in &self.spring.colliders {
            if let Some(push) = push_out(&colliders[collider], tail, radius) {
                tail = at_length(tail + push);
            }
        }
        self.tails = [world_from_centre.inverse().transform_point3(tail), current];
        tail
    }
}

fn world_of(world: &[Affine3A], node: Option<NodeId>) -> Affine3A {
    node.map_or(Affine3A::IDENTITY, |node| world[node.index()])
}

/// The end of the joint's bone, in the joint's space.
fn rest_tail(model: &Model, joint: &SpringJoint) -> Vec3 {
    let skeleton = model.skeleton();
    let Some(tail) = joint.tail else {
        return skeleton.rest()[joint.node].translation.normalize_or_zero() * LEAF_LENGTH;
    };
    let upwards = skeleton.ancestors(NodeId(tail as u32));
    let between = upwards.take_while(|own| own.index() != joint.node);
    between.fold(Vec3::ZERO, |point, own| skeleton.rest()[own.index()].to_affine().transform_point3(point))
}

fn transformed(shape: ColliderShape, transform: &Affine3A) -> ColliderShape {
    match shape {
        ColliderShape::Capsule { ends, radius, keeps_inside } => {
            ColliderShape::Capsule { ends: ends.map(|end| transform.transform_point3(end)), radius, keeps_inside }
        }
        ColliderShape::Plane { point, normal } => ColliderShape::Plane {
            point: transform.transform_point3(point),
            normal: (transform.matrix3.inverse().transpose() * normal).normalize_or_zero(),
        },
    }
}

/// The shortest move that frees a ball of `ball_radius` at `centre`; none if it is free.
fn push_out(shape: &ColliderShape, centre: Vec3, ball_radius: f32) -> Option<Vec3> {
    let (direction, depth) = match *shape {
        ColliderShape::Plane { point, normal } => (normal, ball_radius - (centre - point).dot(normal)),
        ColliderShape::Capsule { ends: [start, end], radius, keeps_inside } => {
            let shaft = end - start;
            let share = (centre - start).dot(shaft) / shaft.length_squared().max(f32::MIN_POSITIVE);
            let outwards = centre - (start + shaft * share.clamp(0.0, 1.0));
            if keeps_inside {
                (-outwards, outwards.length() + ball_radius - radius)
            } else {
                (outwards, radius + ball_radius - outwards.length())
            }
        }
    };
    (depth > 0.0).then(|| direction.normalize_or_zero() * depth)
}
