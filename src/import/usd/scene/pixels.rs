//! Makes the images that a material cannot use as they are: joins UDIM tiles, and rescales channels.

use glam::{UVec2, Vec4};
use image::{RgbaImage, imageops};

use crate::import::ReadError;
use crate::import::usd::layers::Files;
use crate::math::linear_from_srgb;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{Code, Image};

pub(super) const UDIM: &str = "<UDIM>";
const MAX_ATLAS_SIDE: u32 = 8192;

/// What each texel becomes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Remap {
    pub is_srgb: bool,
    pub scale: Vec4,
    pub bias: Vec4,
    /// The channel that each of the result's is taken from.
    pub channels: [usize; 4],
    pub to_srgb: bool,
}

impl Remap {
    pub fn apply(&self, image: &mut Image) {
        let tables: [[u8; 256]; 4] = std::array::from_fn(|target| {
            let source = self.channels[target];
            std::array::from_fn(|byte| {
                let stored = byte as f32 / 255.0;
                let linear = if self.is_srgb && source < 3 { linear_from_srgb(stored) } else { stored };
                let value = linear * self.scale[source] + self.bias[source];
                (if self.to_srgb && target < 3 { srgb_from_linear(value) } else { value } * 255.0).round() as u8
            })
        });
        for texel in image.rgba.as_chunks_mut::<4>().0 {
            *texel = std::array::from_fn(|target| tables[target][usize::from(texel[self.channels[target]])]);
        }
    }
}

/// The pixels of an image, shrunk if the budget needs that. None if it is missing or unreadable.
pub(super) fn copy(files: &Files, image: &RawImage) -> Result<Option<Image>, ReadError> {
    let (Some((whole, decoding_bytes)), Some(pixels)) = (Image::size_and_decoding_bytes(image), decode(files, image))
    else {
        return Ok(None);
    };
    let size = reserve_pixels(files, whole, 1, decoding_bytes)?;
    if size != whole {
        files.faults.warn(Code::ShrunkTextures, "a texture is shrunk to fit the memory budget", &image.name);
    }
    Ok(Some(into_image(resized(pixels, size))))
}

/// None if the image is missing, unreadable or larger than what is left of the budget.
fn decode(files: &Files, image: &RawImage) -> Option<RgbaImage> {
    files.budget.require(Image::size_and_decoding_bytes(image)?.1, 1).ok()?;
    let pixels = match &image.data {
        ImageData::Encoded(bytes) => Image::decode(&image.name, bytes)?,
        ImageData::Decoded(pixels) => pixels.clone(),
        _ => return None,
    };
    RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba)
}

/// Reserves `count` images, and gives their size. That is halved until they take at most half of what the budget has
/// left besides `decoding_bytes`, so that later images and meshes still fit.
fn reserve_pixels(files: &Files, mut size: UVec2, count: u32, decoding_bytes: usize) -> Result<UVec2, ReadError> {
    let allowed = files.budget.remaining().saturating_sub(decoding_bytes) / 2;
    let bytes = |size: UVec2| size.x as usize * size.y as usize * count as usize * 4;
    while bytes(size) > allowed && size != UVec2::ONE {
        size = (size / 2).max(UVec2::ONE);
    }
    files.budget.reserve(bytes(size), 1)?;
    Ok(size)
}

fn resized(pixels: RgbaImage, size: UVec2) -> RgbaImage {
    let own = UVec2::from(pixels.dimensions());
    if own == size {
        pixels
    } else if own.cmpge(size).all() {
        imageops::thumbnail(&pixels, size.x, size.y)
    } else {
        imageops::resize(&pixels, size.x, size.y, imageops::Triangle)
    }
}

fn into_image(pixels: RgbaImage) -> Image {
    Image { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() }
}

/// The tiles of a UDIM set as one image, and how many columns and rows it has.
pub(super) fn join_tiles(files: &Files, pattern: &str) -> Result<(RawImage, UVec2), ReadError> {
    let mut tiles = Vec::new();
    for index in 0..100 {
        let tile = files.read_image(&pattern.replace(UDIM, &(1001 + index).to_string()))?;
        if tile.data != ImageData::External {
            tiles.push((UVec2::new(index % 10, index / 10), tile));
        }
    }
    let grid = tiles.iter().fold(UVec2::ONE, |grid, tile| grid.max(tile.0 + 1));
    let missing = RawImage { name: pattern.into(), data: ImageData::External };
    if grid == UVec2::ONE {
        return Ok((tiles.pop().map_or(missing, |tile| tile.1), grid));
    }
    let headers = tiles.iter().filter_map(|tile| Image::size_and_decoding_bytes(&tile.1));
    let (largest, decoding_bytes) = headers
        .filter(|header| header.1 <= files.budget.remaining())
        .fold((UVec2::ONE, 0), |largest, header| (largest.0.max(header.0), header.1.max(largest.1)));
    let size = reserve_pixels(files, largest.min(MAX_ATLAS_SIDE / grid), grid.element_product(), decoding_bytes)?;
    let mut atlas: Option<RgbaImage> = None;
    for (place, tile) in tiles {
        let Some(pixels) = decode(files, &tile) else {
            files.faults.warn(Code::UnreadableTexture, "a UDIM tile cannot be read", &tile.name);
            continue;
        };
        if UVec2::from(pixels.dimensions()).cmpgt(size).any() {
            files.faults.warn(Code::ShrunkTextures, "a UDIM tile is shrunk to fit beside the others", &tile.name);
        }
        let atlas = atlas.get_or_insert_with(|| RgbaImage::new(size.x * grid.x, size.y * grid.y));
        let (left, top) = (place.x * size.x, (grid.y - 1 - place.y) * size.y);
        imageops::replace(atlas, &resized(pixels, size), left.into(), top.into());
    }
    let image = atlas.map(into_image);
    Ok((RawImage { data: image.map_or(ImageData::External, ImageData::Decoded), ..missing }, grid))
}

fn srgb_from_linear(linear: f32) -> f32 {
    if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(2.4f32.recip()) - 0.055 }
}
