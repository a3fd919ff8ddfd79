//! An equirectangular picture in floating point.

use std::f32::consts::PI;

use glam::{UVec2, Vec2, Vec3, Vec4};

/// The rows of a panorama that is made from a function.
const GENERATED_HEIGHT: u32 = 256;

/// Twice as wide as high. A pixel's W is its weight: 1, or during a convolution what it has summed.
#[derive(Clone)]
pub struct Panorama {
    pub height: u32,
    pub pixels: Vec<Vec4>,
}

impl Panorama {
    pub fn from_directions(radiance: impl Fn(Vec3) -> Vec3) -> Self {
        Self::from_uvs(GENERATED_HEIGHT, |uv| {
            let round = Vec2::from_angle((uv.x - 0.5) * 2.0 * PI) * (uv.y * PI).sin();
            radiance(Vec3::new(round.x, (uv.y * PI).cos(), round.y)).extend(1.0)
        })
    }

    /// Takes enough samples that every pixel of the source counts, as a small sun must.
    pub fn resampled(size: UVec2, pixels: &[Vec3], height: u32) -> Self {
        let own_size = UVec2::new(2 * height, height);
        let taps = (size + own_size - 1) / own_size;
        Self::from_uvs(height, |uv| {
            let mut sum = Vec4::ZERO;
            for tap in 0..taps.element_product() {
                let in_pixel = (UVec2::new(tap % taps.x, tap / taps.x).as_vec2() + 0.5) / taps.as_vec2() - 0.5;
                sum += bilinear(size, uv + in_pixel / own_size.as_vec2(), |index| pixels[index].extend(1.0));
            }
            sum / sum.w
        })
    }

    pub fn from_uvs(height: u32, pixel: impl Fn(Vec2) -> Vec4) -> Self {
        let size = UVec2::new(2 * height, height);
        let uv = |index: u32| (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2();
        Self { height, pixels: (0..size.element_product()).map(|index| pixel(uv(index))).collect() }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(2 * self.height, self.height)
    }

    pub fn row(&self, row: u32) -> &[Vec4] {
        let width = self.size().x as usize;
        &self.pixels[row as usize * width..][..width]
    }

    /// The angle from +Y to the middle of a row.
    pub fn polar_angle(&self, row: u32) -> f32 {
        (row as f32 + 0.5) / self.height as f32 * PI
    }

    pub fn sample(&self, uv: Vec2) -> Vec4 {
        bilinear(self.size(), uv, |index| self.pixels[index])
    }

    /// The means, by solid angle, of two by two pixels.
    pub fn halved(&self) -> Self {
        let mut pixels = Vec::with_capacity(self.pixels.len() / 4);
        for row in (0..self.height).step_by(2) {
            let [upper_area, lower_area] = [row, row + 1].map(|row| self.polar_angle(row).sin());
            for (upper, lower) in self.row(row).chunks(2).zip(self.row(row + 1).chunks(2)) {
                let sum = (upper[0] + upper[1]) * upper_area + (lower[0] + lower[1]) * lower_area;
                pixels.push(sum / sum.w);
            }
        }
        Self { height: self.height / 2, pixels }
    }
}

/// Wraps round at the sides, and stops at the poles.
fn bilinear(size: UVec2, uv: Vec2, pixel: impl Fn(usize) -> Vec4) -> Vec4 {
    let (width, height) = (size.x as i32, size.y as i32);
    let point = uv * size.as_vec2() - 0.5;
    let (corner, between) = (point.floor().as_ivec2(), point - point.floor());
    let [left, right] = [corner.x, corner.x + 1].map(|x| x.rem_euclid(width) as usize);
    let [upper, lower] = [corner.y, corner.y + 1].map(|y| {
        let start = y.clamp(0, height - 1) as usize * width as usize;
        pixel(start + left).lerp(pixel(start + right), between.x)
    });
    upper.lerp(lower, between.y)
}
