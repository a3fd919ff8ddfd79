//! Ever coarser copies of a large model, each made from the one before, for levels to start from.
//!
//! A level takes several attempts, and a million triangles are too many to start each of them with.

use rayon::prelude::*;

use super::levels::LEVEL_ERRORS;
use super::simplifier::{Settings, Simplifier};
use super::vertex_pool::VertexPool;
use crate::math::Bounds;

/// A level starts from a copy whose error is at most this share of its own.
const ERROR_SHARE: f32 = 0.15;
/// How many times the error of one copy the next has.
const ERROR_GROWTH: f32 = 4.0;
/// A model with no more triangles than this needs no coarser copy.
const SMALL_MODEL: usize = 32_000;
/// A mesh is simplified in pieces of at most this many triangles, which fit a cache and share out among cores.
const MAX_PIECE: usize = 32_000;

pub(super) struct Reductions {
    /// Finest first, each with its error.
    copies: Vec<(f32, Vec<Vec<u32>>)>,
}

impl Reductions {
    pub fn new(pool: &VertexPool, simplifier: &Simplifier) -> Self {
        let reduced = |meshes: &[Vec<u32>], error: f32| -> Vec<Vec<u32>> {
            let reduce = |(indices, &can): (&Vec<u32>, &bool)| {
                if can { reduce(simplifier, indices.clone().as_chunks_mut().0, error) } else { indices.clone() }
            };
            meshes.par_iter().zip(&simplifier.can_simplify).map(reduce).collect()
        };
        let is_large = |meshes: &[Vec<u32>]| meshes.iter().map(Vec::len).sum::<usize>() / 3 > SMALL_MODEL;
        let full: Vec<Vec<u32>> = (0..pool.meshes.len()).map(|mesh| pool.indices(mesh).collect()).collect();
        let mut error = LEVEL_ERRORS[1] * ERROR_SHARE;
        let mut copies = vec![(error, if is_large(&full) { reduced(&full, error) } else { full })];
        while let Some((_, last)) = copies.last().filter(|(_, last)| is_large(last)) {
            error *= ERROR_GROWTH;
            if error > LEVEL_ERRORS[LEVEL_ERRORS.len() - 1] * ERROR_SHARE {
                break;
            }
            copies.push((error, reduced(last, error)));
        }
        Self { copies }
    }

    /// For each mesh, the triangles that this level starts from, as indices into the pool.
    pub fn for_level(&self, level: usize) -> &[Vec<u32>] {
        let usable = self.copies.partition_point(|(error, _)| *error <= LEVEL_ERRORS[level] * ERROR_SHARE);
        &self.copies[usable.saturating_sub(1)].1
    }
}

/// Borders stay put, so that no crack opens between pieces or meshes.
fn reduce(simplifier: &Simplifier, triangles: &mut [[u32; 3]], error: f32) -> Vec<u32> {
    let simplify = |indices: &[u32]| simplifier.simplify(indices, error, Settings::NEAR);
    if triangles.len() <= MAX_PIECE {
        return simplify(triangles.as_flattened());
    }
    let position = |triangle: &[u32; 3]| simplifier.positions[triangle[0] as usize];
    let axis = triangles.iter().map(position).collect::<Bounds>().size().max_position();
    let half = triangles.len() / 2;
    triangles.select_nth_unstable_by(half, |a, b| position(a)[axis].total_cmp(&position(b)[axis]));
    let (low, high) = triangles.split_at_mut(half);
    let (low, high) = rayon::join(|| reduce(simplifier, low, error), || reduce(simplifier, high, error));
    let joined = [low, high].concat();
    // The cut between the halves can now be simplified too.
    if joined.len() / 3 <= MAX_PIECE { simplify(&joined) } else { joined }
}
