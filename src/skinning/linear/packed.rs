//! Vertices, sorted into blocks that the same few bones move.

use std::ops::Range;

use glam::Vec3;

use crate::math::simd::{Lanes, MAX_LANES};
use crate::model::Vertices;

/// The number of vertices in a [`Block`].
pub(super) const BLOCK: usize = MAX_LANES;

/// One number for each vertex of a block, in a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Column(pub [f32; BLOCK]);

impl Column {
    /// The register that starts at `lane`.
    #[inline(always)]
    pub fn at<L: Lanes>(&self, lane: usize) -> L {
        L::load(&self.0[lane..])
    }
}

/// Vertices, as a register for each coordinate.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub positions: [Column; 3],
    pub normals: [Column; 3],
    /// Which vertex of the chunk each lane holds. Unused lanes hold `u16::MAX`.
    pub vertices: [u16; BLOCK],
    /// Its range of the chunk's `bones` and `weights`.
    pub influences: Range<usize>,
}

impl Block {
    pub fn add(&mut self, lane: usize, position: Vec3, normal: Vec3) {
        for axis in 0..3 {
            self.positions[axis].0[lane] += position[axis];
            self.normals[axis].0[lane] += normal[axis];
        }
    }
}

/// A run of a mesh's vertices, arranged for the kernel.
#[derive(Debug, Default)]
pub(in crate::skinning) struct PackedChunk {
    pub(super) blocks: Vec<Block>,
    /// For each block in turn, every bone that moves any of its vertices.
    pub(super) bones: Vec<u32>,
    /// How much that bone moves each of them.
    pub(super) weights: Vec<Column>,
    /// Each vertex's lane, counted through all blocks.
    pub(super) lanes: Vec<u16>,
}

impl PackedChunk {
    /// `range` holds fewer than 65,536 vertices.
    pub fn new(vertices: &Vertices, range: Range<usize>) -> Self {
        let influences_of = |vertex: u16| vertices.influences.of(range.start + usize::from(vertex));
        let mut order: Vec<u16> = (0..range.len() as u16).collect();
        order
            .sort_by_cached_key(|&vertex| sorted_unique(influences_of(vertex).iter().map(|influence| influence.joint)));

        let mut packed = Self { lanes: vec![0; range.len()], ..Self::default() };
        for members in order.chunks(BLOCK) {
            let bones = sorted_unique(
                members.iter().flat_map(|&vertex| influences_of(vertex)).map(|influence| influence.joint),
            );
            let influences = packed.bones.len()..packed.bones.len() + bones.len();
            packed.weights.resize(influences.end, Column::default());
            let mut block = Block { vertices: [u16::MAX; BLOCK], influences, ..Block::default() };
            for (lane, &vertex) in members.iter().enumerate() {
                let index = range.start + usize::from(vertex);
                block.vertices[lane] = vertex;
                block.add(lane, vertices.positions[index], vertices.normals[index]);
                packed.lanes[usize::from(vertex)] = (packed.blocks.len() * BLOCK + lane) as u16;
                for influence in influences_of(vertex) {
                    let rank = bones.partition_point(|&bone| bone < influence.joint);
                    packed.weights[block.influences.start + rank].0[lane] += influence.weight;
                }
            }
            packed.bones.extend(bones);
            packed.blocks.push(block);
        }
        packed
    }
}

fn sorted_unique(bones: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut bones: Vec<u32> = bones.collect();
    bones.sort_unstable();
    bones.dedup();
    bones
}
