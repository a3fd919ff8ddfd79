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
    let minus = L::splat(-1.0);
    [ay.mul_add(bz, az * by * minus), az.mul_add(bx, ax * bz * minus), ax.mul_add(by, ay * bx * minus)]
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

/// Shortest-path spherical interpolation. The quaternions need not have unit length.
///
/// With `a` half the angle between them and `s = 2t - 1`, the result is their mean times
/// `cos(s a) / cos(a)` plus half their difference times `sin(s a) / sin(a)`. Both factors are power
/// series in `sin²(a / 2)`, which is at most 0.15, so a few terms reach the precision of a float.
#[inline(always)]
pub(crate) fn slerp<L: Lanes>(from: [L; 4], to: [L; 4], t: L) -> [L; 4] {
    let (one, half) = (L::splat(1.0), L::splat(0.5));
    let sign = dot(from, to).select_less(L::zeroed(), L::splat(-1.0), one);
    let (from, to) = (scaled(from, one / dot(from, from).sqrt()), scaled(to, sign / dot(to, to).sqrt()));
    let cos = dot(from, to).mul_add(half, half).sqrt();
    let (s, sin_squared) = (t + t - one, (one - cos) * half);
    let (mut even, mut odd) = (one, one);
    for n in [6.0, 5.0, 4.0, 3.0, 2.0, 1.0] {
        even = ((L::splat((n - 1.0) * (n - 1.0)) - s * s) * L::splat(1.0 / (n * (n - 0.5))))
            .mul_add(sin_squared * even, one);
        odd = ((L::splat(n * n) - s * s) * L::splat(1.0 / (n * (n + 0.5)))).mul_add(sin_squared * odd, one);
    }
    // A rotation does not depend on its quaternion's length, so only the factors' ratio counts.
    lerp(from, to, (s * odd * cos / even).mul_add(half, half))
}

/// Rotates, then translates. The quaternion need not have unit length.
#[inline(always)]
pub(crate) fn from_translation_rotation<L: Lanes>(translation: [L; 4], rotation: [L; 4]) -> Matrix<L> {
    let (one, [x, y, z, w]) = (L::splat(1.0), rotation);
    let [x2, y2, z2, _] = scaled(rotation, L::splat(2.0) / dot(rotation, rotation));
    let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [one - (yy + zz), xy - wz, xz + wy, translation[0]],
        [xy + wz, one - (xx + zz), yz - wx, translation[1]],
        [xz - wy, yz + wx, one - (xx + yy), translation[2]],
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
