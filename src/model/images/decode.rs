//! Decodes an image file to RGBA pixels, within the limits on size.

use std::io::Cursor;

use glam::UVec2;
use image::error::ImageFormatHint;
use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, RgbaImage, imageops};

use super::ktx;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{Image, limits};

/// What is known of an image before it is decoded.
pub(super) struct Header {
    pub size: UVec2,
    /// The memory of its pixels as the file stores them, and as RGBA if that differs.
    pub decoding_bytes: usize,
}

/// None if the image is missing, packed or unreadable.
pub(super) fn header(RawImage { name, data }: &RawImage) -> Option<Header> {
    match data {
        ImageData::Encoded(bytes) if ktx::has_signature(bytes) => {
            let size = ktx::size(bytes).ok()?;
            Some(Header { size, decoding_bytes: size.x as usize * size.y as usize * 8 })
        }
        ImageData::Encoded(bytes) => {
            let decoder = reader(name, bytes).and_then(ImageReader::into_decoder).ok()?;
            let size = UVec2::from(decoder.dimensions());
            let is_rgba = decoder.color_type() == ColorType::Rgba8;
            let converted_bytes = if is_rgba { 0 } else { size.x as usize * size.y as usize * 4 };
            Some(Header { size, decoding_bytes: decoder.total_bytes() as usize + converted_bytes })
        }
        ImageData::Decoded(image) if is_usable(image) => {
            Some(Header { size: UVec2::new(image.width, image.height), decoding_bytes: image.rgba.len() })
        }
        _ => None,
    }
}

/// None if the image is missing or packed. The error says why it cannot be read.
pub(super) fn pixels(RawImage { name, data }: &RawImage) -> Result<Option<Image>, String> {
    let image = match data {
        ImageData::External | ImageData::Packed(_) => return Ok(None),
        ImageData::Decoded(image) => image.clone(),
        ImageData::Encoded(bytes) if ktx::has_signature(bytes) => ktx::decode(bytes)?,
        ImageData::Encoded(bytes) => {
            let decoded = reader(name, bytes).and_then(ImageReader::decode).map_err(|error| error.to_string())?;
            from_buffer(decoded.into_rgba8())
        }
    };
    if is_usable(&image) {
        Ok(Some(image))
    } else {
        Err(format!("{}x{} is not a usable size", image.width, image.height))
    }
}

impl Image {
    /// Its size, and the memory that [`decode`](Self::decode) takes, by the file's header.
    #[cfg(feature = "usd")]
    pub(crate) fn size_and_decoding_bytes(image: &RawImage) -> Option<(UVec2, usize)> {
        header(image).map(|header| (header.size, header.decoding_bytes))
    }

    /// The pixels of an image file, if it is one.
    pub(crate) fn decode(name: &str, bytes: &[u8]) -> Option<Self> {
        pixels(&RawImage { name: name.into(), data: ImageData::Encoded(bytes.to_vec()) }).ok().flatten()
    }
}

pub(super) fn shrink(image: Image, size: UVec2) -> Image {
    if size == UVec2::new(image.width, image.height) {
        return image;
    }
    let whole = RgbaImage::from_raw(image.width, image.height, image.rgba).expect("a decoded image has all its pixels");
    from_buffer(imageops::thumbnail(&whole, size.x, size.y))
}

fn from_buffer(buffer: RgbaImage) -> Image {
    Image { width: buffer.width(), height: buffer.height(), rgba: buffer.into_raw() }
}

fn is_usable(image: &Image) -> bool {
    let sides = 1..=limits::TEXTURE_SIDE;
    let has_all_pixels = || image.rgba.len() == image.width as usize * image.height as usize * 4;
    sides.contains(&image.width) && sides.contains(&image.height) && has_all_pixels()
}

fn reader<'a>(name: &str, bytes: &'a [u8]) -> ImageResult<ImageReader<Cursor<&'a [u8]>>> {
    let format = format_of(name, bytes).ok_or_else(|| ImageError::Unsupported(ImageFormatHint::Unknown.into()))?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_image_width = Some(limits::TEXTURE_SIDE);
    allowed.max_image_height = Some(limits::TEXTURE_SIDE);
    allowed.max_alloc = Some(u64::from(limits::TEXTURE_SIDE).pow(2) * 8);
    reader.limits(allowed);
    Ok(reader)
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
