//! Two-dimensional images, each with its views and its last access.

use std::cell::Cell;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::device::Backing;
use super::owned::Owned;
use super::{Access, DEPTH_FORMAT, Device, GpuError, Result};

pub struct Image {
    pub(super) view: Owned<vk::ImageView>,
    /// For drawing into an image that has more levels.
    pub(super) first_level_view: Option<Owned<vk::ImageView>>,
    pub(super) raw: vk::Image,
    /// None for an image that a swapchain owns.
    _owner: Option<(Owned<vk::Image>, Backing)>,
    pub size: UVec2,
    pub format: vk::Format,
    pub(super) levels: u32,
    /// As of the last command recorded. Commands run in the order in which they were recorded.
    pub(super) access: Cell<Access>,
}

impl Image {
    /// An image to draw into, and then to sample or copy from.
    pub fn target(device: &Arc<Device>, size: UVec2, format: vk::Format) -> Result<Self> {
        type Usage = vk::ImageUsageFlags;
        let usage = if format == DEPTH_FORMAT {
            Usage::DEPTH_STENCIL_ATTACHMENT
        } else {
            Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC
        };
        Self::new(device, size, format, 1, usage)
    }

    /// As [`target`](Self::target), in colour, with room for all its mip levels.
    pub fn mipmapped_target(device: &Arc<Device>, size: UVec2, format: vk::Format) -> Result<Self> {
        type Usage = vk::ImageUsageFlags;
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let mut image = Self::new(device, size, format, level_count(size), usage)?;
        // SAFETY: the image has memory and this format, and owns the view.
        image.first_level_view = Some(unsafe { view(device, image.raw, format, 1)? });
        Ok(image)
    }

    /// Of the first level.
    pub(super) fn pixel_count(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// The longest side that an image may have.
    pub fn max_dimension(device: &Device) -> u32 {
        let limits = &device.adapter.limits;
        limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(limits.max_framebuffer_height)
    }

    pub(super) fn new(
        device: &Arc<Device>,
        size: UVec2,
        format: vk::Format,
        levels: u32,
        usage: vk::ImageUsageFlags,
    ) -> Result<Self> {
        let limit = Self::max_dimension(device);
        if size.min_element() == 0 || size.max_element() > limit {
            return Err(GpuError::TooLarge(format!(
                "an image of {}x{}, where each side takes 1 to {limit}",
                size.x, size.y
            )));
        }
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(size).into())
            .mip_levels(levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::SAMPLED);
        // SAFETY: the new image is bound once, to memory allocated for its own requirements.
        let (raw, backing) = unsafe {
            let raw = Owned::new(device, device.raw.create_image(&info, None)?);
            let backing =
                Backing::new(device, device.raw.get_image_memory_requirements(*raw), MemoryLocation::GpuOnly, false)?;
            device.raw.bind_image_memory(*raw, backing.allocation.memory(), backing.allocation.offset())?;
            (raw, backing)
        };
        // SAFETY: it was just made so, and the result owns it.
        let image = unsafe { Self::borrowed(device, *raw, size, format, levels)? };
        Ok(Self { _owner: Some((raw, backing)), ..image })
    }

    /// Wraps an image that something else owns.
    ///
    /// # Safety
    ///
    /// `raw` is an image of `device` that has memory, has this size, format and number of mip levels,
    /// and outlives the result.
    pub(super) unsafe fn borrowed(
        device: &Arc<Device>,
        raw: vk::Image,
        size: UVec2,
        format: vk::Format,
        levels: u32,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let view = unsafe { view(device, raw, format, levels)? };
        let access = Cell::new(Access::Nothing);
        Ok(Self { view, first_level_view: None, raw, _owner: None, size, format, levels, access })
    }
}

/// # Safety
///
/// `raw` is an image of `device` that has memory, this format and at least these levels, and outlives the result.
unsafe fn view(device: &Arc<Device>, raw: vk::Image, format: vk::Format, levels: u32) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(raw)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(level_range(format, 0, levels));
    // SAFETY: the caller's promise.
    Ok(Owned::new(device, unsafe { device.raw.create_image_view(&info, None)? }))
}

/// Down to one pixel.
pub(super) fn level_count(size: UVec2) -> u32 {
    size.max_element().max(1).ilog2() + 1
}

pub(super) fn level_size(size: UVec2, level: u32) -> UVec2 {
    (size >> level).max(UVec2::ONE)
}

pub(super) fn extent(size: UVec2) -> vk::Extent2D {
    vk::Extent2D { width: size.x, height: size.y }
}

pub(super) fn level_range(format: vk::Format, first: u32, count: u32) -> vk::ImageSubresourceRange {
    let aspect_mask = if format == DEPTH_FORMAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    vk::ImageSubresourceRange {
        aspect_mask,
        base_mip_level: first,
        level_count: count,
        base_array_layer: 0,
        layer_count: 1,
    }
}

pub(super) fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}
