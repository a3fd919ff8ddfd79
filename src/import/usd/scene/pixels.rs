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

/// None if the image is missing, unreadable or larger than what is left of the budget.
pub(super) fn decode(files: &Files, image: &RawImage) -> Option<Image> {
    files.budget.require(Image::decoding_bytes(image)?, 2).ok()?;
    match &image.data {
        ImageData::Encoded(bytes) => Image::decode(&image.name, bytes),
        ImageData::Decoded(pixels) => Some(pixels.clone()),
        _ => None,
    }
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
    let mut atlas: Option<RgbaImage> = None;
    for (place, tile) in tiles {
        let Some(pixels) = decode(files, &tile).and_then(|own| RgbaImage::from_raw(own.width, own.height, own.rgba))
        else {
            files.faults.warn(Code::UnreadableTexture, "a UDIM tile cannot be read", &tile.name);
            continue;
        };
        let atlas = match &mut atlas {
            Some(atlas) => atlas,
            None => {
                let size = UVec2::from(pixels.dimensions()).min(MAX_ATLAS_SIDE / grid) * grid;
                files.budget.reserve(size.element_product() as usize, 4)?;
                atlas.insert(RgbaImage::new(size.x, size.y))
            }
        };
        let size = UVec2::from(atlas.dimensions()) / grid;
        if UVec2::from(pixels.dimensions()).cmpgt(size).any() {
            files.faults.warn(Code::ShrunkTextures, "a UDIM tile is shrunk to fit beside the others", &tile.name);
        }
        let resized = imageops::resize(&pixels, size.x, size.y, imageops::Triangle);
        imageops::replace(atlas, &resized, (place.x * size.x).into(), ((grid.y - 1 - place.y) * size.y).into());
    }
    let image = atlas.map(|atlas| Image { width: atlas.width(), height: atlas.height(), rgba: atlas.into_raw() });
    Ok((RawImage { data: image.map_or(ImageData::External, ImageData::Decoded), ..missing }, grid))
}

fn srgb_from_linear(linear: f32) -> f32 {
    if linear < 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(2.4f32.recip()) - 0.055 }
}
