//! The root node that takes a file's own axes and unit to metres with Y up.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::animation::Node;
use crate::math::Transform;

#[derive(Clone, Copy)]
pub(super) enum UpAxis {
    X,
    Y,
    Z,
}

pub(super) fn to_metres_y_up(up: UpAxis, metres_per_unit: f32) -> Transform {
    let rotation = match up {
        UpAxis::X => Quat::from_rotation_z(FRAC_PI_2),
        UpAxis::Y => Quat::IDENTITY,
        UpAxis::Z => Quat::from_rotation_x(-FRAC_PI_2),
    };
    Transform { rotation, scale: Vec3::splat(metres_per_unit), ..Transform::IDENTITY }
}

/// Puts all nodes under a new root, since a clip may move the roots that they have. Returns its index.
pub(super) fn add_root(nodes: &mut Vec<Node>, transform: Transform) -> usize {
    let root = nodes.len();
    for node in nodes.iter_mut() {
        node.parent.get_or_insert(root);
    }
    nodes.push(Node { transform, ..Node::default() });
    root
}
