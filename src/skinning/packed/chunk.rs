//! Vertices, sorted into runs that one bone moves and blocks that the same few bones move.

use std::ops::Range;

use glam::Vec3;

use super::duplicates::Duplicates;
use super::grouping::{Grouping, sorted_unique};
use crate::math::simd::{AlignedFloats, Lanes};
use crate::model::Mesh;
use crate::skinning::DeformedVertex;

/// The positions and the normals of a block, with a register for each coordinate.
pub(super) type BlockVertices<L> = [[L; 3]; 2];

/// The most blocks in a [`Batch`].
pub(super) const MAX_BATCH: usize = 16;

/// The registers in [`BlockVertices`].
const COORDINATES: usize = 6;

/// Two vertices of a run, which fill a whole number of registers of any width. Each is laid out as a [`DeformedVertex`].
pub(super) type VertexPair = [f32; 2 * VERTEX_FLOATS];

const VERTEX_FLOATS: usize = size_of::<DeformedVertex>() / size_of::<f32>();

/// A part of a mesh's vertices, arranged for registers of one width. A block has a vertex for each lane.
///
/// Each distinct vertex has a place in a run or in a block. Where one of those has places to spare, they come first, and repeat
/// its last vertex without that vertex's morphs. So the last place must be written last.
#[derive(Debug, Default)]
pub(in crate::skinning) struct PackedChunk {
    width: usize,
    /// The pairs of the runs, and then the vertices of each block.
    pub(super) coordinates: AlignedFloats,
    /// For each place, where its vertex is in the chunk's output, in bytes.
    offsets: Vec<u32>,
    /// As in [`Duplicates`].
    pub(super) copies: Vec<[u16; 2]>,
    /// The place of each vertex that is no copy.
    places: Vec<u32>,
    /// How many places the runs have.
    run_places: usize,
    pub(super) runs: Vec<Run>,
    /// Whether all normals in the runs have unit length.
    pub(super) has_unit_normals: bool,
    /// The slots that move the blocks. A block names its bones by their index here.
    pub(super) slots: Vec<u32>,
    pub(super) batches: Vec<Batch>,
    /// For each block in turn, every bone that moves any of its vertices.
    bones: Vec<u32>,
    /// For each of `bones`, a register of how much it moves each vertex.
    weights: AlignedFloats,
    /// For each lane of each block, the slot that moves its vertex most.
    heaviest_slots: Vec<u32>,
}

/// Vertices that only one bone moves.
#[derive(Debug)]
pub(super) struct Run {
    pub slot: usize,
    pub pairs: Range<usize>,
}

/// Blocks that follow each other and have one number of bones.
#[derive(Debug)]
pub(super) struct Batch {
    pub blocks: Range<usize>,
    pub bone_count: usize,
    /// Where its blocks start in [`PackedChunk::bones`].
    first_bone: usize,
}

/// The vertices in one register, and what moves them.
pub(in crate::skinning) struct Block<'a, L> {
    /// Indices into [`PackedChunk::slots`].
    pub bones: &'a [u32],
    /// One for each of `bones`.
    pub weights: &'a [L],
    /// One for each lane.
    pub heaviest_slots: &'a [u32],
    offsets: &'a [u32],
}

impl<L> Block<'_, L> {
    /// The index in the chunk of a lane's vertex.
    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> usize {
        self.offsets[lane] as usize / size_of::<DeformedVertex>()
    }
}

impl PackedChunk {
    /// For registers of `width` lanes. `range` holds at most 65,536 vertices.
    pub fn new(mesh: &Mesh, range: Range<usize>, width: usize) -> Self {
        let vertices = &mesh.vertices;
        let Duplicates { distinct, copies } = Duplicates::find(mesh, range.clone());
        let influences_of = |vertex: usize| vertices.influences.of(range.start + vertex);
        let slots_of = |vertex: usize| sorted_unique(influences_of(vertex).iter().map(|influence| influence.joint));
        let Grouping { runs, blocks } =
            Grouping::new(distinct, &(0..range.len()).map(slots_of).collect::<Vec<_>>(), width);

        let mut chunk = Self { width, copies, places: vec![0; range.len()], ..Self::default() };
        let is_unit = |&vertex: &usize| (vertices.normals[range.start + vertex].length_squared() - 1.0).abs() < 1e-6;
        chunk.has_unit_normals = runs.iter().flat_map(|run| &run.members).all(is_unit);
        for run in runs {
            let first_pair = chunk.offsets.len() / 2;
            padded(&run.members, 2).for_each(|vertex| chunk.place(vertex));
            chunk.runs.push(Run { slot: run.slots[0] as usize, pairs: first_pair..chunk.offsets.len() / 2 });
        }
        chunk.run_places = chunk.offsets.len();

        chunk.slots = sorted_unique(blocks.iter().flat_map(|block| block.slots.iter().copied()));
        let mut weights = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            let first_weight = weights.len();
            weights.resize(first_weight + block.slots.len() * width, 0.0);
            for (lane, vertex) in padded(&block.members, width).enumerate() {
                chunk.place(vertex);
                chunk.heaviest_slots.push(influences_of(vertex)[0].joint);
                for influence in influences_of(vertex) {
                    let rank = block.slots.partition_point(|&slot| slot < influence.joint);
                    weights[first_weight + rank * width + lane] += influence.weight;
                }
            }
            chunk.add_to_batch(index, block.slots.len());
            chunk.bones.extend(block.slots.iter().map(|own| chunk.slots.partition_point(|slot| slot < own) as u32));
        }
        chunk.weights.copy_from(&weights);

