//! The SIMD kernel for every skinning method.

pub(super) mod blending;
mod blocks;
mod chunk;
mod duplicates;
mod grouping;
mod output;
mod runs;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use self::blending::Blending;
use self::blocks::BlockSkinner;
use self::chunk::MAX_BATCH;
pub(super) use self::chunk::PackedChunk;
use self::output::Output;
use super::{DeformedVertex, Palette, morph};
use crate::math::simd::{AlignedFloats, Kernel, Lanes};
use crate::model::Mesh;

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

#[derive(Default)]
struct Scratch {
    morphed: AlignedFloats,
    skinned: AlignedFloats,
    bones: AlignedFloats,
}

/// Fills `out` with the vertices of `packed`, which are a mesh's from `first` on.
pub(super) struct SkinningJob<'a, B> {
    pub blending: B,
    pub mesh: &'a Mesh,
    pub packed: &'a PackedChunk,
    pub palette: &'a Palette,
    pub first: usize,
    pub out: &'a mut [DeformedVertex],
}

impl<B: Blending> Kernel for SkinningJob<'_, B> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { blending, mesh, packed, palette: Palette { bones, morph_weights, .. }, first, out } = self;
        assert_eq!(out.len(), packed.vertex_count());
        let mut scratch = SCRATCH.take();
        let mut coordinates = packed.coordinates.cast();
        let mut deltas = morph::deltas(mesh, morph_weights, first..first + out.len()).peekable();
        let is_morphed = deltas.peek().is_some();
        if is_morphed {
            let morphed = scratch.morphed.copy_from(coordinates);
            deltas.for_each(|(vertex, position, normal)| packed.add(morphed, vertex, position, normal));
            coordinates = morphed;
        }

        let ((pairs, blocks), out) = (packed.split::<L>(coordinates), &mut Output(out));
        for run in &packed.runs {
            let (pairs, offsets) = (&pairs[run.pairs.clone()], &packed.pair_offsets()[run.pairs.clone()]);
            // SAFETY: the offsets are those of the chunk's vertices, and `out` was checked to hold them all.
            unsafe {
                runs::skin_run::<L>(&bones[run.slot], pairs, packed.has_unit_normals && !is_morphed, offsets, out)
            };
        }
        let broadcast = scratch.bones.take(packed.slots.len());
        for (bone, &slot) in broadcast.iter_mut().zip(&packed.slots) {
            blending.broadcast::<L>(bones, slot as usize, bone);
        }
        // SAFETY: as above.
        unsafe {
            BlockSkinner { chunk: packed, vertices: blocks, blending: &blending, bones: broadcast }
                .run(scratch.skinned.take(MAX_BATCH), out)
        };
        for &[copy, original] in &packed.copies {
            out.0[usize::from(copy)] = out.0[usize::from(original)];
        }
        SCRATCH.set(scratch);
    }
}
