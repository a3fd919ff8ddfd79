//! Copies data that does not change into the device's own memory.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use half::f16;

use super::image::{color_level, extent, level_count, level_size};
use super::{Access, Buffer, Commands, Device, Image, Memory, Result, Table, Texel};

/// Each upload is over when its call returns.
pub struct Uploader {
    commands: Commands,
}

impl Uploader {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self { commands: Commands::new(device)? })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.commands.device
    }

    pub fn buffer<T: Pod>(&self, values: &[T], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let buffer = Buffer::new(self.device(), size_of_val(values) as u64, usage, Memory::Device)?;
        self.fill(&buffer, values)?;
        Ok(buffer)
    }

    /// `what` names the contents, for the error if they are too many.
    pub fn table<T: Pod>(&self, values: &[T], what: &str) -> Result<Table> {
        let table = Table::new(self.device(), size_of_val(values).div_ceil(size_of::<Texel>()), Memory::Device, what)?;
        self.fill(&table.buffer, values)?;
        Ok(table)
    }

    /// A texture of four bytes to a pixel, with all its mip levels.
    pub fn texture(&self, size: UVec2, format: vk::Format, pixels: &[u8]) -> Result<Image> {
        assert_eq!(pixels.len() as u64, size.as_u64vec2().element_product() * 4, "the pixels must fill the image");
        self.image(size, format, level_count(size), &[pixels])
    }

    /// A texture of half-float RGBA, with the mip levels that are given.
    pub fn half_float_texture(&self, size: UVec2, levels: &[Vec<[f16; 4]>]) -> Result<Image> {
        let fills =
            |(level, pixels): (u32, &Vec<_>)| pixels.len() == level_size(size, level).element_product() as usize;
        assert!((0..).zip(levels).all(fills), "the pixels must fill each level");
        let bytes: Vec<&[u8]> = levels.iter().map(|pixels| bytemuck::cast_slice(pixels)).collect();
        self.image(size, vk::Format::R16G16B16A16_SFLOAT, levels.len() as u32, &bytes)
    }

    /// `given` holds all the levels, or else the first, from which the others are made.
    fn image(&self, size: UVec2, format: vk::Format, levels: u32, given: &[&[u8]]) -> Result<Image> {
        let usage = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let image = Image::new(self.device(), size, format, levels, usage)?;
        let Commands { raw, device, .. } = &self.commands;
        for (level, pixels) in (0..).zip(given) {
            self.with_staging_buffer(pixels, |staging| {
                let target = Access::CopyTarget;
                self.commands.transition(&image, target);
                let region = vk::BufferImageCopy::default()
                    .image_subresource(color_level(level))
                    .image_extent(extent(level_size(size, level)).into());
                // SAFETY: recording is under way, and the staging buffer holds every pixel of the level.
                unsafe { device.raw.cmd_copy_buffer_to_image(*raw, staging, image.raw, target.layout(), &[region]) };
                if given.len() < levels as usize {
                    self.commands.generate_mipmaps(&image);
                }
                self.commands.transition(&image, Access::Read);
            })?;
        }
        Ok(image)
    }

    fn fill<T: Pod>(&self, buffer: &Buffer, values: &[T]) -> Result<()> {
        let region = vk::BufferCopy::default().size(buffer.size());
        self.with_staging_buffer(values, |staging| {
            // SAFETY: recording is under way, and both buffers were sized for `values`.
            unsafe { self.device().raw.cmd_copy_buffer(self.commands.raw, staging, *buffer.raw, &[region]) };
            self.commands.barrier(Access::CopyTarget, Access::Read);
        })
    }

    fn with_staging_buffer<T: Pod>(&self, values: &[T], record: impl FnOnce(vk::Buffer)) -> Result<()> {
        let staging = Buffer::with(self.device(), values, vk::BufferUsageFlags::TRANSFER_SRC)?;
        self.commands.begin()?;
        record(*staging.raw);
        self.commands.submit()?;
        self.commands.wait()
    }
}
