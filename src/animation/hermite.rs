//! The cubic Hermite curve between two keys.

use super::Keyable;

/// Its methods take the fraction of the way, from 0 to 1. Tangents are changes for each second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hermite<T> {
    pub from: T,
    /// At `from`.
    pub out_tangent: T,
    /// At `to`.
    pub in_tangent: T,
    pub to: T,
    pub seconds: f32,
}

impl<T: Keyable> Hermite<T> {
    /// The value, not yet [`normalized`](Keyable::normalized).
    pub fn at(&self, t: f32) -> T {
        let smoothstep = t * t * (3.0 - 2.0 * t);
        let tangent_scale = self.seconds * t * (1.0 - t);
        let without_tangents = self.from * (1.0 - smoothstep) + self.to * smoothstep;
        without_tangents + self.out_tangent * (tangent_scale * (1.0 - t)) + self.in_tangent * (-tangent_scale * t)
    }

    /// The two inner control points of its Bézier form. With its ends, they enclose the curve.
    pub fn control_points(&self) -> [T; 2] {
        [self.from + self.out_tangent * (self.seconds / 3.0), self.to + self.in_tangent * (-self.seconds / 3.0)]
    }

    /// The change for each second.
    pub fn slope(&self, t: f32) -> T {
        let without_tangents = (self.to + self.from * -1.0) * (6.0 * t * (1.0 - t) / self.seconds);
        without_tangents + self.out_tangent * ((1.0 - t) * (1.0 - 3.0 * t)) + self.in_tangent * (t * (3.0 * t - 2.0))
    }
}
