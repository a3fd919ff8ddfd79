//! Cuts a polygon into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use glam::Vec3;

/// Gives `push` each triangle, as indices into `corners`. `rings` has the number of corners of the outline and then
/// of any holes, each with whether it is a hole.
pub(super) fn triangulate(rings: &[(usize, bool)], corners: &[Vec3], push: impl FnMut([usize; 3])) {
    if corners.len() <= 4 {
        fan(corners.len(), reflex_corner(corners).unwrap_or(0)).for_each(push);
    } else if let Some(ears) = clip_ears(rings, corners) {
        ears.as_chunks().0.iter().copied().for_each(push);
    } else {
        fan(rings[0].0, 0).for_each(push);
    }
}

pub(super) fn fan(count: usize, hub: usize) -> impl Iterator<Item = [usize; 3]> {
    (2..count).map(move |last| [hub, (hub + last - 1) % count, (hub + last) % count])
}

/// The corner at which a quadrilateral is concave.
fn reflex_corner(corners: &[Vec3]) -> Option<usize> {
    let &[a, b, c, d] = corners else { return None };
    let normal = (c - a).cross(d - b);
    let edge = |from: usize| corners[(from + 1) % 4] - corners[from % 4];
    (0..4).find(|&corner| edge(corner + 3).cross(edge(corner)).dot(normal) < 0.0)
}

/// None for a polygon without area.
fn clip_ears(rings: &[(usize, bool)], corners: &[Vec3]) -> Option<Vec<usize>> {
    let points: Vec<[f64; 3]> = corners.iter().map(|corner| corner.as_dvec3().to_array()).collect();
    let mut flat = Vec::new();
    if !corners.iter().all(|corner| corner.is_finite()) || !project3d_to_2d(&points, rings[0].0, &mut flat) {
        return None;
    }
    let (mut hole_starts, mut start) = (Vec::new(), rings[0].0);
    for &(count, _) in rings[1..].iter().filter(|ring| ring.0 > 0) {
        hole_starts.push(start);
        start += count;
    }
    let mut ears = Vec::new();
    Earcut::new().earcut(flat, &hole_starts, &mut ears);
    Some(ears)
}
