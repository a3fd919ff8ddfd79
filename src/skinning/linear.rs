//! Linear blend skinning with one vertex in each SIMD lane.

use std::cell::Cell;
use std::ops::Range;

use glam::{Vec3, Vec4};

use super::{DeformedVertex, morph};
use crate::math::simd::wide::{self, Matrix};
use crate::math::simd::{Kernel, Lanes, MOST_LANES as BLOCK};
use crate::model::Mesh;

thread_local! {
    static MORPHED: Cell<Vec<Block>> = const { Cell::new(Vec::new()) };
}

/// Neighbouring vertices, as a register for each coordinate.
#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
struct Block {
    positions: [[f32; BLOCK]; 3],
    normals: [[f32; BLOCK]; 3],
    /// As many as the vertex with the most influences has.
    pulls: Range<usize>,
}

impl Block {
    fn add(&mut self, lane: usize, position: Vec3, normal: Vec3) {
        for axis in 0..3 {
            self.positions[axis][lane] += position[axis];
            self.normals[axis][lane] += normal[axis];
        }
    }
}

/// One influence of each vertex of a block. A vertex that has run out repeats its first, at weight zero.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Pulls {
    /// Where each bone is in the palette, in bytes.
    offsets: [u32; BLOCK],
    weights: [f32; BLOCK],
}

/// A mesh's vertices, arranged for the kernel.
#[derive(Debug, Default)]
pub(super) struct PackedMesh {
    blocks: Vec<Block>,
    pulls: Vec<Pulls>,
    /// One more than the highest bone that it names.
    bone_count: usize,
}

impl PackedMesh {
    pub fn new(Mesh { vertices, .. }: &Mesh) -> Self {
        let mut packed = Self::default();
        for first in (0..vertices.len()).step_by(BLOCK) {
            let members: [usize; BLOCK] = std::array::from_fn(|lane| (first + lane).min(vertices.len() - 1));
            let lists = members.map(|vertex| vertices.influences.of(vertex));
            let start = packed.pulls.len();
            for rank in 0..lists.iter().map(|list| list.len()).max().unwrap_or(0) {
                let bones = lists.map(|list| list.get(rank).unwrap_or(&list[0]).joint);
                packed.bone_count = bones.iter().fold(packed.bone_count, |count, &bone| count.max(bone as usize + 1));
                packed.pulls.push(Pulls {
                    offsets: bones.map(|bone| bone * size_of::<[Vec4; 3]>() as u32),
                    weights: lists.map(|list| list.get(rank).map_or(0.0, |pull| pull.weight)),
                });
            }
            let mut block = Block { pulls: start..packed.pulls.len(), ..Block::default() };
            for (lane, vertex) in members.into_iter().enumerate() {
                block.add(lane, vertices.positions[vertex], vertices.normals[vertex]);
            }
            packed.blocks.push(block);
        }
        packed
    }

    /// The work of filling `out` with the vertices from `first` on, which starts a block.
    pub fn skinning<'a>(
        &'a self,
        mesh: &'a Mesh,
        bones: &'a [[Vec4; 3]],
        morph_weights: &'a [f32],
        first: usize,
        out: &'a mut [DeformedVertex],
    ) -> impl Kernel {
        assert!(bones.len() >= self.bone_count, "the palette must hold every bone");
        Skinning { packed: self, mesh, bones, morph_weights, first, out }
    }
}

struct Skinning<'a> {
    packed: &'a PackedMesh,
    mesh: &'a Mesh,
    bones: &'a [[Vec4; 3]],
    morph_weights: &'a [f32],
    first: usize,
    out: &'a mut [DeformedVertex],
}

impl Kernel for Skinning<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { packed, mesh, bones, morph_weights, first, out } = self;
        let mut blocks = &packed.blocks[first / BLOCK..][..out.len().div_ceil(BLOCK)];
        let mut morphed = MORPHED.take();
        let mut deltas = morph::deltas(mesh, morph_weights, first..first + out.len()).peekable();
        if deltas.peek().is_some() {
            blocks.clone_into(&mut morphed);
            deltas.for_each(|(vertex, position, normal)| morphed[vertex / BLOCK].add(vertex % BLOCK, position, normal));
            blocks = &morphed;
        }

        for (block, out) in blocks.iter().zip(out.chunks_mut(BLOCK)) {
            let mut last = [DeformedVertex::default(); BLOCK];
            let whole = out.first_chunk_mut().unwrap_or(&mut last);
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                // SAFETY: `skinning` checked that `bones` holds every bone that these pulls name.
                let matrix = unsafe { blend::<L>(bones, &packed.pulls[block.pulls.clone()], lane) };
                transform(&matrix, block, lane, bytemuck::cast_slice_mut(&mut whole[lane..][..L::WIDTH]));
            }
            if out.len() < BLOCK {
                out.copy_from_slice(&last[..out.len()]);
            }
        }
        MORPHED.set(morphed);
    }
}

/// The weighted sum of bones, for the vertices of a block from `lane` on.
///
/// # Safety
///
/// Every offset in `pulls` must be that of one of `bones`.
#[inline(always)]
unsafe fn blend<L: Lanes>(bones: &[[Vec4; 3]], pulls: &[Pulls], lane: usize) -> Matrix<L> {
    let mut sums = [[L::zeroed(); 4]; 3];
    for Pulls { offsets, weights } in pulls {
        for (offset, weight) in L::load(&weights[lane..]).spread().into_iter().enumerate() {
            // SAFETY: the caller vouches for the offsets.
            let bone = |first: usize| unsafe { &*bones.as_ptr().byte_add(offsets[lane + first + offset] as usize) };
            for (row, sum) in sums.iter_mut().enumerate() {
                sum[offset] = L::from_quads(|first| bone(first)[row]).mul_add(weight, sum[offset]);
            }
        }
    }
    [L::transpose(sums[0]), L::transpose(sums[1]), L::transpose(sums[2])]
}

/// As [`DeformedVertex::moved`]. Each vertex of `out` is a position and handedness, then a normal.
#[inline(always)]
fn transform<L: Lanes>(matrix: &Matrix<L>, block: &Block, lane: usize, out: &mut [[[f32; 4]; 2]]) {
    let (zero, one) = (L::zeroed(), L::splat(1.0));
    let (mut position, mut normal, mut rows) = ([one; 4], [zero; 3], [[zero; 3]; 3]);
    for (axis, &[x, y, z, _]) in matrix.iter().enumerate() {
        position[axis] = L::load(&block.positions[axis][lane..]);
        normal[axis] = L::load(&block.normals[axis][lane..]);
        rows[axis] = [x, y, z];
    }
    let cofactors = [wide::cross(rows[1], rows[2]), wide::cross(rows[2], rows[0]), wide::cross(rows[0], rows[1])];
    let handedness = wide::dot(cofactors[0], rows[0]).if_less(zero, L::splat(-1.0), one);
    let turned = [wide::dot(cofactors[0], normal), wide::dot(cofactors[1], normal), wide::dot(cofactors[2], normal)];
    let length = wide::dot(turned, turned).sqrt();
    let (mut moved, mut unit) = ([handedness; 4], [zero; 4]);
    for axis in 0..3 {
        moved[axis] = wide::dot(position, matrix[axis]);
        unit[axis] = zero.if_less(length, turned[axis] * (handedness / length), normal[axis]);
    }
    wide::scatter(moved, |lane, vector| out[lane][0] = vector.to_array());
    wide::scatter(unit, |lane, vector| out[lane][1] = vector.to_array());
}
