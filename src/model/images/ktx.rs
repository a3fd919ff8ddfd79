//! Decodes the largest level of a KTX2 texture: Basis Universal's, or plain bytes with or without Zstandard.

use std::io::Read;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::UVec2;
use ktx2::{Format, Header, LevelIndex, SupercompressionScheme};

use crate::model::{Image, limits};

const CUT_SHORT: &str = "its KTX2 data stops short";

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(&ktx2::MAGIC)
}

/// The size of a texture that is one picture within the limits. The error says why it is not.
pub(super) fn size(bytes: &[u8]) -> Result<UVec2, String> {
    Ok(open(bytes)?.1)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image, String> {
    let (header, size) = open(bytes)?;
    let level = bytes[Header::LENGTH..].first_chunk().map(LevelIndex::from_bytes).ok_or(CUT_SHORT)?;
    let data = bytes.get(level.byte_offset as usize..).and_then(|rest| rest.get(..level.byte_length as usize));
    let data = data.ok_or(CUT_SHORT)?;
    // No format takes more than four bytes for each pixel, in whole blocks of up to twelve pixels a side.
    let max_bytes = (size + 12).as_u64vec2().element_product() * 4;
    if level.uncompressed_byte_length > max_bytes {
        return Err("its KTX2 data is larger than 8-bit pixels of its size".into());
    }
    let rgba = match header.format {
        Some(format) => to_rgba(format, &decompress(&header, data, level.uncompressed_byte_length)?)?,
        None => transcode(header, bytes)?,
    };
    if rgba.len() as u64 != size.as_u64vec2().element_product() * 4 {
        return Err("its KTX2 data does not match its size".into());
    }
    Ok(Image { width: size.x, height: size.y, rgba })
}

/// Not through `ktx2::Reader`, which panics on a damaged format descriptor.
fn open(bytes: &[u8]) -> Result<(Header, UVec2), String> {
    let header = Header::from_bytes(bytes.first_chunk().ok_or(CUT_SHORT)?);
    let header = header.map_err(|error| format!("it is not valid KTX2: {error}"))?;
    if header.pixel_depth > 1 || header.layer_count > 1 || header.face_count > 1 {
        return Err("it is a KTX2 volume, array or cube map, and not one picture".into());
    }
    let size = UVec2::new(header.pixel_width, header.pixel_height.max(1));
    if size.max_element() > limits::TEXTURE_SIDE {
        return Err(format!("{}x{} is not a usable size", size.x, size.y));
    }
    Ok((header, size))
}

fn transcode(mut header: Header, bytes: &[u8]) -> Result<Vec<u8>, String> {
    // The transcoder needs none of the keys and values, and panics if they end within their padding.
    (header.index.kvd_byte_offset, header.index.kvd_byte_length) = (0, 0);
    let file = [&header.as_bytes(), &bytes[Header::LENGTH..]].concat();
    Transcoder::new(&file)
        .and_then(|texture| texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE))
        .map_err(|error| format!("its Basis Universal data is damaged, or not of 8-bit colour ({error:?})"))
}

fn decompress(header: &Header, data: &[u8], length: u64) -> Result<Vec<u8>, String> {
    match header.supercompression_scheme {
        None => Ok(data.to_vec()),
        Some(SupercompressionScheme::Zstandard) => {
            let damaged = |error: &dyn std::fmt::Display| format!("its Zstandard data is damaged: {error}");
            let decoder = ruzstd::StreamingDecoder::new(data).map_err(|error| damaged(&error))?;
            let mut bytes = Vec::new();
            decoder.take(length).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            Ok(bytes)
        }
        Some(other) => Err(format!("its KTX2 supercompression, {other:?}, is not supported")),
    }
}

fn to_rgba(format: Format, bytes: &[u8]) -> Result<Vec<u8>, String> {
    fn expand<const N: usize>(bytes: &[u8], pixel: fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
        bytes.as_chunks().0.iter().copied().flat_map(pixel).collect()
    }
    Ok(match format {
        Format::R8_UNORM | Format::R8_SRGB => expand(bytes, |[grey]| [grey, grey, grey, u8::MAX]),
        Format::R8G8_UNORM | Format::R8G8_SRGB => expand(bytes, |[r, g]| [r, g, 0, u8::MAX]),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => expand(bytes, |[r, g, b]| [r, g, b, u8::MAX]),
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => expand(bytes, |[b, g, r]| [r, g, b, u8::MAX]),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => bytes.to_vec(),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => expand(bytes, |[b, g, r, a]| [r, g, b, a]),
        other => return Err(format!("its KTX2 format, {other:?}, is neither Basis Universal nor 8-bit colour")),
    })
}
