//! Which pixels of a view a mesh covers, and how far each pixel is from the edge of those.

use glam::Vec2;

use super::rasteriser::{SIDE, for_each_span};

/// A bit for each pixel.
#[derive(Clone)]
pub(super) struct Silhouette {
    rows: [u128; SIDE],
}

/// For each pixel, its distance from the edge of a silhouette in steps: positive inside and negative outside.
pub(super) struct DistanceField {
    steps: Vec<i8>,
}

/// A step along a row is this many of a distance field's, and a diagonal one `DIAGONAL_STEP`.
const STEP: i8 = 10;
const DIAGONAL_STEP: i8 = 14;

impl Silhouette {
    pub const EMPTY: Self = Self { rows: [0; SIDE] };

    pub fn draw(&mut self, corners: [Vec2; 3]) {
        for_each_span(corners, |y, span| self.rows[y] |= (1 << span.end) - (1 << span.start));
    }

    /// Whether it covers the pixel nearest to this point.
    pub fn covers(&self, point: Vec2) -> bool {
        self.covers_pixel((point.x + 0.5) as usize, (point.y + 0.5) as usize)
    }

    pub fn covers_pixel(&self, x: usize, y: usize) -> bool {
        x < SIDE && y < SIDE && self.rows[y] >> x & 1 != 0
    }

    pub fn area(&self) -> u32 {
        self.rows.iter().map(|row| row.count_ones()).sum()
    }

    /// The number of pixels that only one of the two covers.
    pub fn difference(&self, other: &Self) -> u32 {
        self.rows.iter().zip(&other.rows).map(|(own, other)| (own ^ other).count_ones()).sum()
    }

    /// The length of its edge, in pixels.
    pub fn perimeter(&self) -> f32 {
        let edges = |rows: &[u128]| (rows[0] ^ rows[0] << 1).count_ones() + (rows[0] ^ rows[1]).count_ones();
        // Stair steps overstate a line at a random slant by 4 / pi.
        self.rows.windows(2).map(edges).sum::<u32>() as f32 * std::f32::consts::FRAC_PI_4
    }
}

impl DistanceField {
    /// By a chamfer transform: one pass down the image, and one back up.
    pub fn new(silhouette: &Silhouette) -> Self {
        let inside: Vec<bool> =
            (0..SIDE * SIDE).map(|pixel| silhouette.covers_pixel(pixel % SIDE, pixel / SIDE)).collect();
        let mut steps = vec![i8::MAX; SIDE * SIDE];
        let mut spread = |pixel: usize, neighbours: [usize; 4]| {
            for (neighbour, step) in neighbours.into_iter().zip([STEP, STEP, DIAGONAL_STEP, DIAGONAL_STEP]) {
                // The edge lies halfway between a covered pixel and an empty one.
                let same_side = inside[neighbour] == inside[pixel];
                let distance = if same_side { steps[neighbour].saturating_add(step) } else { step - STEP / 2 };
                steps[pixel] = steps[pixel].min(distance);
            }
        };
        for pixel in SIDE + 1..SIDE * SIDE {
            spread(pixel, [pixel - 1, pixel - SIDE, pixel - SIDE - 1, pixel - SIDE + 1]);
        }
        for pixel in (0..SIDE * SIDE - SIDE - 1).rev() {
            spread(pixel, [pixel + 1, pixel + SIDE, pixel + SIDE + 1, pixel + SIDE - 1]);
        }
        Self {
            steps: steps.into_iter().zip(inside).map(|(steps, inside)| if inside { steps } else { -steps }).collect(),
        }
    }

    /// In pixels, interpolated.
    pub fn at(&self, point: Vec2) -> f32 {
        let point = point.max(Vec2::ZERO).min(Vec2::splat(SIDE as f32 - 1.001));
        let (x, y) = (point.x as usize, point.y as usize);
        let along_row = |y: usize| {
            let [left, right] = [x, x + 1].map(|x| f32::from(self.steps[y * SIDE + x]));
            left + (right - left) * (point.x - x as f32)
        };
        let (upper, lower) = (along_row(y), along_row(y + 1));
        (upper + (lower - upper) * (point.y - y as f32)) / f32::from(STEP)
    }
}
