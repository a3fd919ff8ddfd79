//! Runs a SIMD kernel on the widest registers that the processor has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod memory;
mod portable;
pub(crate) mod wide;

use glam::Vec4;

pub(crate) use self::lanes::{Kernel, Lanes, MAX_LANES};
pub(crate) use self::memory::{AlignedFloats, finish_streaming, prefetch, stream};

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
    /// The number of lanes that [`run`](Self::run) gives a kernel.
    pub(crate) fn width(self) -> usize {
        struct Measure<'a>(&'a mut usize);

        impl Kernel for Measure<'_> {
            fn run<L: Lanes>(self) {
                *self.0 = L::WIDTH;
            }
        }
        let mut width = 0;
        self.run(Measure(&mut width));
        width
    }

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
