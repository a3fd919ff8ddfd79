//! Four lanes on any processor: glam's own vector.

use glam::{Mat4, Vec4, Vec4Swizzles};

use super::lanes::Lanes;

impl Lanes for Vec4 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Vec4::splat(value)
    }

    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> Vec4) -> Self {
        quad(0)
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(a, b, c, d).transpose();
        [x_axis, y_axis, z_axis, w_axis]
    }

    #[inline(always)]
    fn broadcast_in_quads(self) -> [Self; 4] {
        [self.xxxx(), self.yyyy(), self.zzzz(), self.wwww()]
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        // Without the instruction, a fused one would be a call for each lane.
        if cfg!(target_arch = "aarch64") { Vec4::mul_add(self, factor, addend) } else { self * factor + addend }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Vec4::sqrt(self)
    }

    #[inline(always)]
    fn zip_quads(self, other: Self) -> [Self; 2] {
        [self, other]
    }

    #[inline(always)]
    fn all_less(self, limit: Self) -> bool {
        self.cmplt(limit).all()
    }

    #[inline(always)]
    fn select_less(self, limit: Self, less: Self, otherwise: Self) -> Self {
        Vec4::select(self.cmplt(limit), less, otherwise)
    }
}
