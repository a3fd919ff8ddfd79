//! Linear blend skinning with one vertex in each SIMD lane.
//!
//! Giving each lane its own bones would take a transpose of every matrix. Instead, vertices that share
//! bones share a block, and each bone is spread over all lanes, at weight zero where it does not pull.

mod packed;

use std::cell::Cell;

use bytemuck::Zeroable;
use glam::Affine3A;

pub(super) use self::packed::PackedChunk;
use self::packed::{BLOCK, Block, Column};
use super::{DeformedVertex, Palette, morph};
use crate::math::simd::{Kernel, Lanes, wide};
use crate::model::Mesh;

/// A 3x4 matrix for each vertex of a block, by rows.
type Matrices = [[Column; 4]; 3];

/// A position and its handedness; then a normal, and the factor that gives it unit length.
type Moved<L> = [[L; 4]; 2];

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

        // Each block is stored after the next is blended, so that the processor need not wait for its normals.
        let (mut matrices, mut waiting) = (Matrices::default(), [Moved::<L>::zeroed(); BLOCK / 4]);
        let mut places = &[u16::MAX; BLOCK];
        for block in blocks {
            let pulls = || packed.bones[block.pulls.clone()].iter().zip(&packed.weights[block.pulls.clone()]);
            // A row at a time, so that the sums fit in sixteen registers.
            for (axis, row) in matrices.iter_mut().enumerate() {
                blend_row::<L>(bones, pulls(), axis, row);
            }
            for index in 0..BLOCK / L::WIDTH {
                store(waiting[index], &places[index * L::WIDTH..], out);
                waiting[index] = transform(&matrices, block, index * L::WIDTH);
            }
            places = &block.vertices;
        }
        for index in 0..BLOCK / L::WIDTH {
            store(waiting[index], &places[index * L::WIDTH..], out);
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
            for (sum, lane) in sums.iter_mut().zip((0..BLOCK).step_by(L::WIDTH)) {
                *sum = L::splat(column[axis]).mul_add(weights.at(lane), *sum);
            }
        }
    }
    for (Column(column), sums) in row.iter_mut().zip(&sums) {
        column.copy_from_slice(&bytemuck::cast_slice(sums)[..BLOCK]);
    }
}

/// As [`DeformedVertex::moved`].
#[inline(always)]
fn transform<L: Lanes>(matrices: &Matrices, block: &Block, lane: usize) -> Moved<L> {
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
    let least = L::splat(f32::MIN_POSITIVE);
    let scale = least.if_less(square, handedness * square.recip_sqrt(), L::splat(1.0));

    let (mut moved, mut direction) = ([handedness; 4], [scale; 4]);
    for (axis, [x, y, z]) in rows.into_iter().enumerate() {
        let shift = matrices[axis][3].at(lane);
        moved[axis] = x.mul_add(position[0], y.mul_add(position[1], z.mul_add(position[2], shift)));
        direction[axis] = least.if_less(square, turned[axis], normal[axis]);
    }
    [moved, direction]
}

/// Writes each lane to the place in `out` that `vertices` gives it.
#[inline(always)]
fn store<L: Lanes>([moved, [x, y, z, scale]]: Moved<L>, vertices: &[u16], out: &mut [DeformedVertex]) {
    let unit = [x * scale, y * scale, z * scale, L::zeroed()];
    for (first, (moved, unit)) in L::transpose(moved).into_iter().zip(L::transpose(unit)).enumerate() {
        for (quad, vertex) in bytemuck::cast_slice::<L, [f32; 8]>(&moved.zip_quads(unit)).iter().enumerate() {
            if let Some(out) = out.get_mut(usize::from(vertices[4 * quad + first])) {
                *out = bytemuck::cast(*vertex);
            }
        }
    }
}
