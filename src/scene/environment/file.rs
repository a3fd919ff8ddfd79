//! Reads a Radiance or OpenEXR picture.

use std::error::Error;
use std::path::Path;

use glam::{UVec2, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

const MAX_SIZE: UVec2 = UVec2::new(16_384, 8192);

pub fn has_extension(path: &Path) -> bool {
    matches!(ImageFormat::from_path(path), Ok(ImageFormat::Hdr | ImageFormat::OpenExr))
}

/// Its size, and its pixels in rows from the top.
pub fn read(path: &Path) -> Result<(UVec2, Vec<Vec3>), Box<dyn Error>> {
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    reader.limits(Limits::no_limits());
    match reader.format() {
        // Many programs start the file with "#?RGBE", which only this decoder takes.
        Some(ImageFormat::Hdr) => decode(HdrDecoder::new_nonstrict(reader.into_inner())?),
        Some(ImageFormat::OpenExr) => decode(reader.into_decoder()?),
        _ => Err("it is neither a Radiance .hdr nor an OpenEXR file".into()),
    }
}

fn decode(decoder: impl ImageDecoder) -> Result<(UVec2, Vec<Vec3>), Box<dyn Error>> {
    let size = UVec2::from(decoder.dimensions());
    if size.cmpgt(MAX_SIZE).any() {
        return Err(format!("it is {}x{}, and the limit is {}x{}", size.x, size.y, MAX_SIZE.x, MAX_SIZE.y).into());
    }
    let picture = DynamicImage::from_decoder(decoder)?.into_rgb32f();
    Ok((size, picture.pixels().map(|pixel| Vec3::from(pixel.0)).collect()))
}
