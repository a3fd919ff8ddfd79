//! Sixteen lanes on any processor, so that tests reach the kernels' logic at the width of AVX-512.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::lanes::Lanes;

/// It has the size and the alignment of an AVX-512 register.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Emulated16([Vec4; 4]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Emulated16 {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(from_fn(|quad| self.0[quad].$method(other.0[quad])))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl Lanes for Emulated16 {
    fn splat(value: f32) -> Self {
        Self([Vec4::splat(value); 4])
    }

    fn from_quads(quad: impl Fn(usize) -> Vec4) -> Self {
        Self([0, 4, 8, 12].map(quad))
    }

    fn transpose(rows: [Self; 4]) -> [Self; 4] {
        from_fn(|column| Self(from_fn(|quad| Vec4::from(rows.map(|row| row.0[quad][column])))))
    }

    fn broadcast_in_quads(self) -> [Self; 4] {
        from_fn(|lane| Self(self.0.map(|quad| Vec4::splat(quad[lane]))))
    }

    /// Fused, as with AVX-512 and with NEON.
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(from_fn(|quad| self.0[quad].mul_add(factor.0[quad], addend.0[quad])))
    }

    fn sqrt(self) -> Self {
        Self(self.0.map(Vec4::sqrt))
    }

    fn zip_quads(self, other: Self) -> [Self; 2] {
        [0, 2].map(|first| Self([self.0[first], other.0[first], self.0[first + 1], other.0[first + 1]]))
    }

    fn select_less(self, limit: Self, less: Self, otherwise: Self) -> Self {
        Self(from_fn(|quad| self.0[quad].select_less(limit.0[quad], less.0[quad], otherwise.0[quad])))
    }

    fn all_less(self, limit: Self) -> bool {
        (0..4).all(|quad| self.0[quad].all_less(limit.0[quad]))
    }
}
