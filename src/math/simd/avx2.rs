//! Eight lanes, with AVX2 and FMA.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::lanes::{Kernel, Lanes, refine_recip_sqrt};

#[target_feature(enable = "avx2,fma")]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Avx2>();
}

/// Private, so that only a kernel under [`run`] can use one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256);

/// Calls intrinsics that touch no memory.
macro_rules! avx2 {
    ($intrinsics:expr) => {
        // SAFETY: an `Avx2` is used only under `run`, whose caller has checked the processor.
        unsafe { $intrinsics }
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Avx2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx2!($intrinsic(self.0, other.0)))
            }
        }
    };
}

operator!(Add, add, _mm256_add_ps);
operator!(Sub, sub, _mm256_sub_ps);
operator!(Mul, mul, _mm256_mul_ps);
operator!(Div, div, _mm256_div_ps);

impl Lanes for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx2!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> Vec4) -> Self {
        let (low, high) = (quad(0).into(), quad(4).into());
        Self(avx2!(_mm256_set_m128(high, low)))
    }

    #[inline(always)]
    fn transpose([Self(a), Self(b), Self(c), Self(d)]: [Self; 4]) -> [Self; 4] {
        avx2!({
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                Self(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
                Self(_mm256_shuffle_ps::<0xEE>(ab_low, cd_low)),
                Self(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
                Self(_mm256_shuffle_ps::<0xEE>(ab_high, cd_high)),
            ]
        })
    }

    #[inline(always)]
    fn broadcast_in_quads(self) -> [Self; 4] {
        avx2!([
            Self(_mm256_permute_ps::<0x00>(self.0)),
            Self(_mm256_permute_ps::<0x55>(self.0)),
            Self(_mm256_permute_ps::<0xAA>(self.0)),
            Self(_mm256_permute_ps::<0xFF>(self.0)),
        ])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx2!(_mm256_fmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn mul_sub(self, factor: Self, subtrahend: Self) -> Self {
        Self(avx2!(_mm256_fmsub_ps(self.0, factor.0, subtrahend.0)))
    }

    #[inline(always)]
    fn neg_mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx2!(_mm256_fnmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx2!(_mm256_sqrt_ps(self.0)))
    }

    /// An estimate of 12 bits, and one Newton step.
    #[inline(always)]
    fn recip_sqrt(self) -> Self {
        refine_recip_sqrt(self, Self(avx2!(_mm256_rsqrt_ps(self.0))))
    }

    #[inline(always)]
    fn zip_quads(self, Self(other): Self) -> [Self; 2] {
        avx2!([
            Self(_mm256_permute2f128_ps::<0x20>(self.0, other)),
            Self(_mm256_permute2f128_ps::<0x31>(self.0, other))
        ])
    }

    #[inline(always)]
    fn all_less(self, limit: Self) -> bool {
        avx2!(_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0))) == 0xFF
    }

    #[inline(always)]
    fn select_less(self, limit: Self, less: Self, otherwise: Self) -> Self {
        Self(avx2!(_mm256_blendv_ps(otherwise.0, less.0, _mm256_cmp_ps::<_CMP_LT_OQ>(self.0, limit.0))))
    }
}
