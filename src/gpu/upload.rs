//! Copies data that does not change into the device's own memory.

use std::cell::Cell;
use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use half::f16;

use super::commands::TRANSFER_TIME;
use super::image::{color_level, extent, level_count, level_size};
use super::{Access, Buffer, Commands, Device, Image, Memory, Result, Table, Texel};

/// Uploads that may be under way at once. One more waits for the oldest.
const MAX_PENDING: usize = 32;
/// A larger upload is waited for, so that copies of a large model do not pile up in the host's memory.
const MAX_PENDING_BYTES: usize = 8 << 20;

/// An upload comes before all work that is submitted after it. A small one does not wait for the frames in flight.
pub struct Uploader {
    ring: Vec<Commands>,
    next: Cell<usize>,
    device: Arc<Device>,
}

impl Uploader {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let ring = (0..MAX_PENDING).map(|_| Commands::new(device)).collect::<Result<_>>()?;
        Ok(Self { ring, next: Cell::new(0), device: device.clone() })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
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
        for (level, pixels) in (0..).zip(given) {
            self.with_staging_buffer(pixels, |commands, staging| {
                commands.spend(level_size(size, level).as_u64vec2().element_product() * TRANSFER_TIME)?;
                let (raw, device, target) = (commands.raw(), self.device(), Access::CopyTarget);
                commands.transition(&image, target);
                let region = vk::BufferImageCopy::default()
                    .image_subresource(color_level(level))
                    .image_extent(extent(level_size(size, level)).into());
                // SAFETY: recording is under way, and the staging buffer holds every pixel of the level.
                unsafe { device.raw.cmd_copy_buffer_to_image(raw, staging, image.raw, target.layout(), &[region]) };
                if given.len() < levels as usize {
                    commands.generate_mipmaps(&image)?;
                }
                commands.transition(&image, Access::Read);
                Ok(())
            })?;
        }
        Ok(image)
    }

    fn fill<T: Pod>(&self, buffer: &Buffer, values: &[T]) -> Result<()> {
        let region = vk::BufferCopy::default().size(buffer.size());
        self.with_staging_buffer(values, |commands, staging| {
            // SAFETY: recording is under way, and both buffers were sized for `values`.
            unsafe { self.device().raw.cmd_copy_buffer(commands.raw(), staging, *buffer.raw, &[region]) };
            commands.barrier(Access::CopyTarget, Access::Read);
            Ok(())
        })
    }

    fn with_staging_buffer<T: Pod>(
        &self,
        values: &[T],
        record: impl FnOnce(&Commands, vk::Buffer) -> Result<()>,
    ) -> Result<()> {
        let staging = Buffer::with(self.device(), values, vk::BufferUsageFlags::TRANSFER_SRC)?;
        let commands = &self.ring[self.next.replace((self.next.get() + 1) % MAX_PENDING)];
        commands.begin()?;
        record(commands, *staging.raw)?;
        commands.submit()?;
        if size_of_val(values) > MAX_PENDING_BYTES { commands.wait() } else { Ok(()) }
    }
}
