//! Rigid transforms as dual quaternions.

use glam::{Affine3A, Quat, Vec3};

/// A rotation followed by a translation, in a form that stays rigid when blended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DualQuat {
    /// The rotation.
    pub real: Quat,
    /// Half the translation times the rotation.
    pub dual: Quat,
}

impl DualQuat {
    /// The start of a weighted sum.
    pub const ZERO: Self = Self { real: Quat::from_array([0.0; 4]), dual: Quat::from_array([0.0; 4]) };

    /// Rotates, then translates.
    pub fn new(rotation: Quat, translation: Vec3) -> Self {
        Self { real: rotation, dual: Quat::from_vec4(translation.extend(0.0)) * rotation * 0.5 }
    }

    /// `self + other * weight`.
    #[inline]
    pub fn add_weighted(self, other: Self, weight: f32) -> Self {
        Self { real: self.real + other.real * weight, dual: self.dual + other.dual * weight }
    }

    /// The rigid transform of a weighted sum. The sum need not have unit length.
    #[inline]
    pub fn to_affine(self) -> Affine3A {
        let scale = self.real.length_recip();
        let (real, dual) = (self.real * scale, self.dual * scale);
        Affine3A::from_rotation_translation(real, 2.0 * (dual * real.conjugate()).xyz())
    }
}
