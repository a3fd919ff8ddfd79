//! A transform kept as translation, rotation and scale, which is the form that interpolates well.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::matrix::polar_decompose;

/// Scales a point, then rotates it, then translates it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first. It may be non-uniform, negative or zero.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Only translates.
    pub fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Decomposes a matrix. Shear is lost; a mirror becomes a negative X scale.
    pub fn from_affine(matrix: Affine3A) -> Self {
        let (rotation, stretch) = polar_decompose(matrix.matrix3);
        let scale = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z);
        Self { translation: matrix.translation.into(), rotation, scale }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        let Mat3A { x_axis, y_axis, z_axis } = Mat3A::from_quat(self.rotation);
        Affine3A::from_cols(
            x_axis * self.scale.x,
            y_axis * self.scale.y,
            z_axis * self.scale.z,
            self.translation.into(),
        )
    }

    /// Moves towards `other` by `weight`, rotating the short way round.
    pub fn lerp(self, other: Self, weight: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, weight),
            rotation: self.rotation.slerp(other.rotation, weight).normalize(),
            scale: self.scale.lerp(other.scale, weight),
        }
    }

    /// Whether no component is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decomposing_keeps_mirrored_and_flattened_matrices() {
        let rotation = Quat::from_euler(glam::EulerRot::XYZ, 0.3, 2.0, -1.1);
        for scale in [[1.0, 2.0, 3.0], [1.0, -1.0, 1.0], [0.0, 2.0, 1.0], [0.0, 0.0, 4.0], [0.0; 3], [1e-6; 3]] {
            let scale = Vec3::from(scale);
            let matrix = Transform { translation: Vec3::X, rotation, scale }.to_affine();
            let again = Transform::from_affine(matrix).to_affine();
            assert!(again.abs_diff_eq(matrix, 1e-5 * scale.abs().max_element()), "{scale}: {again}");
        }
    }
}
