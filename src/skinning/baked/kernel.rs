//! Poses one instance in each SIMD lane: each node's local transform, its world transform, and its bones.

use std::cell::Cell;

use glam::Vec4;

use super::cache::TableCache;
use super::cursor::{Cursor, PoseSource, UnbakedRows};
use super::instance::Instance;
use super::layout::{BakedNode, Layout, NONE};
use super::mixer::Mixer;
use super::traversal::Traversal;
use crate::animation::Mix;
use crate::math::affine_rows;
use crate::math::simd::wide::{self, Matrix};
use crate::math::simd::{AlignedFloats, InstructionSet, Kernel, Lanes, MAX_LANES, finish_streaming, prefetch, stream};

/// Fewer nodes than this, over all instances, are not worth handing to another core.
const MAX_NODES_FOR_ONE_CORE: usize = 16_384;

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

#[derive(Default)]
struct Scratch {
    world: AlignedFloats,
    staging: AlignedFloats,
    poses: AlignedFloats,
    unbaked: [UnbakedRows; 2],
}

/// Instances, and the memory that their results go to.
pub(super) struct PosingJob<'a> {
    pub tables: &'a TableCache,
    /// Whether there were more than a few instances, before the job was split.
    pub is_crowd: bool,
    /// Likewise, whether the bones were too many to stay in the cache.
    pub streams: bool,
    pub instances: &'a [Instance],
    /// One for each instance, or none at all.
    pub mixes: &'a [Option<&'a Mix>],
    pub bones: &'a mut [[Vec4; 3]],
    pub morph_weights: &'a mut [f32],
}

impl<'a> PosingJob<'a> {
    pub fn run_in_parallel(mut self, instructions: InstructionSet) {
        let count = self.instances.len();
        if count <= MAX_LANES || count * self.tables.layout.nodes.len() <= MAX_NODES_FOR_ONE_CORE {
            return instructions.run(self);
        }
        let half = self.split_off((count / 2).next_multiple_of(MAX_LANES));
        rayon::join(|| half.run_in_parallel(instructions), || self.run_in_parallel(instructions));
    }

    /// Takes away the first `count` instances.
    #[inline(always)]
    fn split_off(&mut self, count: usize) -> Self {
        let tables = self.tables;
        Self {
            tables,
            is_crowd: self.is_crowd,
            streams: self.streams,
            instances: self.instances.split_off(..count).unwrap_or_default(),
            mixes: self.mixes.split_off(..count).unwrap_or_default(),
            bones: self.bones.split_off_mut(..count * tables.bone_count()).unwrap_or_default(),
            morph_weights: self.morph_weights.split_off_mut(..count * tables.morph_count()).unwrap_or_default(),
        }
    }

    /// Lanes past the end of the batch repeat its last instance.
    #[inline(always)]
    fn in_lane(&self, lane: usize) -> &'a Instance {
        &self.instances[lane.min(self.instances.len() - 1)]
    }

    #[inline(always)]
    fn pose_batch<L: Lanes>(self, Scratch { world, staging, poses, unbaked }: &mut Scratch) {
        let Self { tables, is_crowd, instances, mixes, .. } = self;
        if mixes.iter().all(Option::is_none) && instances.iter().all(|instance| instance.player.fade.is_none()) {
            let cursor = Cursor::<L>::new(tables, is_crowd, &mut unbaked[0], |lane| self.in_lane(lane).player);
            return self.pose_from(&cursor, cursor.traversal, world, staging);
        }
        let pose = Mixer { tables, is_crowd, instances, mixes, unbaked }.pose::<L>(poses);
        self.pose_from(pose, &tables.traversal, world, staging);
    }

    #[inline(always)]
    fn pose_from<L: Lanes>(
        self,
        source: &(impl PoseSource<L> + ?Sized),
        traversal: &Traversal,
        world: &mut AlignedFloats,
        staging: &mut AlignedFloats,
    ) {
        let layout = &self.tables.layout;
        let world = world.take::<Matrix<L>>(1 + traversal.height);
        let mut world_from_model = [[Vec4::ZERO; 3]; MAX_LANES];
        for (lane, rows) in world_from_model[..L::WIDTH].iter_mut().enumerate() {
            *rows = affine_rows(&self.in_lane(lane).world_from_model);
        }
        for (index, row) in world[0].iter_mut().enumerate() {
            *row = wide::gather(|lane| world_from_model[lane][index]);
        }
        // The lanes' results lie far apart, and mapped device memory is fast only if written in order.
        let bones = staging.take::<Matrix<L>>(layout.bones.len());
        skinning_matrices(layout, traversal, source, world, bones, if self.streams { &[] } else { self.bones });
        if self.streams {
            // SAFETY: nothing touches the bones again before `run` finishes streaming.
            copy_out(bones, self.bones, |out, rows| unsafe { stream(out, rows) });
        } else {
            copy_out(bones, self.bones, |out, rows| *out = rows);
        }

        let (columns, morphs) = (layout.width - layout.morph_column, self.tables.morph_count());
        let weights = staging.take::<Vec4>(L::WIDTH * columns);
        for column in 0..columns {
            wide::scatter(source.column(layout.morph_column + column), |lane, four| {
                weights[lane * columns + column] = four
            });
        }
        for (lane, out) in self.morph_weights.chunks_mut(morphs.max(1)).enumerate() {
            out.copy_from_slice(&bytemuck::cast_slice(&weights[lane * columns..])[..morphs]);
        }
    }
}

