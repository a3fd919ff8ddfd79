//! The kinds of sampler that the passes use.

use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerDesc {
    /// For `texelFetch`, on formats that cannot be filtered.
    Nearest,
    /// Bilinear in the first level, and clamped to the edge.
    Linear,
    /// As `Linear`, between all levels.
    Trilinear,
    /// Trilinear, wrapping round along U and clamped along V.
    Panorama,
    /// As a material asks, and anisotropic if it is smooth throughout. Without `mipmaps` it reads only the first level.
    Material {
        wrap: [vk::SamplerAddressMode; 2],
        magnify: vk::Filter,
        minify: vk::Filter,
        mipmaps: Option<vk::SamplerMipmapMode>,
    },
}

pub struct Sampler(pub(super) Owned<vk::Sampler>);

impl Sampler {
    pub fn new(device: &Arc<Device>, desc: SamplerDesc) -> Result<Self> {
        let wrapped = |[u, v]: [_; 2]| vk::SamplerCreateInfo::default().address_mode_u(u).address_mode_v(v);
        let linear = |wrap| wrapped(wrap).mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let trilinear = |wrap| linear(wrap).mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        let clamp = [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2];
        let info = match desc {
            SamplerDesc::Nearest => wrapped(clamp),
            SamplerDesc::Linear => linear(clamp),
            SamplerDesc::Trilinear => trilinear(clamp),
            SamplerDesc::Panorama => trilinear([vk::SamplerAddressMode::REPEAT, clamp[1]]),
            SamplerDesc::Material { wrap, magnify, minify, mipmaps } => {
                let is_smooth = [magnify, minify] == [vk::Filter::LINEAR; 2] && mipmaps.is_some();
                wrapped(wrap)
                    .mag_filter(magnify)
                    .min_filter(minify)
                    .mipmap_mode(mipmaps.unwrap_or(vk::SamplerMipmapMode::NEAREST))
                    // A quarter still tells minifying from magnifying, and rounds to the first level.
                    .max_lod(if mipmaps.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
                    // On a software driver, anisotropy costs more than the rest of the frame.
                    .anisotropy_enable(device.adapter.has_anisotropy && !device.adapter.is_software && is_smooth)
                    .max_anisotropy(device.adapter.limits.max_sampler_anisotropy.min(8.0))
            }
        };
        // SAFETY: anisotropy is asked for only where it was enabled, and within its limit.
        Ok(Self(Owned::new(device, unsafe { device.raw.create_sampler(&info, None)? })))
    }
}
