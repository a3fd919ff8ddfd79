//! Finds which faces of an opaque proxy mesh ever show.
//!
//! A character in pieces is largely a body under armour, and is drawn two-sided for the sake of one cape.

use glam::Vec3;
use rayon::prelude::*;

use super::parts::{PartKind, Parts};
use super::rasteriser::DepthBuffer;
use super::vertex_pool::VertexPool;
use super::viewpoint::Viewpoint;

/// Each view is finer than the proxy mesh will ever be on screen. Every clip gets several.
const MIN_VIEWS: usize = 160;
const VIEWS_PER_CLIP: usize = 4;
/// The rarest faces are dropped too, until they make up this share of all that shows.
const NEGLIGIBLE: f32 = 0.01;

/// How many pixels one face covers. Sorts the rarest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Coverage {
    all_views: u32,
    largest_view: u32,
}

/// The same parts, but for the opaque proxy mesh a one-sided triangle for each front and each back that shows.
/// `positions` are those of the vertices in their meshes.
pub(super) fn visible_faces(pool: &VertexPool, parts: Parts, positions: &[Vec3]) -> Parts {
    let view_count = MIN_VIEWS.max(VIEWS_PER_CLIP * pool.model.clips().len());
    let coverages = measure(pool, &parts, positions, view_count);
    let total: u32 = coverages.iter().map(|coverage| coverage.all_views).sum();
    let mut budget = (total as f32 * NEGLIGIBLE) as u32;
    let max_in_one_view = budget / view_count as u32;

    let mut rarest_first: Vec<usize> = (0..coverages.len()).collect();
    rarest_first.sort_by_key(|&face| coverages[face]);
    let mut keep = vec![true; coverages.len()];
    for face in rarest_first {
        // What a morph may bring out, no view need have seen.
        let has_morphs = |&vertex: &usize| !pool.find(vertex).0.targets.is_empty();
        let may_emerge = parts.corners(face / 2, &parts.vertices).iter().any(has_morphs);
        let is_needed = is_front(face) && (may_emerge || parts.kinds[face / 2] != PartKind::OPAQUE_PROXY);
        let Coverage { all_views, largest_view } = coverages[face];
        if all_views <= budget && largest_view <= max_in_one_view && !is_needed {
            keep[face] = false;
            budget -= all_views;
        }
    }

    let wound = |face: usize| {
        let [a, b, c] = parts.triangles[face / 2];
        (if is_front(face) { [a, b, c] } else { [a, c, b] }, parts.kinds[face / 2])
    };
    let (triangles, kinds) = (0..keep.len()).filter(|&face| keep[face]).map(wound).unzip();
    Parts { triangles, kinds, ..parts }
}

/// Faces are numbered two to a triangle: its front, then its back.
fn is_front(face: usize) -> bool {
    face.is_multiple_of(2)
}

fn measure(pool: &VertexPool, parts: &Parts, positions: &[Vec3], view_count: usize) -> Vec<Coverage> {
    let triangles: Vec<usize> = parts.triangles_where(|kind| kind == PartKind::OPAQUE_PROXY).collect();
    let unseen = vec![Coverage::default(); parts.triangles.len() * 2];
    if triangles.is_empty() {
        return unseen;
    }
    let of_view = |number| {
        let (_, projection) = Viewpoint::new(pool, number, view_count, -1.0, &parts.vertices, positions);
        let mut nearest = DepthBuffer::new();
        triangles.iter().for_each(|&triangle| nearest.draw(triangle, projection.corners(parts.triangles[triangle])));
        let mut pixels = vec![0; parts.triangles.len()];
        nearest.fragments().for_each(|fragment| pixels[fragment.triangle] += 1);
        let mut coverages = unseen.clone();
        for &triangle in &triangles {
            let face = 2 * triangle + usize::from(projection.is_back(parts.triangles[triangle]));
            coverages[face] = Coverage { all_views: pixels[triangle], largest_view: pixels[triangle] };
        }
        coverages
    };
    let merge = |mut sums: Vec<Coverage>, others: Vec<Coverage>| {
        for (sum, other) in sums.iter_mut().zip(others) {
            sum.all_views += other.all_views;
            sum.largest_view = sum.largest_view.max(other.largest_view);
        }
        sums
    };
    (0..view_count).into_par_iter().map(of_view).reduce_with(merge).unwrap_or_default()
}
