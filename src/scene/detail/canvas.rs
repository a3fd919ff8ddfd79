//! A small software rasteriser, for looking at a model from all sides.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

/// Pixels along each side of a view, which is a little wider than a model of unit diagonal.
const SIDE: usize = 112;
const SPAN: f32 = 1.1;
const VIEWS: usize = 12;

/// What one pixel sees.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub corners: [u32; 3],
    /// How much of each corner.
    pub shares: Vec3,
    pub from_behind: bool,
    nearness: f32,
}

impl Hit {
    pub fn at_vertex(vertex: u32) -> Self {
        Self { corners: [vertex; 3], shares: Vec3::X, from_behind: false, nearness: 0.0 }
    }

    pub fn blend<T: std::ops::Mul<f32, Output = T> + std::iter::Sum>(&self, value: impl Fn(usize) -> T) -> T {
        self.corners.iter().zip(self.shares.to_array()).map(|(&corner, share)| value(corner as usize) * share).sum()
    }
}

/// Every pixel of every view, for triangles that lie within half a unit of the origin.
pub(super) fn look(positions: &[Vec3], indices: &[u32]) -> Vec<Option<Hit>> {
    let mut pixels = vec![None; VIEWS * SIDE * SIDE];
    for (view, pixels) in pixels.chunks_mut(SIDE * SIDE).enumerate() {
        // A Fibonacci spiral spreads the views evenly, and keeps them off the axes that flat pieces lie along.
        let (height, turn) = ((view as f32 + 0.5) / VIEWS as f32 * 2.0 - 1.0, view as f32 * 2.399_963 + 0.4);
        let back = (Vec2::from_angle(turn) * (1.0 - height * height).sqrt()).extend(height).xzy();
        let right = back.any_orthonormal_vector();
        let view_from_model = Mat3::from_cols(right, back.cross(right), back).transpose();
        for &corners in indices.as_chunks::<3>().0 {
            let seen = corners.map(|corner| (view_from_model * positions[corner as usize] / SPAN + 0.5) * SIDE as f32);
            fill(pixels, corners, seen);
        }
    }
    pixels
}

fn fill(pixels: &mut [Option<Hit>], corners: [u32; 3], seen: [Vec3; 3]) {
    let [a, b, c] = seen.map(Vec3::truncate);
    let area = (b - a).perp_dot(c - a);
    let (low, high) = (a.min(b).min(c).ceil(), a.max(b).max(c).floor() + 1.0);
    for y in low.y as usize..(high.y as usize).min(SIDE) {
        for x in low.x as usize..(high.x as usize).min(SIDE) {
            let point = Vec2::new(x as f32, y as f32);
            let shares =
                Vec3::from([[b, c], [c, a], [a, b]].map(|[from, to]| (from - point).perp_dot(to - point))) / area;
            let nearness = shares.dot(Vec3::from(seen.map(|corner| corner.z)));
            let pixel = &mut pixels[y * SIDE + x];
            if shares.cmpge(Vec3::ZERO).all() && nearness.is_finite() && pixel.is_none_or(|hit| hit.nearness < nearness)
            {
                *pixel = Some(Hit { corners, shares, from_behind: area < 0.0, nearness });
            }
        }
    }
}
