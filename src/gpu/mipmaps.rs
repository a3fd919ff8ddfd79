//! Fills an image's mip levels from its first.

use ash::vk;
use glam::UVec2;

use super::commands::TRANSFER_TIME;
use super::image::{color_level, level_size};
use super::{Access, Commands, Image, Result};

impl Commands {
    /// The image is of 8-bit or half-float RGBA, which every device can blit and filter.
    pub fn generate_mipmaps(&self, image: &Image) -> Result<()> {
        self.spend(image.pixel_count() * TRANSFER_TIME)?;
        let (source, target) = (Access::CopySource, Access::CopyTarget);
        self.transition(image, target);
        for level in 0..image.levels {
            self.image_barrier(image, level..level + 1, target.image_barrier(source));
            if level + 1 < image.levels {
                let (raw, blits) = (image.raw, [mip_blit(image.size, level)]);
                let (from, to) = (source.layout(), target.layout());
                // SAFETY: recording is under way outside a pass, and the two levels are in these layouts.
                unsafe { self.device.raw.cmd_blit_image(self.raw(), raw, from, raw, to, &blits, vk::Filter::LINEAR) };
            }
        }
        image.access.set(source);
        Ok(())
    }
}

/// From one mip level to the next.
fn mip_blit(size: UVec2, level: u32) -> vk::ImageBlit {
    let corners = |level: u32| {
        let far = level_size(size, level).as_ivec2();
        [vk::Offset3D::default(), vk::Offset3D { x: far.x, y: far.y, z: 1 }]
    };
    vk::ImageBlit {
        src_subresource: color_level(level),
        src_offsets: corners(level),
        dst_subresource: color_level(level + 1),
        dst_offsets: corners(level + 1),
    }
}
