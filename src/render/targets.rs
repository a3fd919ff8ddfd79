//! The images that a frame passes through on its way to the target.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::options::RenderOptions;
use super::shader_interface::SHADOW_SIDE;
use crate::gpu::{DEPTH_FORMAT, Device, Image, Result, Sampler, SamplerDesc};

/// `shaders/surface.glsl` packs a surface into this.
const GBUFFER_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
/// Shaders encode sRGB themselves.
pub const PICTURE_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

/// Where a frame ends up.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// An image of its own, which keeps its alpha.
    Picture,
    /// A part of an opaque window.
    #[cfg(feature = "window")]
    Window,
}

impl Output {
    /// The most that anti-aliasing may take.
    fn max_samples(self) -> f32 {
        match self {
            // Only memory counts: a sample takes 24 bytes, and no allocation may pass 1 GiB.
            Self::Picture => 60e6,
            // Past 2560x1600, pixels are small enough to do with fewer than four.
            #[cfg(feature = "window")]
            Self::Window => 16.4e6,
        }
    }
}

pub struct Targets {
    pub output: Output,
    pub gbuffer: Image,
    pub depth: Image,
    /// The lit picture, where it cannot go straight to the output.
    pub lit: Option<Image>,
}

impl Targets {
    /// Makes sure that `slot` holds the targets for a picture of this size.
    pub fn fit(
        slot: &mut Option<Self>,
        device: &Arc<Device>,
        picture: UVec2,
        options: &RenderOptions,
        output: Output,
    ) -> Result<()> {
        let by_count = (output.max_samples() / picture.as_vec2().element_product()).sqrt();
        let by_side = Image::max_dimension(device) as f32 / picture.max_element() as f32;
        let scale = if options.antialias { by_count.min(by_side).clamp(1.0, 2.0) } else { 1.0 };
        let size = (picture.as_vec2() * scale).as_uvec2();
        let direct = size == picture && output == Output::Picture && options.background;
        let fits = |old: &Self| old.gbuffer.size == size && old.output == output && old.lit.is_none() == direct;
        if !slot.as_ref().is_some_and(fits) {
            device.wait_idle()?;
            *slot = None;
            *slot = Some(Self {
                output,
                gbuffer: Image::target(device, size, GBUFFER_FORMAT)?,
                depth: Image::target(device, size, DEPTH_FORMAT)?,
                lit: (!direct).then(|| Image::target(device, size, PICTURE_FORMAT)).transpose()?,
            });
        }
        Ok(())
    }
}

/// What stays the same whatever the size of the picture.
pub struct StaticResources {
    pub shadow_map: Image,
    pub nearest_sampler: Sampler,
    pub linear_sampler: Sampler,
    pub shadow_sampler: Sampler,
}

impl StaticResources {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            shadow_map: Image::target(device, UVec2::splat(SHADOW_SIDE), DEPTH_FORMAT)?,
            nearest_sampler: Sampler::new(device, SamplerDesc::Nearest)?,
            linear_sampler: Sampler::new(device, SamplerDesc::Linear)?,
            shadow_sampler: Sampler::new(device, SamplerDesc::Shadow)?,
        })
    }
}