        let mut coordinates = vec![0.0; chunk.run_places * VERTEX_FLOATS + blocks.len() * COORDINATES * width];
        for (place, &offset) in chunk.offsets.iter().enumerate() {
            let index = range.start + offset as usize / size_of::<DeformedVertex>();
            chunk.add_at(&mut coordinates, place, vertices.positions[index], vertices.normals[index]);
        }
        chunk.coordinates.copy_from(&coordinates);
        chunk
    }

    /// Gives a vertex the next place.
    fn place(&mut self, vertex: usize) {
        self.places[vertex] = self.offsets.len() as u32;
        self.offsets.push((vertex * size_of::<DeformedVertex>()) as u32);
    }

    /// Puts the next block, whose bones are not yet in `bones`, in a batch.
    fn add_to_batch(&mut self, block: usize, bone_count: usize) {
        match self.batches.last_mut() {
            Some(batch) if batch.bone_count == bone_count && batch.blocks.len() < MAX_BATCH => batch.blocks.end += 1,
            _ => self.batches.push(Batch { blocks: block..block + 1, bone_count, first_bone: self.bones.len() }),
        }
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.places.len()
    }

    /// Adds to one vertex in a copy of [`coordinates`](Self::coordinates).
    #[inline]
    pub(super) fn add(&self, coordinates: &mut [f32], vertex: usize, position: Vec3, normal: Vec3) {
        self.add_at(coordinates, self.places[vertex] as usize, position, normal);
    }

    #[inline]
    fn add_at(&self, coordinates: &mut [f32], place: usize, position: Vec3, normal: Vec3) {
        let (first, axis_stride, normal_offset) = match place.checked_sub(self.run_places) {
            None => (place * VERTEX_FLOATS, 1, VERTEX_FLOATS / 2),
            Some(place) => {
                // The width is a power of two.
                let lane = place & (self.width - 1);
                (self.run_places * VERTEX_FLOATS + (place - lane) * COORDINATES + lane, self.width, 3 * self.width)
            }
        };
        for axis in 0..3 {
            coordinates[first + axis * axis_stride] += position[axis];
            coordinates[first + axis * axis_stride + normal_offset] += normal[axis];
        }
    }

    /// Parts [`coordinates`](Self::coordinates), or a copy of them, into those of the runs and those of the blocks.
    #[inline(always)]
    pub(super) fn split<'a, L: Lanes>(&self, coordinates: &'a [f32]) -> (&'a [VertexPair], &'a [BlockVertices<L>]) {
        assert_eq!(self.width, L::WIDTH, "the chunk was made for other registers");
        let (runs, blocks) = coordinates.split_at(self.run_places * VERTEX_FLOATS);
        (bytemuck::cast_slice(runs), bytemuck::cast_slice(blocks))
    }

    /// The offsets in the output of the runs' pairs. Each is that of a vertex of the chunk, in bytes.
    #[inline(always)]
    pub(super) fn pair_offsets(&self) -> &[[u32; 2]] {
        self.offsets[..self.run_places].as_chunks().0
    }

    /// Likewise, those of each lane of each block of a batch.
    #[inline(always)]
    pub(super) fn offsets_of<L: Lanes>(&self, batch: &Batch) -> &[u32] {
        &self.offsets[self.run_places..][batch.blocks.start * L::WIDTH..batch.blocks.end * L::WIDTH]
    }

    /// The blocks of a batch. `bone_count` is the batch's; where that is a constant, loops over bones are unrolled.
    #[inline(always)]
    pub(super) fn blocks<L: Lanes>(&self, batch: &Batch, bone_count: usize) -> impl Iterator<Item = Block<'_, L>> {
        let bones = self.bones[batch.first_bone..].chunks_exact(bone_count);
        let weights = self.weights.cast::<L>()[batch.first_bone..].chunks_exact(bone_count);
        let heaviest_slots = self.heaviest_slots[batch.blocks.start * L::WIDTH..].chunks_exact(L::WIDTH);
        let parts = self.offsets_of::<L>(batch).chunks_exact(L::WIDTH).zip(heaviest_slots).zip(bones.zip(weights));
        parts.map(|((offsets, heaviest_slots), (bones, weights))| Block { bones, weights, heaviest_slots, offsets })
    }
}

/// The members, after as many repeats of the last as make their number a multiple of `size`.
fn padded(members: &[usize], size: usize) -> impl Iterator<Item = usize> {
    let spare = members.len().next_multiple_of(size) - members.len();
    std::iter::repeat_n(members[members.len() - 1], spare).chain(members.iter().copied())
}
