//! Frames, twists, fitted rotations and robust statistics.

use std::f32::consts::PI;

use glam::{Mat3, Mat3A, Quat, Vec3};

use crate::math::polar_decompose;

/// Where a choice among them ties, the earlier wins.
pub(crate) const AXES: [Vec3; 6] = [Vec3::Y, Vec3::Z, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::NEG_X];

/// The rotation that takes X to the direction of `x`, and Y as near to `y` as it then can.
pub(crate) fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.normalize_or(Vec3::X);
    let z = x.cross(y).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, z.cross(x).normalize(), z)).normalize()
}

/// The shortest rotation from one direction to another, of any lengths. None of length zero turns anything.
#[inline]
pub(crate) fn rotation_arc(from: Vec3, to: Vec3) -> Quat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    if !lengths.is_normal() {
        return Quat::IDENTITY;
    }
    let halfway = from.cross(to).extend(lengths + from.dot(to)) / lengths;
    if halfway.length_squared() > 1e-12 {
        Quat::from_vec4(halfway.normalize())
    } else {
        Quat::from_axis_angle(from.normalize().any_orthonormal_vector(), PI)
    }
}

/// How far a rotation turns about X, apart from its swing.
#[inline]
pub(crate) fn twist_angle(rotation: Quat) -> f32 {
    2.0 * (rotation.x * rotation.w.signum()).atan2(rotation.w.abs())
}

/// The angle, brought back to zero as it nears a half turn. A share of it then has no jump where the angle wraps.
#[inline]
pub(crate) fn faded(angle: f32) -> f32 {
    angle.signum() * angle.abs().min(2.0 * (PI - angle.abs()))
}

pub(crate) fn nearest_axis(direction: Vec3) -> Vec3 {
    AXES.into_iter().fold(Vec3::Y, |best, axis| if axis.dot(direction) > best.dot(direction) { axis } else { best })
}

/// The nearest of the 24 rotations that take axes to axes.
pub(crate) fn nearest_axis_rotation(rotation: Quat) -> Quat {
    let y = nearest_axis(rotation * Vec3::Y);
    let x = (rotation * Vec3::X).reject_from_normalized(y);
    frame(nearest_axis(x), y)
}

/// The rotation that best takes the first vector of each pair to the second, and of equally good ones the smallest.
pub(crate) fn best_fit_rotation(pairs: &[(Vec3, Vec3)]) -> Quat {
    let mut covariance = Mat3A::ZERO;
    for &(from, to) in pairs {
        covariance += Mat3A::from_cols((to * from.x).into(), (to * from.y).into(), (to * from.z).into());
    }
    let size: f32 = pairs.iter().map(|(from, to)| from.length() * to.length()).sum();
    if !size.is_normal() {
        return Quat::IDENTITY;
    }
    covariance *= size.recip();

    // Vectors along one line leave the turn about it open, and those in a plane the sign of its normal.
    let (from, to) = pairs.iter().copied().max_by(|a, b| a.0.length().total_cmp(&b.0.length())).unwrap_or_default();
    let [x, y, z] = [covariance.x_axis, covariance.y_axis, covariance.z_axis];
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let flatness = cofactors.to_cols_array().iter().map(|entry| entry * entry).sum::<f32>().sqrt();
    if flatness < 2e-3 {
        return rotation_arc(from, to);
    }
    polar_decompose(covariance + cofactors * flatness.recip()).0
}

/// The value that this share of `values` lies below.
pub(crate) fn percentile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
    let index = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_is_found_from_vectors_in_space_or_in_a_plane() {
        let rotation = Quat::from_scaled_axis(Vec3::new(2.0, -1.0, 0.7));
        let vectors = [Vec3::X, Vec3::new(1.0, 0.3, 0.0), Vec3::new(0.2, 0.1, -0.5)];
        for count in [2, 3] {
            let pairs: Vec<_> = vectors[..count].iter().map(|&vector| (vector, rotation * vector * 3.0)).collect();
            assert!(best_fit_rotation(&pairs).angle_between(rotation) < 2e-3);
        }
        let swing = best_fit_rotation(&[(Vec3::X, Vec3::Y), (Vec3::X * 0.5, Vec3::Y)]);
        assert!(swing.abs_diff_eq(Quat::from_rotation_z(PI / 2.0), 1e-5));
    }
}
