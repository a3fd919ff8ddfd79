//! The traits that let one kernel run at any SIMD width.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;
use glam::Vec4;

/// No [`Lanes`] has more lanes than this.
pub(crate) const MAX_LANES: usize = 16;

/// Work that can be done at any width. Only what is inlined into `run` gets the wide instructions,
/// so it and all that it calls with lanes must be `#[inline(always)]`.
pub(crate) trait Kernel {
    fn run<L: Lanes>(self);
}

/// A register of floats, made of one or more quads of four.
pub(crate) trait Lanes:
    Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The number of floats.
    const WIDTH: usize = size_of::<Self>() / size_of::<f32>();

    fn splat(value: f32) -> Self;

    /// Each quad is what `quad` gives for the index of its first lane.
    fn from_quads(quad: impl Fn(usize) -> Vec4) -> Self;

    /// Transposes the 4x4 matrix in each quad. It turns a vector for each item into a register for
    /// each coordinate, and back.
    fn transpose(rows: [Self; 4]) -> [Self; 4];

    /// Four registers, each with one lane of each quad repeated throughout that quad.
    fn broadcast_in_quads(self) -> [Self; 4];

    /// `self * factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// `self * factor - subtrahend`.
    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        self * factor - subtrahend
    }

    /// `addend - self * factor`.
    #[inline(always)]
    fn neg_mul_add(self, factor: Self, addend: Self) -> Self {
        addend - self * factor
    }

    fn sqrt(self) -> Self;

    /// Laid end to end, the results hold the first quad of `self`, the first of `other`, and so on in turns.
    fn zip_quads(self, other: Self) -> [Self; 2];

    /// One over the square root, of a normal number, to within a few units in the last place.
    #[inline(always)]
    fn recip_sqrt(self) -> Self {
        Self::splat(1.0) / self.sqrt()
    }

    /// In each lane, `if self < limit { less } else { otherwise }`.
    fn select_less(self, limit: Self, less: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.select_less(other, self, other)
    }

    /// Whether `self < limit` in every lane.
    fn all_less(self, limit: Self) -> bool;

    /// The quad whose first lane has this index.
    #[inline(always)]
    fn quad(self, first_lane: usize) -> Vec4 {
        bytemuck::cast_slice(&[self])[first_lane / 4]
    }

    /// The first [`WIDTH`](Self::WIDTH) of `values`.
    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::WIDTH]))
    }
}

/// One Newton step towards one over the root of `value`, which doubles the good bits of `estimate`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn refine_recip_sqrt<L: Lanes>(value: L, estimate: L) -> L {
    (value * estimate).mul_add(estimate, L::splat(-3.0)) * (estimate * L::splat(-0.5))
}
