//! The swings and twists that the solvers are made of.

use glam::{Quat, Vec3};

/// The shortest rotation from one direction to another; none if either is zero.
/// Unlike [`Quat::from_rotation_arc`], it stays accurate for nearly parallel and nearly opposite directions.
pub(super) fn swing(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    let normal = from.cross(to);
    let axis = perpendicular(normal, from).unwrap_or_else(|| from.any_orthonormal_vector());
    Quat::from_axis_angle(axis, normal.length().atan2(from.dot(to)))
}

/// The angle about the unit `axis` from one direction to another; none if either lies along the axis.
pub(super) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> Option<f32> {
    let (from, to) = (perpendicular(from, axis)?, perpendicular(to, axis)?);
    Some(from.cross(to).dot(axis).atan2(from.dot(to)))
}

/// The rotation about `axis` that brings `from` nearest to `to`.
pub(super) fn twist(axis: Vec3, from: Vec3, to: Vec3) -> Quat {
    let rotation = |axis| Some(Quat::from_axis_angle(axis, angle_about(axis, from, to)?));
    axis.try_normalize().and_then(rotation).unwrap_or(Quat::IDENTITY)
}

/// The direction in which `vector` leaves the unit `axis`; none if that is lost in rounding.
pub(super) fn perpendicular(vector: Vec3, axis: Vec3) -> Option<Vec3> {
    let across = vector.try_normalize()?.reject_from_normalized(axis);
    (across.length() > 1e-4).then(|| across.reject_from_normalized(axis).normalize())
}

/// Moves `rotation` towards `solved` by `weight`. A weight of 0 or less leaves it exactly as it is.
pub(super) fn blend(rotation: &mut Quat, solved: Quat, weight: f32) {
    if weight > 0.0 {
        *rotation = rotation.slerp(solved.normalize(), weight.min(1.0)).normalize();
    }
}
