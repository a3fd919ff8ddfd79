//! The images that a frame passes through on its way to the target.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::interface::SHADOW_SIDE;
use crate::gpu::{DEPTH_FORMAT, Device, Image, Result, Sampler, SamplerDesc};

/// `shaders/surface.glsl` packs a surface into this.
pub const GBUFFER_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
/// A window past 2560x1600 gets fewer than four samples for each pixel, which are small there.
pub const WINDOW_SAMPLES: f32 = 16.4e6;
/// Off screen only memory counts: a sample takes 24 bytes, and no allocation may pass 1 GiB.
pub const OFFSCREEN_SAMPLES: f32 = 60e6;

pub struct Targets {
    pub gbuffer: Image,
    pub depth: Image,
    /// The lit picture, where it cannot go straight to the target.
    pub lit: Option<Image>,
}

impl Targets {
    /// The size at which to draw a picture: twice as large with anti-aliasing, as far as `most_samples` allows.
    pub fn size(device: &Device, picture: UVec2, antialias: bool, most_samples: f32) -> UVec2 {
        let by_count = (most_samples / picture.as_vec2().element_product()).sqrt();
        let by_side = Image::longest_side(device) as f32 / picture.max_element() as f32;
        (picture.as_vec2() * if antialias { by_count.min(by_side).clamp(1.0, 2.0) } else { 1.0 }).as_uvec2()
    }

    /// Makes sure that `slot` holds targets of this size, with a lit picture of this format if any.
    pub fn fit<'a>(
        slot: &'a mut Option<Self>,
        device: &Arc<Device>,
        size: UVec2,
        lit: Option<vk::Format>,
    ) -> Result<&'a Self> {
        let fits =
            |targets: &Self| targets.gbuffer.size == size && targets.lit.as_ref().map(|image| image.format) == lit;
        if !slot.as_ref().is_some_and(fits) {
            device.wait_idle()?;
            *slot = None;
        }
        let targets = match slot.take() {
            Some(targets) => targets,
            None => Self {
                gbuffer: Image::target(device, size, GBUFFER_FORMAT)?,
                depth: Image::target(device, size, DEPTH_FORMAT)?,
                lit: lit.map(|format| Image::target(device, size, format)).transpose()?,
            },
        };
        Ok(slot.insert(targets))
    }
}

/// What stays the same whatever the size of the picture.
pub struct Fixtures {
    pub shadow_map: Image,
    pub exact: Sampler,
    pub smooth: Sampler,
    pub compare: Sampler,
}

impl Fixtures {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            shadow_map: Image::target(device, UVec2::splat(SHADOW_SIDE), DEPTH_FORMAT)?,
            exact: Sampler::new(device, SamplerDesc::Exact)?,
            smooth: Sampler::new(device, SamplerDesc::Smooth)?,
            compare: Sampler::new(device, SamplerDesc::Shadow)?,
        })
    }
}
