//! Copies data that does not change into the device's own memory.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use glam::UVec2;

use super::image::{color_level, extent};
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
        let usage = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        let image = Image::new(self.device(), size, format, size.max_element().max(1).ilog2() + 1, usage)?;
        let Commands { raw, device, .. } = &self.commands;
        let (source, target) = (Access::CopySource, Access::CopyTarget);
        self.with_staging_buffer(pixels, |staging| {
            self.commands.transition(&image, target);
            let region =
                vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(extent(size).into());
            // SAFETY: recording is under way, and the staging buffer holds every pixel.
            unsafe { device.raw.cmd_copy_buffer_to_image(*raw, staging, image.raw, target.layout(), &[region]) };
            for level in 0..image.levels {
                self.commands.image_barrier(&image, level..level + 1, target.image_barrier(source));
                if level + 1 < image.levels {
                    let blits = [mip_blit(size, level)];
                    // SAFETY: the two levels are in these layouts, and 8-bit RGBA can always be blitted.
                    unsafe {
                        device.raw.cmd_blit_image(
                            *raw,
                            image.raw,
                            source.layout(),
                            image.raw,
                            target.layout(),
                            &blits,
                            vk::Filter::LINEAR,
                        )
                    };
                }
            }
            image.access.set(source);
            self.commands.transition(&image, Access::Read);
        })?;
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

/// From one mip level to the next.
fn mip_blit(size: UVec2, level: u32) -> vk::ImageBlit {
    let corners = |level: u32| {
        let far = (size >> level).max(UVec2::ONE).as_ivec2();
        [vk::Offset3D::default(), vk::Offset3D { x: far.x, y: far.y, z: 1 }]
    };
    vk::ImageBlit {
        src_subresource: color_level(level),
        src_offsets: corners(level),
        dst_subresource: color_level(level + 1),
        dst_offsets: corners(level + 1),
    }
}
