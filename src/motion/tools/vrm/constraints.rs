//! Gives each constrained node the rotation track that its constraint asks for.

use std::collections::HashSet;

use glam::{Affine3A, Quat, Vec3};

use crate::animation::{Clip, Keyable, NodeId, Pose, Skeleton};
use crate::math::Transform;
use crate::model::Model;
use crate::model::vrm::{Constraint, ConstraintKind};
use crate::motion::rig::rotation_arc;
use crate::motion::tracks::{TrackTable, from_samples, linear_key_times};

/// The clip with the model's roll, aim and rotation constraints as rotation tracks, in place of any that those nodes
/// had. A node that is also a spring joint is left to its spring.
pub fn apply_constraints(model: &Model, clip: &Clip) -> Clip {
    let sprung: HashSet<usize> = model.spring_joints().map(NodeId::index).collect();
    let constraints: Vec<_> = model.vrm().constraints.iter().filter(|own| !sprung.contains(&own.node)).collect();
    if constraints.is_empty() {
        return clip.clone();
    }
    let rest = model.rest_pose();
    let mut table = TrackTable::new(clip, rest);
    constraints.iter().for_each(|constraint| table.nodes[constraint.node].rotation = Default::default());
    let driving = Clip { morphs: Vec::new(), ..table.clone().into_clip("", clip.duration) };
    let times = linear_key_times(&driving);

    let mut pose = Pose::default();
    let mut rotations = vec![Vec::with_capacity(times.len()); constraints.len()];
    for &time in &times {
        driving.sample(time, rest, &mut pose);
        for (constraint, keys) in constraints.iter().zip(&mut rotations) {
            let rotation = solve(constraint, model.skeleton(), &pose.locals);
            pose.locals[constraint.node].rotation = rotation;
            keys.push(rotation);
        }
    }
    for (constraint, keys) in constraints.iter().zip(rotations) {
        table.nodes[constraint.node].rotation = from_samples(&times, keys, rest.locals[constraint.node].rotation);
    }
    table.into_clip(&clip.name, clip.duration)
}

/// The node's rotation relative to its parent.
fn solve(&Constraint { node, source, kind, weight }: &Constraint, skeleton: &Skeleton, locals: &[Transform]) -> Quat {
    let (rest, source_rest) = (skeleton.rest()[node].rotation, skeleton.rest()[source].rotation);
    let target = match kind {
        ConstraintKind::Rotation => rest * source_rest.inverse() * locals[source].rotation,
        ConstraintKind::Roll(axis) => {
            // The source's turn from rest, along the node's own axes.
            let turn = rest.inverse() * locals[source].rotation * source_rest.inverse() * rest;
            let swing = rotation_arc(axis, turn * axis);
            rest * swing.inverse() * turn
        }
        ConstraintKind::Aim(axis) => {
            let parent = skeleton.parent(NodeId(node as u32));
            let world_from_parent =
                parent.map_or(Affine3A::IDENTITY, |parent| skeleton.model_from_node(locals, parent));
            let source = skeleton.model_from_node(locals, NodeId(source as u32)).translation;
            let to_source = world_from_parent.inverse().transform_point3(Vec3::from(source)) - locals[node].translation;
            rotation_arc(rest * axis, to_source) * rest
        }
    };
    rest.interpolate(target.normalized(), weight)
}
