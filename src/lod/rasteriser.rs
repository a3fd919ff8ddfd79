//! A small software rasteriser with a depth test.

use std::ops::{Add, Mul, Range};

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Pixels along each side of its images. Their centres are at whole numbers.
pub(super) const SIDE: usize = 96;

/// The point of a triangle that one pixel sees.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub pixel: usize,
    pub triangle: usize,
    /// It grows towards the viewer.
    pub depth: f32,
}

impl Fragment {
    pub fn barycentrics(&self, corners: [Vec3; 3]) -> Vec3 {
        let point = Vec2::new((self.pixel % SIDE) as f32, (self.pixel / SIDE) as f32);
        let [a, b, c] = corners.map(|corner| corner.xy() - point);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)).abs() + 1e-12;
        areas / areas.element_sum()
    }
}

/// The nearest triangle at each pixel, in rows.
pub(super) struct DepthBuffer {
    depths: Vec<f32>,
    triangles: Vec<u32>,
}

impl DepthBuffer {
    pub fn new() -> Self {
        Self { depths: vec![f32::NEG_INFINITY; SIDE * SIDE], triangles: vec![0; SIDE * SIDE] }
    }

    pub fn draw(&mut self, triangle: usize, corners: [Vec3; 3]) {
        for_each_fragment(triangle, corners, |fragment| {
            if self.passes(&fragment) {
                (self.depths[fragment.pixel], self.triangles[fragment.pixel]) = (fragment.depth, triangle as u32);
            }
        });
    }

    /// Whether the fragment is in front of all that has been drawn.
    pub fn passes(&self, fragment: &Fragment) -> bool {
        fragment.depth > self.depths[fragment.pixel]
    }

    pub fn fragments(&self) -> impl Iterator<Item = Fragment> {
        let all = self.depths.iter().zip(&self.triangles).enumerate();
        let drawn = all.filter(|(_, (depth, _))| **depth > f32::NEG_INFINITY);
        drawn.map(|(pixel, (&depth, &triangle))| Fragment { pixel, triangle: triangle as usize, depth })
    }
}

/// The value at a point of a triangle, from those at its corners.
pub(super) fn interpolate<T: Add<Output = T> + Mul<f32, Output = T>>([a, b, c]: [T; 3], barycentrics: Vec3) -> T {
    a * barycentrics.x + b * barycentrics.y + c * barycentrics.z
}

pub(super) fn is_clockwise([a, b, c]: [Vec3; 3]) -> bool {
    (b - a).xy().perp_dot((c - a).xy()) < 0.0
}

/// The X and Y of `corners` are in pixels, and their Z grows towards the viewer.
pub(super) fn for_each_fragment(triangle: usize, corners: [Vec3; 3], mut visit: impl FnMut(Fragment)) {
    let [a, b, c] = corners;
    let normal = (b - a).cross(c - a);
    let slope = -normal.xy() / normal.z;
    for_each_span([a.xy(), b.xy(), c.xy()], |y, span| {
        let mut depth = a.z + slope.dot(Vec2::new(span.start as f32, y as f32) - a.xy());
        for x in span {
            visit(Fragment { pixel: y * SIDE + x, triangle, depth });
            depth += slope.x;
        }
    });
}

/// Gives each row that the triangle crosses, and its pixels there. Triangles that share an edge share no pixel.
#[inline]
pub(super) fn for_each_span([a, b, c]: [Vec2; 3], mut visit: impl FnMut(usize, Range<usize>)) {
    let by_row = |a: Vec2, b: Vec2| if a.y <= b.y { (a, b) } else { (b, a) };
    let (a, b) = by_row(a, b);
    let (b, bottom) = by_row(b, c);
    let (top, middle) = by_row(a, b);
    let slope = |from: Vec2, to: Vec2| (to.x - from.x) / (to.y - from.y);
    let long_slope = slope(top, bottom);
    for (from, to) in [(top, middle), (middle, bottom)] {
        let short_slope = slope(from, to);
        for y in first_pixel_from(from.y)..first_pixel_from(to.y) {
            let row = y as i32 as f32;
            let long = first_pixel_from(top.x + (row - top.y) * long_slope);
            let short = first_pixel_from(from.x + (row - from.y) * short_slope);
            visit(y, long.min(short)..long.max(short));
        }
    }
}

/// Rounds up, to between 0 and `SIDE`. A cast is much quicker than `ceil` on a processor without SSE4.
#[inline]
fn first_pixel_from(coordinate: f32) -> usize {
    SIDE - usize::from((SIDE as f32 - coordinate) as u8).min(SIDE)
}
