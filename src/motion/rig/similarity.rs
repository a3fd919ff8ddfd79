//! A rotation, a uniform scale and a translation, which compose without shear.

use std::ops::Mul;

use glam::{Affine3A, Quat, Vec3};

use crate::animation::Skeleton;
use crate::math::Transform;

/// A mirror is a negative scale, so the rotation is always a proper one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Similarity {
    pub rotation: Quat,
    pub translation: Vec3,
    pub scale: f32,
}

impl Similarity {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3::ZERO, scale: 1.0 };

    pub fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// An uneven scale is averaged.
    #[inline]
    pub fn from_transform(Transform { translation, rotation, scale }: Transform) -> Self {
        let size = (scale.abs().element_sum() / 3.0).max(f32::EPSILON);
        if scale.min_element() >= 0.0 {
            return Self { rotation, translation, scale: size };
        }
        Self {
            rotation: rotation * mirror_rotation(scale),
            translation,
            scale: size * scale.signum().element_product(),
        }
    }

    /// The inverse of [`from_transform`](Self::from_transform), with the mirror and the proportions of `rest`.
    #[inline]
    pub fn to_transform(self, rest: &Transform) -> Transform {
        let scale = rest.scale * (self.scale / Self::from_transform(*rest).scale);
        Transform { translation: self.translation, rotation: Self::unmirrored(self.rotation, rest.scale), scale }
    }

    /// The rotation of a transform with this scale, given that of its similarity.
    #[inline]
    pub fn unmirrored(rotation: Quat, scale: Vec3) -> Quat {
        if scale.min_element() >= 0.0 { rotation } else { rotation * mirror_rotation(scale).conjugate() }.normalize()
    }

    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.scale), self.rotation, self.translation)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let (rotation, scale) = (self.rotation.conjugate(), self.scale.recip());
        Self { rotation, translation: rotation * self.translation * -scale, scale }
    }

    #[inline]
    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.rotation * point * self.scale + self.translation
    }

    /// Each node's world transform, given its transform relative to its parent.
    pub fn world_pose(skeleton: &Skeleton, locals: impl IntoIterator<Item = Transform>) -> Vec<Self> {
        let mut world: Vec<Self> = Vec::with_capacity(skeleton.len());
        for (node, local) in skeleton.nodes().zip(locals) {
            let parent = skeleton.parent(node).map_or(Self::IDENTITY, |parent| world[parent.index()]);
            world.push(parent * Self::from_transform(local));
        }
        world
    }
}

impl Mul for Similarity {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self {
            rotation: self.rotation * inner.rotation,
            translation: self.transform_point(inner.translation),
            scale: self.scale * inner.scale,
        }
    }
}

/// What is left of a scale's signs once a reflection through the origin is taken out: a half turn, or nothing.
#[inline]
fn mirror_rotation(scale: Vec3) -> Quat {
    let signs = scale.signum() * scale.signum().element_product();
    if signs == Vec3::ONE { Quat::IDENTITY } else { Quat::from_vec4(signs.max(Vec3::ZERO).extend(0.0)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mirror_is_kept_both_ways() {
        for signs in 0..8 {
            let scale = Vec3::from([1, 2, 4].map(|bit| if signs & bit == 0 { 2.0 } else { -2.0 }));
            let transform = Transform { translation: Vec3::X, rotation: Quat::from_rotation_y(0.4), scale };
            let similarity = Similarity::from_transform(transform);
            assert!(similarity.to_affine().abs_diff_eq(transform.to_affine(), 1e-5), "{scale}");
            assert!(
                similarity.to_transform(&transform).to_affine().abs_diff_eq(transform.to_affine(), 1e-5),
                "{scale}"
            );
        }
    }
}
