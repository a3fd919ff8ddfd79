//! Structure-of-arrays vectors, quaternions and matrices: an item in each lane, a register for each coordinate.

use glam::Vec4;

use super::lanes::Lanes;

/// A 3x4 matrix, by rows.
pub(crate) type Matrix<L> = [[L; 4]; 3];

/// One vector in every lane.
#[inline(always)]
pub(crate) fn splat<L: Lanes>(vector: &Vec4) -> [L; 4] {
    [L::splat(vector.x), L::splat(vector.y), L::splat(vector.z), L::splat(vector.w)]
}

/// The vector that `of_lane` gives for each lane.
#[inline(always)]
pub(crate) fn gather<L: Lanes>(of_lane: impl Fn(usize) -> Vec4) -> [L; 4] {
    let mut vectors = [L::zeroed(); 4];
    for (offset, vector) in vectors.iter_mut().enumerate() {
        *vector = L::from_quads(|first| of_lane(first + offset));
    }
    L::transpose(vectors)
}

/// Hands each lane's index and vector to `store`.
#[inline(always)]
pub(crate) fn scatter<L: Lanes>(coordinates: [L; 4], mut store: impl FnMut(usize, Vec4)) {
    let vectors = L::transpose(coordinates);
    for lane in 0..L::WIDTH {
        store(lane, vectors[lane % 4].quad(lane - lane % 4));
    }
}

#[inline(always)]
pub(crate) fn dot<L: Lanes, const N: usize>(a: [L; N], b: [L; N]) -> L {
    let mut sum = a[0] * b[0];
    for index in 1..N {
        sum = a[index].mul_add(b[index], sum);
    }
    sum
}

#[inline(always)]
pub(crate) fn cross<L: Lanes>([ax, ay, az]: [L; 3], [bx, by, bz]: [L; 3]) -> [L; 3] {
    [ay.mul_sub(bz, az * by), az.mul_sub(bx, ax * bz), ax.mul_sub(by, ay * bx)]
}

/// The cross product of the first two, plus the third.
#[inline(always)]
pub(crate) fn cross_add<L: Lanes>([ax, ay, az]: [L; 3], [bx, by, bz]: [L; 3], [x, y, z]: [L; 3]) -> [L; 3] {
    [
        ay.mul_add(bz, az.neg_mul_add(by, x)),
        az.mul_add(bx, ax.neg_mul_add(bz, y)),
        ax.mul_add(by, ay.neg_mul_add(bx, z)),
    ]
}

#[inline(always)]
pub(crate) fn scaled<L: Lanes>([x, y, z, w]: [L; 4], factor: L) -> [L; 4] {
    [x * factor, y * factor, z * factor, w * factor]
}

#[inline(always)]
pub(crate) fn lerp<L: Lanes>(mut from: [L; 4], to: [L; 4], t: L) -> [L; 4] {
    for index in 0..4 {
        from[index] = (to[index] - from[index]).mul_add(t, from[index]);
    }
    from
}

#[inline(always)]
pub(crate) fn conjugate<L: Lanes>([x, y, z, w]: [L; 4]) -> [L; 4] {
    let zero = L::zeroed();
    [zero - x, zero - y, zero - z, w]
}

/// The product of two quaternions.
#[inline(always)]
pub(crate) fn quat_times<L: Lanes>([ax, ay, az, aw]: [L; 4], [bx, by, bz, bw]: [L; 4]) -> [L; 4] {
    let [x, y, z] = cross([ax, ay, az], [bx, by, bz]);
    [
        aw.mul_add(bx, ax.mul_add(bw, x)),
        aw.mul_add(by, ay.mul_add(bw, y)),
        aw.mul_add(bz, az.mul_add(bw, z)),
        aw.mul_sub(bw, dot([ax, ay, az], [bx, by, bz])),
    ]
}

