//! Reads a Radiance or OpenEXR picture.

use std::error::Error;
use std::path::Path;

use glam::{UVec2, Vec3};
use image::{ImageFormat, ImageReader, Limits};

const FORMATS: [ImageFormat; 2] = [ImageFormat::Hdr, ImageFormat::OpenExr];
const MAX_SIZE: UVec2 = UVec2::new(16_384, 8192);

pub fn has_extension(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| FORMATS.contains(&format))
}

/// Its size, and its pixels in rows from the top.
pub fn read(path: &Path) -> Result<(UVec2, Vec<Vec3>), Box<dyn Error>> {
    let open = || ImageReader::open(path)?.with_guessed_format();
    if !open()?.format().is_some_and(|format| FORMATS.contains(&format)) {
        return Err("it is neither a Radiance .hdr nor an OpenEXR file".into());
    }
    let size = UVec2::from(open()?.into_dimensions()?);
    if size.cmpgt(MAX_SIZE).any() {
        return Err(format!("it is {}x{}, and the limit is {}x{}", size.x, size.y, MAX_SIZE.x, MAX_SIZE.y).into());
    }
    let mut reader = open()?;
    reader.limits(Limits::no_limits());
    Ok((size, reader.decode()?.into_rgb32f().pixels().map(|pixel| Vec3::from(pixel.0)).collect()))
}
