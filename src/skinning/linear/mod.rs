//! Linear blend skinning with one vertex in each SIMD lane.
//!
//! Giving each lane its own bones would take a transpose of every matrix. Instead, vertices that share
//! bones share a block, and each bone is broadcast to all lanes, at weight zero where it has no influence.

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
type Skinned<L> = [[L; 4]; 2];

thread_local! {
    static MORPHED: Cell<Vec<Block>> = const { Cell::new(Vec::new()) };
}

/// Fills `out` with the vertices of `packed`, which are a mesh's from `first` on.
pub(super) struct SkinningJob<'a> {
    pub mesh: &'a Mesh,
    pub packed: &'a PackedChunk,
    pub palette: &'a Palette,
    pub first: usize,
    pub out: &'a mut [DeformedVertex],
}

impl Kernel for SkinningJob<'_> {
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
        let (mut matrices, mut pending) = (Matrices::default(), [Skinned::<L>::zeroed(); BLOCK / 4]);
        let mut pending_vertices = &[u16::MAX; BLOCK];
        for block in blocks {
            let range = || block.influences.clone();
            let influences = || packed.bones[range()].iter().zip(&packed.weights[range()]);
            // A row at a time, so that the sums fit in sixteen registers.
            for (axis, row) in matrices.iter_mut().enumerate() {
                blend_row::<L>(bones, influences(), axis, row);
            }
            for index in 0..BLOCK / L::WIDTH {
                store(pending[index], &pending_vertices[index * L::WIDTH..], out);
                pending[index] = transform(&matrices, block, index * L::WIDTH);
            }
            pending_vertices = &block.vertices;
        }
        for index in 0..BLOCK / L::WIDTH {
            store(pending[index], &pending_vertices[index * L::WIDTH..], out);
        }
        MORPHED.set(morphed);
    }
}

/// One row of the weighted sum of bones.
#[inline(always)]
fn blend_row<'a, L: Lanes>(
    bones: &[Affine3A],
    influences: impl Iterator<Item = (&'a u32, &'a Column)>,
    axis: usize,
    row: &mut [Column; 4],
) {
    let mut sums = [[L::zeroed(); BLOCK / 4]; 4];
    for (&bone, weights) in influences {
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

/// As [`DeformedVertex::from_jacobian`].
#[inline(always)]
fn transform<L: Lanes>(matrices: &Matrices, block: &Block, lane: usize) -> Skinned<L> {
    let (zero, minus) = (L::zeroed(), L::splat(-1.0));
    let (mut position, mut normal, mut rows) = ([zero; 3], [zero; 3], [[zero; 3]; 3]);
    for (axis, [x, y, z, _]) in matrices.iter().enumerate() {
        position[axis] = block.positions[axis].at(lane);
        normal[axis] = block.normals[axis].at(lane);
        rows[axis] = [x.at(lane), y.at(lane), z.at(lane)];
    }
    // The cofactors times the normal are three triple products, of which two share a cross product.
    let (cofactor_row, shared) = (wide::cross(rows[1], rows[2]), wide::cross(rows[0], normal));
    let new_normal = [wide::dot(cofactor_row, normal), wide::dot(shared, rows[2]), wide::dot(shared, rows[1]) * minus];
    let handedness = wide::dot(cofactor_row, rows[0]).select_less(zero, minus, L::splat(1.0));
    let length_squared = wide::dot(new_normal, new_normal);
    let tiny = L::splat(f32::MIN_POSITIVE);
    let scale = tiny.select_less(length_squared, handedness * length_squared.recip_sqrt(), L::splat(1.0));

    let (mut new_position, mut direction) = ([handedness; 4], [scale; 4]);
    for (axis, [x, y, z]) in rows.into_iter().enumerate() {
        let translation = matrices[axis][3].at(lane);
        new_position[axis] = x.mul_add(position[0], y.mul_add(position[1], z.mul_add(position[2], translation)));
        direction[axis] = tiny.select_less(length_squared, new_normal[axis], normal[axis]);
    }
    [new_position, direction]
}

/// Writes each lane to the index in `out` that `vertices` gives it.
#[inline(always)]
fn store<L: Lanes>([position, [x, y, z, scale]]: Skinned<L>, vertices: &[u16], out: &mut [DeformedVertex]) {
    let positions = L::transpose(position);
    let normals = L::transpose([x * scale, y * scale, z * scale, L::zeroed()]);
    for (first, (position, normal)) in positions.into_iter().zip(normals).enumerate() {
        let interleaved = position.zip_quads(normal);
        for (quad, vertex) in bytemuck::cast_slice::<L, [f32; 8]>(&interleaved).iter().enumerate() {
            if let Some(out) = out.get_mut(usize::from(vertices[4 * quad + first])) {
                *out = bytemuck::cast(*vertex);
            }
        }
    }
}
