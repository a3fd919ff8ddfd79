//! Sixteen lanes, with AVX-512.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::lanes::{Kernel, Lanes, refine_recip_sqrt};

#[target_feature(enable = "avx512f")]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Avx512>();
}

/// Private, so that only a kernel under [`run`] can use one.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx512(__m512);

// SAFETY: it is sixteen floats, with no padding.
unsafe impl Zeroable for Avx512 {}
// SAFETY: as above.
unsafe impl Pod for Avx512 {}

/// Calls intrinsics that touch no memory.
macro_rules! avx512 {
    ($intrinsics:expr) => {
        // SAFETY: an `Avx512` is used only under `run`, whose caller has checked the processor.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Avx512 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx512!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm512_add_ps);
operator!(Sub, sub, _mm512_sub_ps);
operator!(Mul, mul, _mm512_mul_ps);
operator!(Div, div, _mm512_div_ps);

impl Lanes for Avx512 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx512!(_mm512_set1_ps(value)))
    }

    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> Vec4) -> Self {
        let [a, b, c, d] = [quad(0).into(), quad(4).into(), quad(8).into(), quad(12).into()];
        avx512!({
            let half = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(a), b);
            Self(_mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(half, c), d))
        })
    }

    #[inline(always)]
    fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; 4]) -> [Self; 4] {
        avx512!({
            let (ab_low, ab_high) = (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
            [
                Self(_mm512_shuffle_ps::<0x44>(ab_low, cd_low)),
                Self(_mm512_shuffle_ps::<0xEE>(ab_low, cd_low)),
                Self(_mm512_shuffle_ps::<0x44>(ab_high, cd_high)),
                Self(_mm512_shuffle_ps::<0xEE>(ab_high, cd_high)),
            ]
        })
    }

    #[inline(always)]
    fn broadcast_in_quads(self) -> [Self; 4] {
        avx512!([
            Self(_mm512_permute_ps::<0x00>(self.0)),
            Self(_mm512_permute_ps::<0x55>(self.0)),
            Self(_mm512_permute_ps::<0xAA>(self.0)),
            Self(_mm512_permute_ps::<0xFF>(self.0)),
        ])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx512!(_mm512_fmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        Self(avx512!(_mm512_fmsub_ps(self.0, factor.0, subtrahend.0)))
    }

    #[inline(always)]
    fn neg_mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx512!(_mm512_fnmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx512!(_mm512_sqrt_ps(self.0)))
    }

    /// An estimate of 14 bits and one Newton step take a third as long as a root and a division.
    #[inline(always)]
    fn recip_sqrt(self) -> Self {
        refine_recip_sqrt(self, Self(avx512!(_mm512_rsqrt14_ps(self.0))))
    }

    #[inline(always)]
    fn zip_quads(self, Self(other): Self) -> [Self; 2] {
        avx512!({
            let low = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            [Self(_mm512_permutex2var_ps(self.0, low, other)), Self(_mm512_permutex2var_ps(self.0, high, other))]
        })
    }

    #[inline(always)]
    fn all_less(self, limit: Self) -> bool {
        avx512!(_mm512_cmplt_ps_mask(self.0, limit.0)) == u16::MAX
    }

    #[inline(always)]
    fn select_less(self, limit: Self, less: Self, otherwise: Self) -> Self {
        Self(avx512!(_mm512_mask_blend_ps(_mm512_cmplt_ps_mask(self.0, limit.0), otherwise.0, less.0)))
    }
}
