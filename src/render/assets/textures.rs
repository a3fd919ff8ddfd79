//! A model's images on the device, reduced where they would not fit it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use ash::vk;
use glam::UVec2;

use crate::gpu::{Device, Image, Result, Uploader};
use crate::model::{self, Model};

/// No texture is reduced below this for want of memory: smaller ones cannot be what fills it.
const MIN_SIDE: u32 = 64;

/// An image of the model and whether it is sRGB; none for plain white.
pub type ImageKey = Option<(usize, bool)>;

pub struct Textures {
    used: BTreeSet<ImageKey>,
    images: HashMap<ImageKey, Image>,
}

impl Textures {
    pub fn new(used: BTreeSet<ImageKey>) -> Self {
        Self { used, images: HashMap::new() }
    }

    /// Of each texture, as the model has it.
    pub fn sizes(&self, model: &Model) -> impl Iterator<Item = UVec2> {
        self.used.iter().flatten().map(|&(index, _)| size_of_image(&model.images()[index]))
    }

    /// Uploads what is missing or of another size. A model that is only deformed never needs it.
    pub fn load(&mut self, uploader: &Uploader, model: &Model, max_side: u32) -> Result<()> {
        let white = model::Image { width: 1, height: 1, rgba: vec![255; 4] };
        let source = |key: ImageKey| key.map_or(&white, |(index, _)| &model.images()[index]);
        self.images.retain(|&key, image| image.size == reduced(size_of_image(source(key)), max_side));
        for &key in &self.used {
            if let Entry::Vacant(entry) = self.images.entry(key) {
                entry.insert(upload(uploader, source(key), key.is_some_and(|(_, srgb)| srgb), max_side)?);
            }
        }
        Ok(())
    }

    /// It must have been loaded.
    pub fn image(&self, key: ImageKey) -> &Image {
        &self.images[&key]
    }
}

/// The longest side with which textures of these sizes all fit the device.
pub fn max_side(device: &Device, sizes: &[UVec2]) -> u32 {
    let longest = sizes.iter().map(|size| size.max_element().next_power_of_two()).max().unwrap_or(1);
    let mut side = longest.min(Image::max_dimension(device));
    let fits = |side: u32| {
        // Mip levels add a third.
        let bytes = || sizes.iter().map(|&size| reduced(size, side).as_u64vec2().element_product() * 4 * 4 / 3);
        bytes().sum::<u64>() <= device.texture_bytes && bytes().all(|bytes| bytes < device.adapter.max_allocation_bytes)
    };
    while !fits(side) && can_shrink(sizes, side) {
        side /= 2;
    }
    side
}

pub fn can_shrink(sizes: &[UVec2], max_side: u32) -> bool {
    max_side > MIN_SIDE && !sizes.is_empty()
}

/// None if all are whole.
pub fn reduction_note(sizes: &[UVec2], max_side: u32) -> Option<String> {
    let count = sizes.iter().filter(|size| size.max_element() > max_side).count();
    let of = sizes.len();
    (count > 0)
        .then(|| format!("to fit the device, {count} of {of} textures are reduced to at most {max_side} pixels a side"))
}

fn size_of_image(image: &model::Image) -> UVec2 {
    UVec2::new(image.width, image.height)
}

/// Halved until it fits, as its mip levels would be.
fn reduced(mut size: UVec2, max_side: u32) -> UVec2 {
    while size.max_element() > max_side {
        size = (size / 2).max(UVec2::ONE);
    }
    size
}

fn upload(uploader: &Uploader, image: &model::Image, srgb: bool, max_side: u32) -> Result<Image> {
    let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let (size, fit) = (size_of_image(image), reduced(size_of_image(image), max_side));
    match image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(size.x, size.y, &image.rgba[..]) {
        Some(pixels) if fit != size => {
            uploader.texture(fit, format, &image::imageops::thumbnail(&pixels, fit.x, fit.y))
        }
        _ => uploader.texture(size, format, &image.rgba),
    }
}
