//! Packs channels of several images into one RGBA image.

use crate::model::raw::{Plane, PlaneSource};
use crate::model::{AlphaMode, Image};

/// As large as the largest of its sources. `images` holds those that could be read, each with its index.
pub(super) fn pack(sources: [Option<PlaneSource>; 4], images: &[(usize, Image)]) -> Image {
    let image_of =
        |source: &PlaneSource| images.iter().find(|(index, _)| *index == source.image).map(|(_, image)| image);
    let largest = sources.iter().flatten().filter_map(image_of).max_by_key(|image| image.rgba.len());
    let (width, height) = largest.map_or((1, 1), |image| (image.width as usize, image.height as usize));
    let mut rgba = vec![u8::MAX; width * height * 4];
    for (channel, source) in sources.iter().enumerate() {
        let Some(source) = source else { continue };
        let out = rgba.iter_mut().skip(channel).step_by(4);
        let Some(image) = image_of(source) else {
            out.for_each(|value| *value = (source.fallback * 255.0).round() as u8);
            continue;
        };
        let gives_color = sources[0].is_some_and(|red| red.image == source.image);
        let (source_channel, invert_mask) = match source.plane {
            Plane::Red => (0, 0),
            Plane::Green => (1, 0),
            Plane::Blue => (2, 0),
            Plane::InverseGreen => (1, u8::MAX),
            Plane::Opacity if gives_color || alphas(image).any(|alpha| alpha < u8::MAX) => (3, 0),
            Plane::Opacity => (1, 0),
        };
        let (columns, rows) = (image.width as usize, image.height as usize);
        for (pixel, value) in out.enumerate() {
            let (column, row) = (pixel % width * columns / width, pixel / width * rows / height);
            *value = image.rgba[(row * columns + column) * 4 + source_channel] ^ invert_mask;
        }
    }
    Image { width: width as u32, height: height as u32, rgba }
}

/// A metallic-roughness image, from one whose alpha multiplies a glossiness of `factor`.
pub(super) fn roughness_from_glossiness(glossiness: Option<Image>, factor: f32) -> Image {
    let mut image = glossiness.unwrap_or_else(|| Image { width: 1, height: 1, rgba: vec![u8::MAX; 4] });
    for pixel in image.rgba.as_chunks_mut::<4>().0 {
        let roughness = 255.0 - f32::from(pixel[3]) * factor;
        *pixel = [u8::MAX, roughness.round() as u8, u8::MAX, u8::MAX];
    }
    image
}

/// The formats that need packing do not say whether an opacity map is an alpha mask or blends, so its
/// pixels decide. A mask needs no sorting, which makes it the better choice where it will do.
pub(in crate::model) fn alpha_mode(image: &Image) -> AlphaMode {
    let translucent = alphas(image).filter(|alpha| (16..240).contains(alpha)).count();
    if translucent * 20 > alphas(image).len() {
        AlphaMode::Blend
    } else if alphas(image).any(|alpha| alpha < 128) {
        AlphaMode::Mask(0.5)
    } else {
        AlphaMode::Opaque
    }
}

fn alphas(image: &Image) -> impl ExactSizeIterator<Item = u8> {
    image.rgba.as_chunks::<4>().0.iter().map(|pixel| pixel[3])
}
