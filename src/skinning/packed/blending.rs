//! The ways to blend the bones of a block and transform its vertices. `skinning/blend.rs` has each for one vertex.

use bytemuck::Pod;
use glam::{Affine3A, Vec3, Vec4};

use super::chunk::{Block, BlockVertices};
use crate::math::simd::Lanes;
use crate::math::simd::wide::{self, Matrix};
use crate::skinning::DecomposedBone;

/// A position and its handedness; then a normal, and the factor that gives it unit length. Until it is normalised, it
/// lacks that factor, and has a determinant in place of the handedness.
pub(super) type Skinned<L> = [[L; 4]; 2];

pub(in crate::skinning) trait Blending {
    /// Whether it is worth compiling once more for each small number of bones.
    const UNROLLS: bool = false;

    /// A bone in every lane. It is made once for all blocks, so that blending takes one instruction for each element.
    type Bone<L: Lanes>: Pod;

    fn broadcast<L: Lanes>(&self, palette: &[Affine3A], slot: usize, bone: &mut Self::Bone<L>);

    fn transform<L: Lanes>(
        &self,
        bones: &[Self::Bone<L>],
        block: &Block<L>,
        vertices: &BlockVertices<L>,
        out: &mut Skinned<L>,
    );
}

pub(in crate::skinning) struct Linear;

impl Blending for Linear {
    const UNROLLS: bool = true;
    type Bone<L: Lanes> = Matrix<L>;

    #[inline(always)]
    fn broadcast<L: Lanes>(&self, palette: &[Affine3A], slot: usize, bone: &mut Matrix<L>) {
        broadcast_matrix(&palette[slot], bone);
    }

    #[inline(always)]
    fn transform<L: Lanes>(
        &self,
        bones: &[Matrix<L>],
        block: &Block<L>,
        vertices: &BlockVertices<L>,
        out: &mut Skinned<L>,
    ) {
        transform(&weighted_sum(bones, 0, block), vertices, out);
    }
}

/// It holds the palette's bones, decomposed.
#[derive(Clone, Copy)]
pub(in crate::skinning) struct DualQuaternion<'a>(pub &'a [DecomposedBone]);

/// Where a broadcast bone has its real part, its dual part, and the three rows of its stretch. For the methods that also
/// blend linearly, the three rows of its matrix follow.
const REAL: usize = 0;
const DUAL: usize = 1;
const STRETCH: usize = 2;
const MATRIX: usize = 5;

impl DualQuaternion<'_> {
    #[inline(always)]
    fn broadcast_parts<L: Lanes>(&self, slot: usize, parts: &mut [[L; 4]]) {
        let DecomposedBone { rigid, stretch } = &self.0[slot];
        parts[REAL] = wide::splat(bytemuck::cast_ref(&rigid.real));
        parts[DUAL] = wide::splat(bytemuck::cast_ref(&rigid.dual));
        broadcast_columns(bytemuck::cast_ref::<_, [[f32; 4]; 3]>(stretch), &mut parts[STRETCH..MATRIX]);
    }

    /// The weighted sums of the real parts and of the dual parts.
    #[inline(always)]
    fn rigid_sum<L: Lanes, const N: usize>(&self, bones: &[[[L; 4]; N]], block: &Block<L>) -> ([L; 4], [L; 4]) {
        let zero = L::zeroed();
        // q and -q are one rotation, and each must be in the hemisphere of the heaviest, or it would take the long path.
        // Of two, either will do.
        let pivot: [L; 4] = match block.bones {
            [first] | [first, _] => bones[*first as usize][REAL],
            _ => wide::gather(|lane| self.0[block.heaviest_slots[lane] as usize].rigid.real.into()),
        };
        let (mut real, mut dual) = ([zero; 4], [zero; 4]);
        for (&bone, &weight) in block.bones.iter().zip(block.weights) {
            let bone = &bones[bone as usize];
            let weight = wide::dot(bone[REAL], pivot).select_less(zero, zero - weight, weight);
            add_weighted(&mut real, bone[REAL], weight);
            add_weighted(&mut dual, bone[DUAL], weight);
        }
        (real, dual)
    }
}

impl Blending for DualQuaternion<'_> {
    type Bone<L: Lanes> = [[L; 4]; MATRIX];

    #[inline(always)]
    fn broadcast<L: Lanes>(&self, _: &[Affine3A], slot: usize, bone: &mut Self::Bone<L>) {
        self.broadcast_parts(slot, bone);
    }

    #[inline(always)]
    fn transform<L: Lanes>(
        &self,
        bones: &[Self::Bone<L>],
        block: &Block<L>,
        vertices: &BlockVertices<L>,
        out: &mut Skinned<L>,
    ) {
        transform(&stretch_sum(bones, block), vertices, out);
        let (real @ [axis @ .., w], [dual @ .., dual_w]) = self.rigid_sum(bones, block);
        // Kavan's form, which needs no matrix: v + 2 (r x (r x v + w v + d) + w d - dual_w r), for a unit `real`.
        let factor = L::splat(2.0) / wide::dot(real, real);
        let [[position @ .., _], [normal @ .., _]] = *out;
        let (mut inner, mut inner_normal, mut translation) = (dual, normal, dual);
        for index in 0..3 {
            inner[index] = w.mul_add(position[index], dual[index]);
            inner_normal[index] = w * normal[index];
            translation[index] = w.mul_sub(dual[index], dual_w * axis[index]);
        }
        let motion = wide::cross_add(axis, wide::cross_add(axis, position, inner), translation);
        let turn = wide::cross(axis, wide::cross_add(axis, normal, inner_normal));
        for index in 0..3 {
            out[0][index] = motion[index].mul_add(factor, position[index]);
            out[1][index] = turn[index].mul_add(factor, normal[index]);
        }
    }
}