impl Kernel for PosingJob<'_> {
    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let mut scratch = SCRATCH.take();
        while !self.instances.is_empty() {
            let batch = self.split_off(L::WIDTH.min(self.instances.len()));
            prefetch(&self.instances[..L::WIDTH.min(self.instances.len())]);
            batch.pose_batch::<L>(&mut scratch);
        }
        finish_streaming();
        SCRATCH.set(scratch);
    }
}

/// Fills `bones` with each bone's rows, transposed. `world` is room for a chain of world transforms, which starts with
/// those of the instances. This leaves the memory bus idle, so a part of `out` is prefetched with each bone.
#[inline(always)]
fn skinning_matrices<L: Lanes>(
    layout: &Layout,
    traversal: &Traversal,
    source: &(impl PoseSource<L> + ?Sized),
    world: &mut [Matrix<L>],
    bones: &mut [Matrix<L>],
    out: &[[Vec4; 3]],
) {
    let mut ahead = out.chunks_exact(L::WIDTH);
    for visit in &traversal.visits {
        let local = sample_local(&layout.nodes[visit.node], source);
        let [parent, own] = &mut world[visit.depth..][..2] else { unreachable!() };
        for (own, parent) in own.iter_mut().zip(parent) {
            *own = wide::row_times(*parent, &local);
        }
        for (index, node_from_mesh) in &traversal.bones[visit.bones.clone()] {
            if let Some(ahead) = ahead.next() {
                prefetch(ahead);
            }
            let node_from_mesh = splat_rows(node_from_mesh);
            for (row, own) in bones[*index].iter_mut().zip(&*own) {
                *row = L::transpose(wide::row_times(*own, &node_from_mesh));
            }
        }
    }
}

#[inline(always)]
fn splat_rows<L: Lanes>([x, y, z]: &[Vec4; 3]) -> Matrix<L> {
    [wide::splat(x), wide::splat(y), wide::splat(z)]
}

/// A node's transform relative to its parent.
#[inline(always)]
fn sample_local<L: Lanes>(node: &BakedNode, source: &(impl PoseSource<L> + ?Sized)) -> Matrix<L> {
    let ([translation, rotation, scale], rest) = (node.columns, &node.rest);
    let mut local = wide::from_translation_rotation(
        column_or(source, translation, &rest[0]),
        column_or(source, rotation, &rest[1]),
    );
    if scale != NONE || rest[2] != Vec4::new(1.0, 1.0, 1.0, 0.0) {
        let [x, y, z, _] = column_or(source, scale, &rest[2]);
        for row in &mut local {
            *row = [row[0] * x, row[1] * y, row[2] * z, row[3]];
        }
    }
    local
}

#[inline(always)]
fn column_or<L: Lanes>(source: &(impl PoseSource<L> + ?Sized), column: u32, rest: &Vec4) -> [L; 4] {
    if column == NONE { wide::splat(rest) } else { source.column(column as usize) }
}

/// Writes transposed bones to `out`, lane after lane.
#[inline(always)]
fn copy_out<L: Lanes>(bones: &[Matrix<L>], out: &mut [[Vec4; 3]], write: impl Fn(&mut [Vec4; 3], [Vec4; 3])) {
    for (lane, out) in out.chunks_exact_mut(bones.len().max(1)).enumerate().take(L::WIDTH) {
        let of_lane = |row: &[L; 4]| bytemuck::cast_slice::<L, Vec4>(&row[lane % 4..])[lane / 4];
        for (out, [x, y, z]) in out.iter_mut().zip(bones) {
            write(out, [of_lane(x), of_lane(y), of_lane(z)]);
        }
    }
}
