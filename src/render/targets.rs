//! The images that a frame passes through on its way to the target.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::options::Antialiasing;
use super::shader_interface::SHADOW_SIDE;
use crate::gpu::{DEPTH_FORMAT, Device, Image, Result, Sampler, SamplerDesc};

/// `shaders/surface.glsl` and `shaders/occlusion.glsl` pack their texels into this.
const PACKED_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
const HIGH_RANGE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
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
    /// The most samples that anti-aliasing may take, if each takes this many bytes.
    #[cfg_attr(not(feature = "window"), expect(unused_variables))]
    fn max_samples(self, bytes: f32, device: &Device) -> f32 {
        match self {
            // No allocation may pass 1 GiB.
            Self::Picture => (2e9 / bytes).min(60e6),
            // Past 2560x1600, pixels are small enough to do with fewer than four.
            #[cfg(feature = "window")]
            Self::Window => ((device.adapter.memory_bytes as f32 / 4.0).min(0.8e9) / bytes).min(16.4e6),
        }
    }
}

/// Which images a frame needs. One with only plain, opaque materials has none of those that others need.
#[derive(Clone, Copy, PartialEq)]
pub struct TargetsDesc {
    pub output: Output,
    /// In pixels.
    pub picture: UVec2,
    pub antialiasing: Option<Antialiasing>,
    pub background: bool,
    pub extended_materials: bool,
    pub occlusion: bool,
    pub transparency: bool,
    pub transmission: bool,
}

pub struct Targets {
    pub desc: TargetsDesc,
    pub gbuffer: Image,
    pub gbuffer_extension: Option<Image>,
    pub depth: Image,
    /// At half the size: the result, and what its blur passes through.
    pub occlusion: Option<[Image; 2]>,
    pub transparency: Option<TransparencyTargets>,
    /// The tone-mapped picture, where it cannot go straight to the output.
    pub lit: Option<Image>,
}

pub struct TransparencyTargets {
    /// Lit but not tone mapped.
    pub opaque_scene: Image,
    /// The part of that which glass may show, with mip levels for rough glass.
    pub behind_glass: Option<Image>,
    /// Of the nearest and the second nearest transparent surface.
    pub peeled_depths: [Image; 2],
    /// Those of `shaders/layers.glsl`, and then their unlit shares.
    pub layers: [Image; 4],
}

impl Targets {
    /// Makes sure that `slot` holds these targets.
    pub fn fit<'a>(slot: &'a mut Option<Self>, device: &Arc<Device>, desc: TargetsDesc) -> Result<&'a Self> {
        let targets = slot.take().filter(|old| old.desc == desc).map_or_else(|| Self::new(device, desc), Ok)?;
        Ok(slot.insert(targets))
    }

    fn new(device: &Arc<Device>, desc: TargetsDesc) -> Result<Self> {
        let optional_bytes = [
            (desc.extended_materials, 16.0),
            (desc.occlusion, 8.0),
            (desc.transparency, 48.0),
            (desc.transmission, 11.0),
        ];
        let sample_bytes = 24.0 + optional_bytes.iter().map(|&(used, bytes)| f32::from(used) * bytes).sum::<f32>();
        let by_memory =
            (desc.output.max_samples(sample_bytes, device) / desc.picture.as_vec2().element_product()).sqrt();
        let by_side = Image::max_dimension(device) as f32 / desc.picture.max_element() as f32;
        let is_supersampled = desc.antialiasing == Some(Antialiasing::Supersampling);
        let scale = if is_supersampled { by_memory.min(by_side).clamp(1.0, 2.0) } else { 1.0 };
        let size = (desc.picture.as_vec2() * scale).as_uvec2();
        let is_filtered = desc.antialiasing == Some(Antialiasing::EdgeFilter);
        let direct = size == desc.picture && !is_filtered && desc.output == Output::Picture && desc.background;

        let image = |format| Image::target(device, size, format);
        let halved = || Image::target(device, (size + 1) / 2, PACKED_FORMAT);
        let transparency = || -> Result<_> {
            let layer = || image(HIGH_RANGE_FORMAT);
            Ok(TransparencyTargets {
                opaque_scene: layer()?,
                behind_glass: desc
                    .transmission
                    .then(|| Image::mipmapped_target(device, size, HIGH_RANGE_FORMAT))
                    .transpose()?,
                peeled_depths: [image(DEPTH_FORMAT)?, image(DEPTH_FORMAT)?],
                layers: [layer()?, layer()?, layer()?, layer()?],
            })
        };
        Ok(Self {
            desc,
            gbuffer: image(PACKED_FORMAT)?,
            gbuffer_extension: desc.extended_materials.then(|| image(PACKED_FORMAT)).transpose()?,
            depth: image(DEPTH_FORMAT)?,
            occlusion: if desc.occlusion { Some([halved()?, halved()?]) } else { None },
            transparency: desc.transparency.then(transparency).transpose()?,
            lit: (!direct).then(|| image(PICTURE_FORMAT)).transpose()?,
        })
    }
}

/// What stays the same whatever the size of the picture.
pub struct StaticResources {
    /// The cascades, two to a row.
    pub shadow_map: Image,
    pub nearest_sampler: Sampler,
    pub linear_sampler: Sampler,
    pub trilinear_sampler: Sampler,
    pub panorama_sampler: Sampler,
}

impl StaticResources {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            shadow_map: Image::target(device, UVec2::ONE, DEPTH_FORMAT)?,
            nearest_sampler: Sampler::new(device, SamplerDesc::Nearest)?,
            linear_sampler: Sampler::new(device, SamplerDesc::Linear)?,
            trilinear_sampler: Sampler::new(device, SamplerDesc::Trilinear)?,
            panorama_sampler: Sampler::new(device, SamplerDesc::Panorama)?,
        })
    }

    /// Grows the shadow map to hold this many cascades. It never shrinks, so that a zoom does not stall.
    pub fn reserve_cascades(&mut self, device: &Arc<Device>, count: u32) -> Result<()> {
        let size = UVec2::new(count.min(2), count.div_ceil(2)) * SHADOW_SIDE;
        if size.cmpgt(self.shadow_map.size).any() {
            self.shadow_map = Image::target(device, size, DEPTH_FORMAT)?;
        }
        Ok(())
    }
}
