//! Skins blocks, with one vertex in each lane.
//!
//! Giving each lane its own bones would take a transpose of every matrix. Instead, vertices that share
//! bones share a block, and each bone is broadcast to all lanes, at weight zero where it has no influence.

use super::blending::{Blending, Skinned};
use super::chunk::{Batch, BlockVertices, PackedChunk};
use super::output::Output;
use crate::math::simd::Lanes;
use crate::math::simd::wide;

/// A block is transformed, normalised and stored, and each step waits for the one before. So a batch takes each step
/// together. It is stored while the next is transformed, since one of those mostly shuffles and the other multiplies.
pub(super) struct BlockSkinner<'a, L: Lanes, B: Blending> {
    pub chunk: &'a PackedChunk,
    pub vertices: &'a [BlockVertices<L>],
    pub blending: &'a B,
    /// One for each of the chunk's slots.
    pub bones: &'a [B::Bone<L>],
}

impl<L: Lanes, B: Blending> BlockSkinner<'_, L, B> {
    /// # Safety
    ///
    /// The chunk's offsets must be valid for `out`.
    #[inline(always)]
    pub unsafe fn run(&self, skinned: &mut [Skinned<L>], out: &mut Output) {
        // Those of the blocks in `skinned`.
        let mut offsets: &[u32] = &[];
        // SAFETY: the offsets are the chunk's.
        unsafe {
            for batch in &self.chunk.batches {
                let (paired, unpaired) = offsets.split_at(offsets.len().min(batch.blocks.len() * L::WIDTH));
                store_all(&skinned[batch.blocks.len()..], unpaired, out);
                match batch.bone_count {
                    1 if B::UNROLLS => self.store_and_transform(batch, 1, skinned, paired, out),
                    2 if B::UNROLLS => self.store_and_transform(batch, 2, skinned, paired, out),
                    3 if B::UNROLLS => self.store_and_transform(batch, 3, skinned, paired, out),
                    4 if B::UNROLLS => self.store_and_transform(batch, 4, skinned, paired, out),
                    bone_count => self.store_and_transform(batch, bone_count, skinned, paired, out),
                }
                normalize(&mut skinned[..batch.blocks.len()], &self.vertices[batch.blocks.clone()]);
                offsets = self.chunk.offsets_of::<L>(batch);
            }
            store_all(skinned, offsets, out);
        }
    }

    /// Replaces the blocks in `skinned` with those of `batch`, after storing as many as there are `offsets` for.
    ///
    /// # Safety
    ///
    /// The offsets must be valid for `out`.
    #[inline(always)]
    unsafe fn store_and_transform(
        &self,
        batch: &Batch,
        bone_count: usize,
        skinned: &mut [Skinned<L>],
        offsets: &[u32],
        out: &mut Output,
    ) {
        let mut offsets = offsets.chunks_exact(L::WIDTH);
        let blocks = self.chunk.blocks::<L>(batch, bone_count).zip(&self.vertices[batch.blocks.clone()]);
        for (skinned, (block, vertices)) in skinned.iter_mut().zip(blocks) {
            if let Some(offsets) = offsets.next() {
                // SAFETY: the caller vouches for the offsets.
                unsafe { store(*skinned, offsets, out) };
            }
            self.blending.transform(self.bones, &block, vertices, skinned);
        }
    }
}

/// Gives each block its handedness, and the factor for its normals. A surface that has collapsed keeps its normal.
#[inline(always)]
fn normalize<L: Lanes>(blocks: &mut [Skinned<L>], vertices: &[BlockVertices<L>]) {
    let (one, tiny) = (L::splat(1.0), L::splat(f32::MIN_POSITIVE));
    let mut least = one;
    for [[.., determinant], [x, y, z, scale]] in blocks.iter_mut() {
        let length_squared = wide::dot([*x, *y, *z], [*x, *y, *z]);
        *scale = length_squared.recip_sqrt();
        least = least.min(determinant.min(length_squared));
    }
    // Nothing is mirrored or collapsed.
    if tiny.all_less(least) {
        return blocks.iter_mut().for_each(|[[.., handedness], _]| *handedness = one);
    }
    for ([[.., determinant], [x, y, z, scale]], [_, normal]) in blocks.iter_mut().zip(vertices) {
        let length_squared = wide::dot([*x, *y, *z], [*x, *y, *z]);
        let handedness = determinant.select_less(L::zeroed(), L::splat(-1.0), one);
        (*determinant, *scale) = (handedness, *scale * handedness);
        for (value, collapsed) in [(x, normal[0]), (y, normal[1]), (z, normal[2]), (scale, one)] {
            *value = tiny.select_less(length_squared, *value, collapsed);
        }
    }
}

/// Stores as many blocks as there are offsets for.
///
/// # Safety
///
/// The offsets must be valid for `out`.
#[inline(always)]
unsafe fn store_all<L: Lanes>(skinned: &[Skinned<L>], offsets: &[u32], out: &mut Output) {
    for (skinned, offsets) in skinned.iter().zip(offsets.chunks_exact(L::WIDTH)) {
        // SAFETY: the caller vouches for the offsets.
        unsafe { store(*skinned, offsets, out) };
    }
}

/// Writes each lane to its offset in `out`, and the last lane last.
///
/// # Safety
///
/// The offsets must be valid for `out`.
#[inline(always)]
unsafe fn store<L: Lanes>([position, [x, y, z, scale]]: Skinned<L>, offsets: &[u32], out: &mut Output) {
    let positions = L::transpose(position);
    let normals = L::transpose([x * scale, y * scale, z * scale, L::zeroed()]);
    for (first, (position, normal)) in positions.into_iter().zip(normals).enumerate() {
        let interleaved = position.zip_quads(normal);
        for (quad, vertex) in bytemuck::cast_slice::<L, [f32; 8]>(&interleaved).iter().enumerate() {
            // SAFETY: the caller vouches for the offset.
            unsafe { out.write(offsets[4 * quad + first], *vertex) };
        }
    }
}
