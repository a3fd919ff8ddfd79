//! The kinds of sampler that the passes use.

use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerDesc {
    /// For `texelFetch`, on formats that cannot be filtered.
    Nearest,
    /// Bilinear, and clamped to the edge.
    Linear,
    /// Compares reversed depths; outside the map, all is lit.
    Shadow,
    /// Trilinear and anisotropic.
    Material { wrap: [vk::SamplerAddressMode; 2], nearest: bool },
}

pub struct Sampler(pub(super) Owned<vk::Sampler>);

impl Sampler {
    pub fn new(device: &Arc<Device>, desc: SamplerDesc) -> Result<Self> {
        let wrapped = |[u, v]: [_; 2]| vk::SamplerCreateInfo::default().address_mode_u(u).address_mode_v(v);
        let linear = |wrap| wrapped(wrap).mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let clamp = [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2];
        let info = match desc {
            SamplerDesc::Nearest => wrapped(clamp),
            SamplerDesc::Linear => linear(clamp),
            SamplerDesc::Shadow => linear([vk::SamplerAddressMode::CLAMP_TO_BORDER; 2])
                .border_color(vk::BorderColor::FLOAT_OPAQUE_BLACK)
                .compare_enable(true)
                .compare_op(vk::CompareOp::GREATER_OR_EQUAL),
            SamplerDesc::Material { wrap, nearest } => linear(wrap)
                .mag_filter(if nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR })
                .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
                .max_lod(vk::LOD_CLAMP_NONE)
                // On a software driver, anisotropy costs more than the rest of the frame.
                .anisotropy_enable(device.adapter.has_anisotropy && !device.adapter.is_software && !nearest)
                .max_anisotropy(device.adapter.limits.max_sampler_anisotropy.min(8.0)),
        };
        // SAFETY: anisotropy is asked for only where it was enabled, and within its limit.
        Ok(Self(Owned::new(device, unsafe { device.raw.create_sampler(&info, None)? })))
    }
}
