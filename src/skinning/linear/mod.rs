//! Linear blend skinning with one vertex in each SIMD lane.

mod packed;

use std::cell::Cell;

use self::packed::{BLOCK, Block, Pulls};
pub(super) use self::packed::{Bone, PackedMesh};
use super::{DeformedVertex, morph};
use crate::math::simd::wide::{self, Matrix};
use crate::math::simd::{Kernel, Lanes};
use crate::model::Mesh;

thread_local! {
    static MORPHED: Cell<Vec<Block>> = const { Cell::new(Vec::new()) };
}

/// Fills `out` with a mesh's vertices from `first` on, which must start a block.
pub(super) struct Skinning<'a> {
    pub mesh: &'a Mesh,
    pub packed: &'a PackedMesh,
    pub bones: &'a [Bone],
    pub morph_weights: &'a [f32],
    pub first: usize,
    pub out: &'a mut [DeformedVertex],
}

impl Kernel for Skinning<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mesh, packed, bones, morph_weights, first, out } = self;
        assert!(bones.len() >= packed.bone_count, "the palette must hold every bone");
        let mut blocks = &packed.blocks[first / BLOCK..][..out.len().div_ceil(BLOCK)];
        let mut morphed = MORPHED.take();
        let mut deltas = morph::deltas(mesh, morph_weights, first..first + out.len()).peekable();
        if deltas.peek().is_some() {
            blocks.clone_into(&mut morphed);
            deltas.for_each(|(vertex, position, normal)| morphed[vertex / BLOCK].add(vertex % BLOCK, position, normal));
            blocks = &morphed;
        }

        let (whole, remainder) = out.as_chunks_mut::<BLOCK>();
        let mut last = [DeformedVertex::default(); BLOCK];
        for (index, block) in blocks.iter().enumerate() {
            let out = whole.get_mut(index).unwrap_or(&mut last);
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                // SAFETY: `bones` was checked above to hold every bone that the mesh names.
                let matrix = unsafe { blend::<L>(bones, &packed.pulls[block.pulls.clone()], lane) };
                transform(&matrix, block, lane, bytemuck::cast_slice_mut(&mut out[lane..][..L::WIDTH]));
            }
        }
        remainder.copy_from_slice(&last[..remainder.len()]);
        MORPHED.set(morphed);
    }
}

/// The weighted sum of bones, for the vertices of a block from `lane` on.
///
/// # Safety
///
/// Every offset in `pulls` must be that of one of `bones`.
#[inline(always)]
unsafe fn blend<L: Lanes>(bones: &[Bone], pulls: &[Pulls], lane: usize) -> Matrix<L> {
    // Loads set the pace, so each vertex sums its bones as they lie, in as few registers as hold one.
    let mut sums = [[L::zeroed(); 3]; BLOCK];
    for first in (0..L::WIDTH).step_by(4) {
        for Pulls { offsets, weights } in pulls {
            for vertex in first..first + 4 {
                // SAFETY: the caller vouches for the offsets.
                let Bone(bone) = unsafe { &*bones.as_ptr().byte_add(offsets[lane + vertex] as usize) };
                let weight = L::splat(weights[lane + vertex]);
                for (sum, start) in sums[vertex].iter_mut().zip([0, L::WIDTH, 2 * L::WIDTH]) {
                    if start < 12 {
                        *sum = L::load(&bone[start..]).mul_add(weight, *sum);
                    }
                }
            }
        }
    }
    let mut matrix = [[L::zeroed(); 4]; 3];
    if L::WIDTH == 16 {
        // A whole bone is one register, whose quads are its rows.
        for first in 0..4 {
            let rows =
                L::interleave_quads([sums[first][0], sums[first + 4][0], sums[first + 8][0], sums[first + 12][0]]);
            (matrix[0][first], matrix[1][first], matrix[2][first]) = (rows[0], rows[1], rows[2]);
        }
        return [L::transpose(matrix[0]), L::transpose(matrix[1]), L::transpose(matrix[2])];
    }
    for (row, start) in matrix.iter_mut().zip([0, 4, 8]) {
        *row = wide::gather(|vertex| sums[vertex][start / L::WIDTH].quad(start % L::WIDTH));
    }
    matrix
}

/// As [`DeformedVertex::moved`]. Each vertex of `out` is a position and handedness, then a normal.
#[inline(always)]
fn transform<L: Lanes>(matrix: &Matrix<L>, block: &Block, lane: usize, out: &mut [[[f32; 4]; 2]]) {
    let (zero, minus) = (L::zeroed(), L::splat(-1.0));
    let (mut position, mut normal, mut rows) = ([zero; 3], [zero; 3], [[zero; 3]; 3]);
    for (axis, &[x, y, z, _]) in matrix.iter().enumerate() {
        position[axis] = L::load(&block.positions[axis][lane..]);
        normal[axis] = L::load(&block.normals[axis][lane..]);
        rows[axis] = [x, y, z];
    }
    // The cofactors times the normal are three triple products, of which two share a cross product.
    let (across, shared) = (wide::cross(rows[1], rows[2]), wide::cross(rows[0], normal));
    let turned = [wide::dot(across, normal), wide::dot(shared, rows[2]), wide::dot(shared, rows[1]) * minus];
    let handedness = wide::dot(across, rows[0]).if_less(zero, minus, L::splat(1.0));
    let square = wide::dot(turned, turned);
    let scale = handedness * square.recip_sqrt();

    let (mut moved, mut unit) = ([handedness; 4], [zero; 4]);
    for (axis, &[x, y, z, w]) in matrix.iter().enumerate() {
        moved[axis] = x.mul_add(position[0], y.mul_add(position[1], z.mul_add(position[2], w)));
        unit[axis] = L::splat(f32::MIN_POSITIVE).if_less(square, turned[axis] * scale, normal[axis]);
    }
    // Two whole vertices at a time, in stores as wide as the registers.
    let (moved, unit) = (L::transpose(moved), L::transpose(unit));
    for first in [0, 2] {
        let pairs = L::interleave_quads([moved[first], unit[first], moved[first + 1], unit[first + 1]]);
        for (quad, pair) in bytemuck::cast_slice::<L, [[[f32; 4]; 2]; 2]>(&pairs).iter().enumerate() {
            out[4 * quad + first..][..2].copy_from_slice(pair);
        }
    }
}
