//! Finds which sides of a stand-in's triangles ever show. A character in pieces is largely a body under
//! armour, and is drawn two-sided for the sake of one cape.

use super::canvas;
use super::catalogue::{Catalogue, compact};
use super::viewpoint::Viewpoint;

/// Each is finer than the stand-in will ever be on screen. Every clip gets several.
const VIEWS: usize = 160;
const VIEWS_FOR_EACH_CLIP: usize = 4;
/// The rarest sides are dropped too, until they make up this share of all that shows.
const NEGLIGIBLE: f32 = 0.01;

/// A one-sided triangle for each side that shows.
pub(super) fn visible(catalogue: &Catalogue, triangles: &[u32]) -> Vec<u32> {
    let mut indices = triangles.to_vec();
    let vertices = compact(&mut indices, []);
    let views = VIEWS.max(VIEWS_FOR_EACH_CLIP * catalogue.model.clips().len());
    // For the front and then the back of each triangle: its pixels in all views, and the most in one.
    let mut counts = vec![(0u32, 0u32); triangles.len() / 3 * 2];
    let mut in_view = vec![0; counts.len()];
    for number in 0..views {
        let (viewpoint, points) = Viewpoint::new(catalogue, number, views, -1.0, &vertices);
        let mirrored: Vec<bool> =
            vertices.iter().map(|&vertex| viewpoint.matrix(catalogue, vertex).matrix3.determinant() < 0.0).collect();
        for hit in canvas::draw(&points, &indices).into_iter().flatten() {
            in_view[2 * hit.triangle as usize + usize::from(hit.clockwise != mirrored[hit.corners(&indices)[0]])] += 1;
        }
        for ((all, most), own) in counts.iter_mut().zip(&mut in_view) {
            (*all, *most) = (*all + *own, std::mem::take(own).max(*most));
        }
    }

    let mut sides: Vec<usize> = (0..counts.len()).collect();
    sides.sort_by_key(|&side| counts[side]);
    let total: u32 = counts.iter().map(|(all, _)| all).sum();
    let (mut budget, large) = ((total as f32 * NEGLIGIBLE) as u32, (total as f32 * NEGLIGIBLE) as u32 / views as u32);
    let mut keep = vec![true; counts.len()];
    for side in sides {
        let ((all, most), corners) = (counts[side], &triangles[side / 2 * 3..][..3]);
        // What a morph may bring out, no view has seen.
        let morphs =
            side % 2 == 0 && corners.iter().any(|&vertex| !catalogue.find(vertex as usize).0.targets.is_empty());
        if all <= budget && most <= large && !morphs {
            (keep[side], budget) = (false, budget - all);
        }
    }
    let corners = |side: usize| {
        if side.is_multiple_of(2) { [0, 1, 2] } else { [0, 2, 1] }.map(|corner| triangles[side / 2 * 3 + corner])
    };
    (0..keep.len()).filter(|&side| keep[side]).flat_map(corners).collect()
}
