//! Skins the vertices that one bone moves. Every method moves them by that bone alone.
//!
//! They need no transposing: a position and its normal lie side by side in a register, as they do in the output, and so
//! do the columns of the bone and of its normal matrix.

use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::chunk::VertexPair;
use super::output::Output;
use crate::math::cofactors;
use crate::math::simd::Lanes;

/// How far from orthonormal a normal matrix may be by rounding alone.
const ROUNDING: f32 = 4e-6;

/// # Safety
///
/// The offsets must be valid for `out`.
#[inline(always)]
pub(super) unsafe fn skin_run<L: Lanes>(
    bone: &Affine3A,
    pairs: &[VertexPair],
    has_unit_normals: bool,
    offsets: &[[u32; 2]],
    out: &mut Output,
) {
    let cofactors = cofactors(&bone.matrix3);
    let handedness = if cofactors.x_axis.dot(bone.matrix3.x_axis) < 0.0 { -1.0 } else { 1.0 };
    let scaled = cofactors * (handedness * cofactors.x_axis.length_recip());
    let keeps_lengths = (scaled.transpose() * scaled).abs_diff_eq(Mat3A::IDENTITY, ROUNDING);
    // SAFETY: the caller vouches for the offsets.
    unsafe {
        if keeps_lengths && has_unit_normals {
            skin_pairs::<L, false>(&columns(bone, &scaled, handedness), pairs, offsets, out);
        } else {
            skin_pairs::<L, true>(&columns(bone, &(cofactors * handedness), handedness), pairs, offsets, out);
        }
    }
}

/// Each is for a position, and then for a normal.
#[inline(always)]
fn columns(bone: &Affine3A, normal_matrix: &Mat3A, handedness: f32) -> [[Vec4; 2]; 4] {
    let column = |axis: usize| [bone.matrix3.col(axis).extend(0.0), normal_matrix.col(axis).extend(0.0)];
    [column(0), column(1), column(2), [bone.translation.extend(handedness), Vec4::ZERO]]
}

/// # Safety
///
/// The offsets must be valid for `out`.
#[inline(always)]
unsafe fn skin_pairs<L: Lanes, const NORMALIZE: bool>(
    columns: &[[Vec4; 2]; 4],
    pairs: &[VertexPair],
    offsets: &[[u32; 2]],
    out: &mut Output,
) {
    let is_normal = [Vec4::ZERO, Vec3A::ONE.extend(0.0)];
    for (pair, offsets) in pairs.iter().zip(offsets) {
        let mut skinned = VertexPair::default();
        for first in (0..skinned.len()).step_by(L::WIDTH) {
            let source = L::load(&pair[first..]);
            let mut sum = alternating(&columns[3], first);
            for (coordinate, column) in source.broadcast_in_quads().into_iter().zip(&columns[..3]) {
                sum = coordinate.mul_add(alternating(column, first), sum);
            }
            if NORMALIZE {
                sum = normalized(sum, alternating(&is_normal, first), source);
            }
            skinned[first..][..L::WIDTH].copy_from_slice(bytemuck::cast_slice(&[sum]));
        }
        for (&vertex, &offset) in skinned.as_chunks().0.iter().zip(offsets) {
            // SAFETY: the caller vouches for the offset.
            unsafe { out.write(offset, vertex) };
        }
    }
}

/// The register that starts at the float `first`, of the two quads repeated in turns.
#[inline(always)]
fn alternating<L: Lanes>(quads: &[Vec4; 2], first: usize) -> L {
    L::from_quads(|lane| quads[(first + lane) / 4 % 2])
}

/// Gives unit length to the normals in `skinned`, which are where `is_normal` is 1. One that has collapsed is taken
/// from `source`.
#[inline(always)]
fn normalized<L: Lanes>(skinned: L, is_normal: L, source: L) -> L {
    let [x, y, z, _] = (skinned * skinned).broadcast_in_quads();
    let length_squared = x + y + z;
    let normals =
        L::splat(f32::MIN_POSITIVE).select_less(length_squared, skinned * length_squared.recip_sqrt(), source);
    L::zeroed().select_less(is_normal, normals, skinned)
}
