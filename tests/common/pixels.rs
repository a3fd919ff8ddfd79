//! Looking at pictures.
#![allow(dead_code)]

use std::path::Path;

use rigview::model::Image;

pub fn open(path: &Path) -> Image {
    let pixels = image::open(path).unwrap().into_rgba8();
    Image { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() }
}

pub fn all(image: &Image) -> &[[u8; 4]] {
    image.rgba.as_chunks().0
}

/// The pixel at these fractions of the width and the height, from the top left.
pub fn at(image: &Image, x: f32, y: f32) -> [u8; 4] {
    all(image)[(y * image.height as f32) as usize * image.width as usize + (x * image.width as f32) as usize]
}

pub fn count(image: &Image, test: impl Fn([u8; 4]) -> bool) -> usize {
    all(image).iter().filter(|&&pixel| test(pixel)).count()
}

/// How many pixels differ by more than `tolerance` in some channel.
pub fn differing(a: &Image, b: &Image, tolerance: u8) -> usize {
    assert_eq!((a.width, a.height), (b.width, b.height));
    all(a).iter().zip(all(b)).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}

/// The area that is not transparent, in pixels.
pub fn cover(image: &Image) -> f64 {
    all(image).iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

/// The yellow of the overlay's spheres.
pub fn is_joint([r, g, b, _]: [u8; 4]) -> bool {
    r > 200
        && (0.84..0.89).contains(&(f32::from(g) / f32::from(r)))
        && (0.2..0.27).contains(&(f32::from(b) / f32::from(r)))
}

/// The blue of the overlay's bones.
pub fn is_bone([r, g, b, _]: [u8; 4]) -> bool {
    b > 200
        && (0.85..0.91).contains(&(f32::from(g) / f32::from(b)))
        && (0.3..0.38).contains(&(f32::from(r) / f32::from(b)))
}

#[track_caller]
pub fn assert_near(pixel: [u8; 4], expected: [u8; 3], tolerance: u8) {
    assert!(pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance), "{pixel:?} is not {expected:?}");
}

pub fn srgb(linear: f32) -> u8 {
    let encoded = if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// How Khronos PBR Neutral shows a grey light below its knee.
pub fn neutral_grey(light: f32) -> [u8; 3] {
    [srgb(if light < 0.08 { 6.25 * light * light } else { light - 0.04 }); 3]
}
