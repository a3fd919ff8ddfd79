//! A small software rasteriser with a depth test.

use std::iter::Sum;
use std::ops::Mul;

use glam::{Vec2, Vec3};

/// Pixels along each side of its images.
pub(super) const SIDE: usize = 96;

/// The nearest fragment at each pixel, in rows.
pub(super) type Fragments = Vec<Option<Fragment>>;

/// The point of a triangle that one pixel sees.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub triangle: u32,
    pub barycentrics: Vec3,
    /// Whether the triangle winds clockwise on screen.
    pub clockwise: bool,
    /// It grows towards the viewer.
    depth: f32,
}

impl Fragment {
    pub fn vertices(&self, indices: &[u32]) -> [usize; 3] {
        indices.as_chunks::<3>().0[self.triangle as usize].map(|vertex| vertex as usize)
    }

    pub fn interpolate<T: Mul<f32, Output = T> + Sum>(&self, indices: &[u32], attribute: impl Fn(usize) -> T) -> T {
        let corners = self.vertices(indices).into_iter().zip(self.barycentrics.to_array());
        corners.map(|(vertex, weight)| attribute(vertex) * weight).sum()
    }
}

/// The X and Y of `points` are in pixels, and their Z grows towards the viewer.
pub(super) fn rasterise(points: &[Vec3], indices: &[u32]) -> Fragments {
    let mut pixels = vec![None; SIDE * SIDE];
    for (triangle, corners) in (0..).zip(indices.as_chunks::<3>().0) {
        fill(&mut pixels, triangle, corners.map(|corner| points[corner as usize]));
    }
    pixels
}

fn fill(pixels: &mut [Option<Fragment>], triangle: u32, corners: [Vec3; 3]) {
    let [a, b, c] = corners.map(Vec3::truncate);
    let depths = Vec3::from(corners.map(|corner| corner.z));
    let area = (b - a).perp_dot(c - a);
    let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0);
    for y in low.y as usize..(high.y as usize).min(SIDE) {
        for x in low.x as usize..(high.x as usize).min(SIDE) {
            let point = Vec2::new(x as f32, y as f32);
            let edge = |from: Vec2, to: Vec2| (from - point).perp_dot(to - point);
            let barycentrics = Vec3::new(edge(b, c), edge(c, a), edge(a, b)) / area;
            let depth = barycentrics.dot(depths);
            let pixel = &mut pixels[y * SIDE + x];
            let inside = barycentrics.cmpge(Vec3::ZERO).all() && depth.is_finite();
            if inside && pixel.is_none_or(|nearest| nearest.depth < depth) {
                *pixel = Some(Fragment { triangle, barycentrics, clockwise: area < 0.0, depth });
            }
        }
    }
}