/// The methods that take some of each of the two others.
pub(in crate::skinning) struct Combined<'a> {
    pub dual_quaternion: DualQuaternion<'a>,
    pub combination: Combination<'a>,
}

/// Each has an entry for each vertex of the chunk.
pub(in crate::skinning) enum Combination<'a> {
    /// A linear interpolation, by this weight of dual quaternions. It is zero past the end.
    Mixed(&'a [f32]),
    /// The vertex rotates as under dual quaternions, about this centre, which moves as under linear blending.
    AboutCentres(&'a [Vec3]),
}

impl Blending for Combined<'_> {
    type Bone<L: Lanes> = [[L; 4]; MATRIX + 3];

    #[inline(always)]
    fn broadcast<L: Lanes>(&self, palette: &[Affine3A], slot: usize, bone: &mut Self::Bone<L>) {
        self.dual_quaternion.broadcast_parts(slot, bone);
        broadcast_matrix(&palette[slot], &mut bone[MATRIX..]);
    }

    #[inline(always)]
    fn transform<L: Lanes>(
        &self,
        bones: &[Self::Bone<L>],
        block: &Block<L>,
        vertices: &BlockVertices<L>,
        out: &mut Skinned<L>,
    ) {
        let (real, dual) = self.dual_quaternion.rigid_sum(bones, block);
        let translation =
            wide::scaled(wide::quat_times(dual, wide::conjugate(real)), L::splat(2.0) / wide::dot(real, real));
        let mut matrix = wide::from_translation_rotation(translation, real);
        let stretch = stretch_sum(bones, block);
        for row in &mut matrix {
            *row = wide::row_times(*row, &stretch);
        }

        let rows = matrix.iter_mut().zip(weighted_sum(bones, MATRIX, block));
        match self.combination {
            Combination::Mixed(weights) => {
                let weight_of_lane = |lane: usize| weights.get(block.vertex(lane)).copied().unwrap_or(0.0);
                let [weight, ..] = wide::gather(|lane| Vec4::splat(weight_of_lane(lane)));
                for (row, linear) in rows {
                    *row = wide::lerp(linear, *row, weight);
                }
            }
            Combination::AboutCentres(centres) => {
                let [x, y, z, one] = wide::gather(|lane| centres[block.vertex(lane)].extend(1.0));
                for (row, linear) in rows {
                    row[3] = wide::dot(linear, [x, y, z, one]) - wide::dot([row[0], row[1], row[2]], [x, y, z]);
                }
            }
        }
        transform(&matrix, vertices, out);
    }
}

/// As `DeformedVertex::from_jacobian`, but for normalising. Each result is written as soon as it can be, since with
/// sixteen registers there is not one to spare.
#[inline(always)]
fn transform<L: Lanes>(matrix: &Matrix<L>, [position, normal]: &BlockVertices<L>, [moved, turned]: &mut Skinned<L>) {
    let mut rows = [[L::zeroed(); 3]; 3];
    for (axis, &[x, y, z, translation]) in matrix.iter().enumerate() {
        moved[axis] = x.mul_add(position[0], y.mul_add(position[1], z.mul_add(position[2], translation)));
        rows[axis] = [x, y, z];
    }
    // The cofactors times the normal are three triple products, of which two share a cross product.
    let cofactor_row = wide::cross(rows[1], rows[2]);
    moved[3] = wide::dot(cofactor_row, rows[0]);
    turned[0] = wide::dot(cofactor_row, *normal);
    let shared = wide::cross(rows[0], *normal);
    turned[1] = wide::dot(shared, rows[2]);
    turned[2] = L::zeroed() - wide::dot(shared, rows[1]);
}

#[inline(always)]
fn broadcast_matrix<L: Lanes>(matrix: &Affine3A, rows: &mut [[L; 4]]) {
    broadcast_columns(bytemuck::cast_ref::<_, [[f32; 4]; 4]>(matrix), rows);
}

#[inline(always)]
fn broadcast_columns<L: Lanes>(columns: &[[f32; 4]], rows: &mut [[L; 4]]) {
    for (axis, row) in rows.iter_mut().enumerate() {
        for (element, column) in row.iter_mut().zip(columns) {
            *element = L::splat(column[axis]);
        }
    }
}

/// The weighted sum of the stretches, which have no translation.
#[inline(always)]
fn stretch_sum<L: Lanes, const N: usize>(bones: &[[[L; 4]; N]], block: &Block<L>) -> Matrix<L> {
    let mut sum = weighted_sum(bones, STRETCH, block);
    for row in &mut sum {
        row[3] = L::zeroed();
    }
    sum
}

/// The weighted sum of the matrices that start at `first_row` in each of the block's bones.
#[inline(always)]
fn weighted_sum<L: Lanes, const N: usize>(bones: &[[[L; 4]; N]], first_row: usize, block: &Block<L>) -> Matrix<L> {
    let mut sum = [[L::zeroed(); 4]; 3];
    for (sum, &row) in sum.iter_mut().zip(&bones[block.bones[0] as usize][first_row..]) {
        *sum = wide::scaled(row, block.weights[0]);
    }
    for index in 1..block.bones.len() {
        for (sum, &row) in sum.iter_mut().zip(&bones[block.bones[index] as usize][first_row..]) {
            add_weighted(sum, row, block.weights[index]);
        }
    }
    sum
}

#[inline(always)]
fn add_weighted<L: Lanes>(sum: &mut [L; 4], addend: [L; 4], weight: L) {
    for index in 0..4 {
        sum[index] = addend[index].mul_add(weight, sum[index]);
    }
}
