//! Decodes an image file to RGBA pixels, within the limits on size.

use std::io::Cursor;

use image::error::ImageFormatHint;
use image::{ImageFormat, ImageReader};

use crate::model::raw::{ImageData, RawImage};
use crate::model::{Code, Finding, Image, Place, limits};

/// None for an image that has yet to be packed.
pub(super) fn decode(RawImage { name, data }: RawImage) -> Result<Option<Image>, Box<Finding>> {
    let finding = |code, why: &str| Box::new(Finding::new(code, Place::default(), format!("texture {name:?} {why}")));
    let unreadable = |why: &str| finding(Code::UnreadableTexture, &format!("cannot be read: {why}"));
    let image = match data {
        ImageData::External => return Err(finding(Code::MissingTexture, "was not found")),
        ImageData::Encoded(bytes) => decode_bytes(&name, &bytes).map_err(|error| unreadable(&error.to_string()))?,
        ImageData::Decoded(image) => image,
        ImageData::Packed(_) => return Ok(None),
    };
    let sides = 1..=limits::TEXTURE_SIDE;
    let has_all_pixels = || image.rgba.len() == image.width as usize * image.height as usize * 4;
    if sides.contains(&image.width) && sides.contains(&image.height) && has_all_pixels() {
        Ok(Some(image))
    } else {
        Err(unreadable(&format!("{}x{} is not a usable size", image.width, image.height)))
    }
}

fn decode_bytes(name: &str, bytes: &[u8]) -> image::ImageResult<Image> {
    let format =
        format_of(name, bytes).ok_or_else(|| image::ImageError::Unsupported(ImageFormatHint::Unknown.into()))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_image_width = Some(limits::TEXTURE_SIDE);
    allowed.max_image_height = Some(limits::TEXTURE_SIDE);
    allowed.max_alloc = Some(u64::from(limits::TEXTURE_SIDE).pow(2) * 8);
    reader.limits(allowed);
    let pixels = reader.decode()?.into_rgba8();
    Ok(Image { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() })
}

/// Names are often wrong, so a signature comes first. TGA has none: it needs its extension or a valid header.
fn format_of(name: &str, bytes: &[u8]) -> Option<ImageFormat> {
    let is_tga = || ImageFormat::from_path(name).ok() == Some(ImageFormat::Tga) || has_tga_header(bytes);
    image::guess_format(bytes).ok().or_else(|| is_tga().then_some(ImageFormat::Tga))
}

/// An embedded image may have no name, and a converted one the name that it had before.
fn has_tga_header(bytes: &[u8]) -> bool {
    let Some(&[_, color_map_type, image_type, .., bits_per_pixel, _]) = bytes.first_chunk::<18>() else { return false };
    color_map_type <= 1 && matches!(image_type, 1..=3 | 9..=11) && matches!(bits_per_pixel, 8 | 15 | 16 | 24 | 32)
}