/// Shortest-path spherical interpolation, by one fraction `t` in each lane.
///
/// With `a` half the angle between two quaternions and `s = 2t - 1`, the result is their mean times
/// `cos(s a) / cos(a)` plus half their difference times `sin(s a) / sin(a)`. Both factors are power
/// series in `sin²(a / 2)`, which is at most 0.15, so a few terms reach the precision of a float.
pub(crate) struct Slerp<L> {
    /// The coefficients of the series for `cos(s a)`, the lowest first.
    even: [L; SLERP_TERMS],
    /// Those for `sin(s a) / sin(a)`.
    odd: [L; SLERP_TERMS],
}

const SLERP_TERMS: usize = 7;

impl<L: Lanes> Slerp<L> {
    #[inline(always)]
    pub fn new(t: L) -> Self {
        let s = t + t - L::splat(1.0);
        let (mut even, mut odd) = ([L::splat(1.0); SLERP_TERMS], [s; SLERP_TERMS]);
        for term in 1..SLERP_TERMS {
            let n = term as f32;
            even[term] = even[term - 1] * (L::splat((n - 1.0) * (n - 1.0)) - s * s) * L::splat(1.0 / (n * (n - 0.5)));
            odd[term] = odd[term - 1] * (L::splat(n * n) - s * s) * L::splat(1.0 / (n * (n + 0.5)));
        }
        Self { even, odd }
    }

    /// The quaternions need not have unit length, and the result has not.
    #[inline(always)]
    pub fn between(&self, from: [L; 4], to: [L; 4]) -> [L; 4] {
        let (one, half) = (L::splat(1.0), L::splat(0.5));
        let product = dot(from, to);
        let sign = product.select_less(L::zeroed(), L::splat(-1.0), one);
        let (from_scale, to_scale) = (dot(from, from).recip_sqrt(), dot(to, to).recip_sqrt() * sign);
        let cos = (product * half * from_scale).mul_add(to_scale, half).sqrt();
        let sin_squared = cos.neg_mul_add(half, half);
        let (mut even, mut odd) = (self.even[SLERP_TERMS - 1], self.odd[SLERP_TERMS - 1]);
        for term in (0..SLERP_TERMS - 1).rev() {
            even = even.mul_add(sin_squared, self.even[term]);
            odd = odd.mul_add(sin_squared, self.odd[term]);
        }
        // A rotation does not depend on its quaternion's length, so both factors are multiplied by `2 cos(a)`.
        let (from_weight, to_weight) = (odd.neg_mul_add(cos, even) * from_scale, odd.mul_add(cos, even) * to_scale);
        let mut result = scaled(from, from_weight);
        for index in 0..4 {
            result[index] = to[index].mul_add(to_weight, result[index]);
        }
        result
    }
}

/// Rotates, then translates. The quaternion need not have unit length.
#[inline(always)]
pub(crate) fn from_translation_rotation<L: Lanes>(translation: [L; 4], rotation: [L; 4]) -> Matrix<L> {
    let (one, [x, y, z, w]) = (L::splat(1.0), rotation);
    let [x2, y2, z2, _] = scaled(rotation, L::splat(2.0) / dot(rotation, rotation));
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let (without_x, without_y) = (x.neg_mul_add(x2, one), y.neg_mul_add(y2, one));
    [
        [z.neg_mul_add(z2, without_y), x.mul_sub(y2, wz), x.mul_add(z2, wy), translation[0]],
        [x.mul_add(y2, wz), z.neg_mul_add(z2, without_x), y.mul_sub(z2, wx), translation[1]],
        [x.mul_sub(z2, wy), y.mul_add(z2, wx), y.neg_mul_add(y2, without_x), translation[2]],
    ]
}

/// One row of a product: that row of the left matrix, times the right matrix.
#[inline(always)]
pub(crate) fn row_times<L: Lanes>([x, y, z, w]: [L; 4], [a, b, c]: &Matrix<L>) -> [L; 4] {
    [
        dot([x, y, z], [a[0], b[0], c[0]]),
        dot([x, y, z], [a[1], b[1], c[1]]),
        dot([x, y, z], [a[2], b[2], c[2]]),
        x.mul_add(a[3], y.mul_add(b[3], z.mul_add(c[3], w))),
    ]
}
