//! The three ways to blend bones into one vertex's transform. `shaders/deform.glsl` and the SIMD kernel mirror them.

use glam::{Affine3A, Mat3A};

use crate::math::{DualQuat, polar_decompose};
use crate::model::Influence;

/// A bone as a stretch, which holds its scale, shear and mirror, and then a rigid transform.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DecomposedBone {
    pub rigid: DualQuat,
    pub stretch: Mat3A,
}

impl DecomposedBone {
    pub fn new(bone: &Affine3A) -> Self {
        let (rotation, stretch) = polar_decompose(bone.matrix3);
        Self { rigid: DualQuat::new(rotation, bone.translation.into()), stretch }
    }
}

/// Linear blend skinning: the weighted sum of the matrices.
#[inline]
pub(crate) fn linear(bones: &[Affine3A], influences: &[Influence]) -> Affine3A {
    influences
        .iter()
        .fold(Affine3A::ZERO, |sum, influence| add_weighted(&sum, &bones[influence.joint as usize], influence.weight))
}

/// Dual-quaternion skinning (Kavan et al. 2007), after the blended stretch.
#[cfg(any(test, feature = "vulkan"))]
#[inline]
pub(super) fn dual_quaternion(bones: &[DecomposedBone], influences: &[Influence]) -> Affine3A {
    let heaviest = bones[influences[0].joint as usize].rigid.real;
    let (mut rigid, mut stretch) = (DualQuat::ZERO, Mat3A::ZERO);
    for influence in influences {
        let bone = &bones[influence.joint as usize];
        // q and -q are one rotation; the one in the opposite hemisphere would take the long path.
        let sign = if bone.rigid.real.dot(heaviest) < 0.0 { -1.0 } else { 1.0 };
        rigid = rigid.add_weighted(bone.rigid, sign * influence.weight);
        stretch += bone.stretch * influence.weight;
    }
    let rigid = rigid.to_affine();
    Affine3A { matrix3: rigid.matrix3 * stretch, translation: rigid.translation }
}

/// A linear interpolation between the two methods.
#[cfg(any(test, feature = "vulkan"))]
#[inline]
pub(super) fn mixed(linear: &Affine3A, dual_quaternion: &Affine3A, dual_quaternion_weight: f32) -> Affine3A {
    let linear_part = add_weighted(&Affine3A::ZERO, linear, 1.0 - dual_quaternion_weight);
    add_weighted(&linear_part, dual_quaternion, dual_quaternion_weight)
}

/// Centre-of-rotation skinning (Le and Hodgins 2016): the vertex rotates as under dual quaternions,
/// about a centre that moves as under linear blending.
#[cfg(any(test, feature = "vulkan"))]
#[inline]
pub(super) fn about_centre(linear: &Affine3A, dual_quaternion: &Affine3A, centre: glam::Vec3A) -> Affine3A {
    let matrix3 = dual_quaternion.matrix3;
    Affine3A { matrix3, translation: linear.transform_point3a(centre) - matrix3 * centre }
}

#[inline]
fn add_weighted(sum: &Affine3A, bone: &Affine3A, weight: f32) -> Affine3A {
    Affine3A { matrix3: sum.matrix3 + bone.matrix3 * weight, translation: sum.translation + bone.translation * weight }
}
