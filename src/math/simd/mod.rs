//! Kernels written once, and run on the widest registers that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
pub(crate) mod wide;

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// No [`Lanes`] has more lanes than this.
pub(crate) const MOST_LANES: usize = 16;

/// Which instructions posing and skinning use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Simd {
    /// The fastest that the processor has, AVX-512 included.
    #[default]
    Best,
    /// Eight lanes, where the processor has AVX2 and FMA; else the portable ones.
    Avx2,
    /// Four lanes: SSE2 on x86-64 and NEON on ARM.
    Portable,
}

impl Simd {
    pub(crate) fn run(self, kernel: impl Kernel) {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Best && is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature.
            return unsafe { avx512::run(kernel) };
        }
        #[cfg(target_arch = "x86_64")]
        if self != Self::Portable && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has both features.
            return unsafe { avx2::run(kernel) };
        }
        kernel.run::<Vec4>();
    }
}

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
    fn spread(self) -> [Self; 4];

    /// `self * factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    fn sqrt(self) -> Self;

    /// Laid end to end, the results hold the first quad of `self`, the first of `other`, and so on in turns.
    fn zip_quads(self, other: Self) -> [Self; 2];

    /// One over the square root, of a normal number, to within a few units in the last place.
    #[inline(always)]
    fn recip_sqrt(self) -> Self {
        Self::splat(1.0) / self.sqrt()
    }

    /// In each lane, `if self < limit { less } else { otherwise }`.
    fn if_less(self, limit: Self, less: Self, otherwise: Self) -> Self;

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
fn refine_recip_sqrt<L: Lanes>(value: L, estimate: L) -> L {
    (value * estimate).mul_add(estimate, L::splat(-3.0)) * (estimate * L::splat(-0.5))
}

/// Starts fetching memory that is about to be written. Uncached device memory is left alone.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(items)).step_by(size_of::<CacheLine>()) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().cast::<i8>().wrapping_add(offset)) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}

/// Memory for registers of any width, kept from one run of a kernel to the next.
#[derive(Default)]
pub(crate) struct Registers(Vec<CacheLine>);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; 16]);

impl Registers {
    /// `count` items, which hold whatever was there before.
    pub fn take<T: Pod>(&mut self, count: usize) -> &mut [T] {
        let bytes = count * size_of::<T>();
        self.0.resize(self.0.len().max(bytes.div_ceil(size_of::<CacheLine>())), CacheLine::zeroed());
        bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(&mut self.0)[..bytes])
    }
}
