//! Vertices and bones, arranged for the kernel.

use std::ops::Range;

use glam::{Affine3A, Mat4, Vec3};

use crate::math::simd::MOST_LANES;
use crate::model::Mesh;

/// The number of vertices in a [`Block`].
pub(super) const BLOCK: usize = MOST_LANES;

/// A matrix by rows, in a cache line of its own.
#[repr(C, align(64))]
pub(in crate::skinning) struct Bone(pub(super) [f32; 16]);

impl Bone {
    pub fn new(matrix: &Affine3A) -> Self {
        Self(Mat4::from(*matrix).transpose().to_cols_array())
    }
}

/// Neighbouring vertices, as a register for each coordinate.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub positions: [[f32; BLOCK]; 3],
    pub normals: [[f32; BLOCK]; 3],
    /// As many as the vertex with the most influences has.
    pub pulls: Range<usize>,
}

impl Block {
    pub fn add(&mut self, lane: usize, position: Vec3, normal: Vec3) {
        for axis in 0..3 {
            self.positions[axis][lane] += position[axis];
            self.normals[axis][lane] += normal[axis];
        }
    }
}

/// One influence of each vertex of a block. A vertex that has run out repeats its first, at weight zero.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Pulls {
    /// Where each bone is in the palette, in bytes.
    pub offsets: [u32; BLOCK],
    pub weights: [f32; BLOCK],
}

/// A mesh's vertices, arranged for the kernel.
#[derive(Debug, Default)]
pub(in crate::skinning) struct PackedMesh {
    pub(super) blocks: Vec<Block>,
    pub(super) pulls: Vec<Pulls>,
    /// One more than the highest bone that it names.
    pub(super) bone_count: usize,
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
                    offsets: bones.map(|bone| bone * size_of::<Bone>() as u32),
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
}
