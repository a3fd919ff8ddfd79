//! Finds which faces of a proxy mesh ever show.
//!
//! A character in pieces is largely a body under armour, and is drawn two-sided for the sake of one cape.

use super::rasteriser::rasterise;
use super::vertex_pool::{VertexPool, compact};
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

/// A one-sided triangle for each front and each back that shows.
pub(super) fn visible_faces(pool: &VertexPool, indices: &[u32]) -> Vec<u32> {
    let view_count = MIN_VIEWS.max(VIEWS_PER_CLIP * pool.model.clips().len());
    let coverages = measure(pool, indices, view_count);
    let total: u32 = coverages.iter().map(|coverage| coverage.all_views).sum();
    let mut budget = (total as f32 * NEGLIGIBLE) as u32;
    let max_in_one_view = budget / view_count as u32;

    let triangles = indices.as_chunks::<3>().0;
    let mut rarest_first: Vec<usize> = (0..coverages.len()).collect();
    rarest_first.sort_by_key(|&face| coverages[face]);
    let mut keep = vec![true; coverages.len()];
    for face in rarest_first {
        // What a morph may bring out, no view has seen.
        let has_morphs = |&vertex: &u32| !pool.find(vertex as usize).0.targets.is_empty();
        let may_emerge = is_front(face) && triangles[face / 2].iter().any(has_morphs);
        let Coverage { all_views, largest_view } = coverages[face];
        if all_views <= budget && largest_view <= max_in_one_view && !may_emerge {
            keep[face] = false;
            budget -= all_views;
        }
    }

    let wound = |face: usize| {
        let [a, b, c] = triangles[face / 2];
        if is_front(face) { [a, b, c] } else { [a, c, b] }
    };
    (0..keep.len()).filter(|&face| keep[face]).flat_map(wound).collect()
}

/// Faces are numbered two to a triangle: its front, then its back.
fn is_front(face: usize) -> bool {
    face.is_multiple_of(2)
}

fn measure(pool: &VertexPool, indices: &[u32], view_count: usize) -> Vec<Coverage> {
    let mut indices = indices.to_vec();
    let vertices = compact(&mut indices, []);
    let mut coverages = vec![Coverage::default(); indices.len() / 3 * 2];
    let mut in_view = vec![0; coverages.len()];
    for number in 0..view_count {
        let (viewpoint, points) = Viewpoint::new(pool, number, view_count, -1.0, &vertices);
        let is_mirrored = |&vertex: &usize| viewpoint.screen_from_mesh(pool, vertex).matrix3.determinant() < 0.0;
        let mirrored: Vec<bool> = vertices.iter().map(is_mirrored).collect();
        in_view.fill(0);
        for fragment in rasterise(&points, &indices).into_iter().flatten() {
            let is_back = fragment.clockwise != mirrored[fragment.vertices(&indices)[0]];
            in_view[2 * fragment.triangle as usize + usize::from(is_back)] += 1;
        }
        for (coverage, &pixels) in coverages.iter_mut().zip(&in_view) {
            coverage.all_views += pixels;
            coverage.largest_view = coverage.largest_view.max(pixels);
        }
    }
    coverages
}
