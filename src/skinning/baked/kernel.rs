//! Poses one instance in each SIMD lane: local transforms, then world transforms, then skinning matrices.

use std::cell::Cell;

use glam::Vec4;

use super::cache::TableCache;
use super::cursor::{Cursor, PoseSource, UnbakedRows};
use super::instance::Instance;
use super::layout::{Layout, NONE};
use super::mixer::Mixer;
use crate::animation::Mix;
use crate::math::simd::wide::{self, Matrix};
use crate::math::simd::{AlignedScratch, Kernel, Lanes, MAX_LANES, prefetch};
use crate::math::{Simd, affine_rows};

/// Fewer nodes than this, over all instances, are not worth handing to another core.
const MAX_NODES_FOR_ONE_CORE: usize = 16_384;

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

#[derive(Default)]
struct Scratch {
    world: AlignedScratch,
    staging: AlignedScratch,
    poses: AlignedScratch,
    unbaked: [UnbakedRows; 2],
}

/// Instances, and the memory that their results go to.
pub(super) struct PosingJob<'a> {
    pub tables: &'a TableCache,
    /// Whether there were more than a few instances, before the job was split.
    pub is_crowd: bool,
    pub instances: &'a [Instance],
    /// One for each instance, or none at all.
    pub mixes: &'a [Option<&'a Mix>],
    pub bones: &'a mut [[Vec4; 3]],
    pub morph_weights: &'a mut [f32],
}

impl<'a> PosingJob<'a> {
    pub fn run_in_parallel(mut self, simd: Simd) {
        let count = self.instances.len();
        if count <= MAX_LANES || count * self.tables.layout.nodes.len() <= MAX_NODES_FOR_ONE_CORE {
            return simd.run(self);
        }
        let half = self.split_off((count / 2).next_multiple_of(MAX_LANES));
        rayon::join(|| half.run_in_parallel(simd), || self.run_in_parallel(simd));
    }

    /// Takes away the first `count` instances.
    #[inline(always)]
    fn split_off(&mut self, count: usize) -> Self {
        let tables = self.tables;
        Self {
            tables,
            is_crowd: self.is_crowd,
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
            return self.pose_from(&cursor, world, staging);
        }
        let pose = Mixer { tables, is_crowd, instances, mixes, unbaked }.pose::<L>(poses);
        self.pose_from(pose, world, staging);
    }

    #[inline(always)]
    fn pose_from<L: Lanes>(
        self,
        source: &(impl PoseSource<L> + ?Sized),
        world: &mut AlignedScratch,
        staging: &mut AlignedScratch,
    ) {
        let layout = &self.tables.layout;
        let world = world.take::<Matrix<L>>(1 + layout.nodes.len());
        let world_from_model: [_; MAX_LANES] =
            std::array::from_fn(|lane| affine_rows(&self.in_lane(lane).world_from_model));
        for (index, row) in world[0].iter_mut().enumerate() {
            *row = wide::gather(|lane| world_from_model[lane][index]);
        }
        sample_locals(layout, source, &mut world[1..], self.bones);
        local_to_world(layout, world);

        // The lanes' results lie far apart, and mapped device memory is fast only if written in order.
        let bones = staging.take(L::WIDTH * layout.bones.len());
        skinning_matrices(layout, &world[1..], bones);
        self.bones.copy_from_slice(&bones[..self.bones.len()]);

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
            self.split_off(L::WIDTH.min(self.instances.len())).pose_batch::<L>(&mut scratch);
        }
        SCRATCH.set(scratch);
    }
}

/// Fills `locals` with each node's transform relative to its parent. This leaves the memory bus
/// idle, so a part of `out` is prefetched with each node.
#[inline(always)]
fn sample_locals<L: Lanes>(
    layout: &Layout,
    source: &(impl PoseSource<L> + ?Sized),
    locals: &mut [Matrix<L>],
    out: &[[Vec4; 3]],
) {
    let mut ahead = out.chunks_exact(L::WIDTH);
    for (node, local) in layout.nodes.iter().zip(locals) {
        if let Some(ahead) = ahead.next() {
            prefetch(ahead);
        }
        let ([translation, rotation, scale], rest) = (node.columns, &node.rest);
        *local = wide::from_translation_rotation(
            column_or(source, translation, &rest[0]),
            column_or(source, rotation, &rest[1]),
        );
        if scale != NONE || rest[2] != Vec4::new(1.0, 1.0, 1.0, 0.0) {
            let [x, y, z, _] = column_or(source, scale, &rest[2]);
            for row in local {
                *row = [row[0] * x, row[1] * y, row[2] * z, row[3]];
            }
        }
    }
}

#[inline(always)]
fn column_or<L: Lanes>(source: &(impl PoseSource<L> + ?Sized), column: u32, rest: &Vec4) -> [L; 4] {
    if column == NONE { wide::splat(rest) } else { source.column(column as usize) }
}

/// Turns the local transforms in `world[1..]` into world transforms, given the instances' transforms in `world[0]`.
#[inline(always)]
fn local_to_world<L: Lanes>(layout: &Layout, world: &mut [Matrix<L>]) {
    for (index, node) in (1..).zip(&layout.nodes) {
        // A root's parent is `NONE`, which wraps round to 0: the instance's transform.
        let ([x, y, z], local) = (&world[node.parent.wrapping_add(1) as usize], &world[index]);
        world[index] = [wide::row_times(*x, local), wide::row_times(*y, local), wide::row_times(*z, local)];
    }
}

/// Fills `bones`, lane after lane, from each node's world transform.
#[inline(always)]
fn skinning_matrices<L: Lanes>(layout: &Layout, world: &[Matrix<L>], bones: &mut [[Vec4; 3]]) {
    let count = layout.bones.len();
    assert!(bones.len() == L::WIDTH * count);
    for (index, bone) in layout.bones.iter().enumerate() {
        let [x, y, z] = &bone.node_from_mesh;
        let node_from_mesh = [wide::splat(x), wide::splat(y), wide::splat(z)];
        for (row, &world_from_node) in world[bone.node as usize].iter().enumerate() {
            wide::scatter(wide::row_times(world_from_node, &node_from_mesh), |lane, vector| {
                // SAFETY: `lane` is below `L::WIDTH` and `index` below `count`, whose product was checked above.
                unsafe { bones.get_unchecked_mut(lane * count + index)[row] = vector }
            });
        }
    }
}
