//! A small software rasteriser.

use glam::{Vec2, Vec3};

/// Pixels along each side.
pub(super) const SIDE: usize = 96;

/// What one pixel sees.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// Counted in triangles.
    pub triangle: u32,
    /// How much of each corner.
    pub shares: Vec3,
    /// Whether its corners run clockwise.
    pub clockwise: bool,
    nearness: f32,
}

impl Hit {
    pub fn corners(&self, indices: &[u32]) -> [usize; 3] {
        indices.as_chunks::<3>().0[self.triangle as usize].map(|corner| corner as usize)
    }

    pub fn blend<T: std::ops::Mul<f32, Output = T> + std::iter::Sum>(
        &self,
        indices: &[u32],
        value: impl Fn(usize) -> T,
    ) -> T {
        self.corners(indices).into_iter().zip(self.shares.to_array()).map(|(corner, share)| value(corner) * share).sum()
    }
}

/// Every pixel, for points whose X and Y are in pixels, and whose Z grows towards the viewer.
pub(super) fn draw(points: &[Vec3], indices: &[u32]) -> Vec<Option<Hit>> {
    let mut pixels = vec![None; SIDE * SIDE];
    for (triangle, corners) in (0..).zip(indices.as_chunks::<3>().0) {
        fill(&mut pixels, triangle, corners.map(|corner| points[corner as usize]));
    }
    pixels
}

fn fill(pixels: &mut [Option<Hit>], triangle: u32, corners: [Vec3; 3]) {
    let [a, b, c] = corners.map(Vec3::truncate);
    let area = (b - a).perp_dot(c - a);
    let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0);
    for y in low.y as usize..(high.y as usize).min(SIDE) {
        for x in low.x as usize..(high.x as usize).min(SIDE) {
            let point = Vec2::new(x as f32, y as f32);
            let shares =
                Vec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (from - point).perp_dot(to - point))) / area;
            let nearness = shares.dot(Vec3::from(corners.map(|corner| corner.z)));
            let pixel = &mut pixels[y * SIDE + x];
            if shares.cmpge(Vec3::ZERO).all() && nearness.is_finite() && pixel.is_none_or(|hit| hit.nearness < nearness)
            {
                *pixel = Some(Hit { triangle, shares, clockwise: area < 0.0, nearness });
            }
        }
    }
}
