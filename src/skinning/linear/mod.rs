//! Linear blend skinning with one vertex in each SIMD lane.
//!
//! Giving each lane its own bones would take a transpose of every matrix. Instead, vertices that share
//! bones share a block, and each bone is spread over all lanes, at weight zero where it does not pull.

mod packed;

use std::cell::Cell;

use glam::Affine3A;

pub(super) use self::packed::PackedChunk;
use self::packed::{BLOCK, Block, Column};
use super::{DeformedVertex, Palette, morph};
use crate::math::simd::{Kernel, Lanes, wide};
use crate::model::Mesh;

/// A 3x4 matrix for each vertex of a block, by rows.
type Matrices = [[Column; 4]; 3];

thread_local! {
    static MORPHED: Cell<Vec<Block>> = const { Cell::new(Vec::new()) };
}

/// Fills `out` with the vertices of `packed`, which are a mesh's from `first` on.
pub(super) struct Skinning<'a> {
    pub mesh: &'a Mesh,
    pub packed: &'a PackedChunk,
    pub palette: &'a Palette,
    pub first: usize,
    pub out: &'a mut [DeformedVertex],
}

impl Kernel for Skinning<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { mesh, packed, palette: Palette { bones, morph_weights, .. }, first, out } = self;
        let (mut blocks, mut morphed) = (&packed.blocks, MORPHED.take());
        let mut deltas = morph::deltas(mesh, morph_weights, first..first + out.len()).peekable();
        if deltas.peek().is_some() {
            morphed.clone_from(blocks);
            deltas.for_each(|(vertex, position, normal)| {
                let lane = usize::from(packed.lanes[vertex]);
                morphed[lane / BLOCK].add(lane % BLOCK, position, normal);
            });
            blocks = &morphed;
        }

        let mut matrices = Matrices::default();
        for block in blocks {
            let pulls = || packed.bones[block.pulls.clone()].iter().zip(&packed.weights[block.pulls.clone()]);
            // A row at a time, so that the sums fit in sixteen registers.
            for (axis, row) in matrices.iter_mut().enumerate() {
                blend_row::<L>(bones, pulls(), axis, row);
            }
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                store(transform::<L>(&matrices, block, lane), &block.vertices[lane..], out);
            }
        }
        MORPHED.set(morphed);
    }
}

/// One row of the weighted sum of bones.
#[inline(always)]
fn blend_row<'a, L: Lanes>(
    bones: &[Affine3A],
    pulls: impl Iterator<Item = (&'a u32, &'a Column)>,
    axis: usize,
    row: &mut [Column; 4],
) {
    let mut sums = [[L::zeroed(); BLOCK / 4]; 4];
    for (&bone, weights) in pulls {
        let elements: &[[f32; 4]; 4] = bytemuck::cast_ref(&bones[bone as usize]);
        for (sums, column) in sums.iter_mut().zip(elements) {
            for (sum, &weight) in sums.iter_mut().zip(bytemuck::cast_slice::<f32, L>(&weights.0)) {
                *sum = L::splat(column[axis]).mul_add(weight, *sum);
            }
        }
    }
    for (Column(column), sums) in row.iter_mut().zip(&sums) {
        column.copy_from_slice(&bytemuck::cast_slice(sums)[..BLOCK]);
    }
}

/// As [`DeformedVertex::moved`]: a position and handedness, then a normal.
#[inline(always)]
fn transform<L: Lanes>(matrices: &Matrices, block: &Block, lane: usize) -> [[L; 4]; 2] {
    let (zero, minus) = (L::zeroed(), L::splat(-1.0));
    let (mut position, mut normal, mut rows) = ([zero; 3], [zero; 3], [[zero; 3]; 3]);
    for (axis, [x, y, z, _]) in matrices.iter().enumerate() {
        position[axis] = block.positions[axis].at(lane);
        normal[axis] = block.normals[axis].at(lane);
        rows[axis] = [x.at(lane), y.at(lane), z.at(lane)];
    }
    // The cofactors times the normal are three triple products, of which two share a cross product.
    let (across, shared) = (wide::cross(rows[1], rows[2]), wide::cross(rows[0], normal));
    let turned = [wide::dot(across, normal), wide::dot(shared, rows[2]), wide::dot(shared, rows[1]) * minus];
    let handedness = wide::dot(across, rows[0]).if_less(zero, minus, L::splat(1.0));
    let square = wide::dot(turned, turned);
    let scale = handedness * square.recip_sqrt();

    let (mut moved, mut unit) = ([handedness; 4], [zero; 4]);
    for (axis, [x, y, z]) in rows.into_iter().enumerate() {
        let shift = matrices[axis][3].at(lane);
        moved[axis] = x.mul_add(position[0], y.mul_add(position[1], z.mul_add(position[2], shift)));
        unit[axis] = L::splat(f32::MIN_POSITIVE).if_less(square, turned[axis] * scale, normal[axis]);
    }
    [moved, unit]
}

/// Writes each lane to the place in `out` that `vertices` gives it.
#[inline(always)]
fn store<L: Lanes>([moved, unit]: [[L; 4]; 2], vertices: &[u16], out: &mut [DeformedVertex]) {
    for (first, (moved, unit)) in L::transpose(moved).into_iter().zip(L::transpose(unit)).enumerate() {
        for (quad, vertex) in bytemuck::cast_slice(&moved.zip_quads(unit)).iter().enumerate() {
            if let Some(out) = out.get_mut(usize::from(vertices[4 * quad + first])) {
                *out = *vertex;
            }
        }
    }
}
