//! Writes one image as PNG.

use std::io::Write;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::{Cause, ExportError, output};
use crate::model::Image;

/// Writes `image` with its alpha.
pub fn png(path: impl AsRef<Path>, image: &Image) -> Result<(), ExportError> {
    output::write(path.as_ref(), |out| Ok(out.write_all(&encode(image)?)?))
}

pub(super) fn encode(image: &Image) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(3), FilterType::Adaptive)
        .write_image(pixels(image)?.as_flattened(), image.width, image.height, ExtendedColorType::Rgba8)
        .map_err(|error| Cause::Unfit(error.to_string()))?;
    Ok(bytes)
}

/// The image's pixels, if it has some and they fit its size.
pub(super) fn pixels(Image { width, height, rgba }: &Image) -> Result<&[[u8; 4]], Cause> {
    match rgba.as_chunks() {
        (pixels @ [_, ..], []) if pixels.len() == *width as usize * *height as usize => Ok(pixels),
        _ => Err(Cause::Unfit(format!("{} bytes are no picture of {width}x{height}", rgba.len()))),
    }
}
