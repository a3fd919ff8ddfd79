//! The trait for values that a track can interpolate.

use std::ops::{Add, Mul};

use glam::{Quat, Vec2, Vec3, Vec4};

/// A value that a [`Track`](super::Track) can interpolate.
///
/// Any type that adds and scales can take the defaults: `impl Keyable for MyColour {}`.
pub trait Keyable: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    /// The value at the fraction `t` of the way to `other`.
    fn interpolate(self, other: Self, t: f32) -> Self {
        self * (1.0 - t) + other * t
    }

    /// Makes a valid value of a weighted sum, such as a point on a cubic curve. A quaternion gets unit length.
    fn normalized(self) -> Self {
        #[expect(deprecated, reason = "an implementation may override only the former name")]
        self.settled()
    }

    /// The former name of [`normalized`](Self::normalized), whose default calls this.
    #[deprecated(note = "renamed to `normalized`")]
    fn settled(self) -> Self {
        self
    }

    /// Of the equivalent forms of this value, such as `q` and `-q` for a rotation, the one nearest to `other`.
    fn aligned_with(self, _other: Self) -> Self {
        self
    }
}

impl Keyable for f32 {}
impl Keyable for Vec2 {}
impl Keyable for Vec3 {}
impl Keyable for Vec4 {}

impl Keyable for Quat {
    fn interpolate(self, other: Self, t: f32) -> Self {
        self.slerp(other, t).normalized()
    }

    fn normalized(self) -> Self {
        Vec4::from(self).try_normalize().map_or(Self::IDENTITY, Self::from_vec4)
    }

    fn settled(self) -> Self {
        self.normalized()
    }

    fn aligned_with(self, other: Self) -> Self {
        if self.dot(other) < 0.0 { -self } else { self }
    }
}
