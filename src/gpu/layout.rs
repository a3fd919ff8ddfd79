//! The one pipeline layout of all passes: push-descriptor slots and push constants.

use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result, TableAccess};

/// The push constants that every device has room for.
pub(super) const PUSH_CONSTANT_BYTES: u32 = 128;
pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

#[derive(Clone, Copy, Debug)]
pub enum SlotKind {
    Uniform,
    Table,
    /// A buffer that a compute shader writes.
    Output,
    Image,
}

pub struct Layout {
    pub(super) raw: Owned<vk::PipelineLayout>,
    _set: Owned<vk::DescriptorSetLayout>,
}

impl Layout {
    pub fn new(device: &Arc<Device>, slots: &[(u32, SlotKind)]) -> Result<Self> {
        let binding = |&(slot, kind): &(u32, SlotKind)| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(slot).descriptor_count(1);
            binding.descriptor_type(kind.descriptor_type(device)).stage_flags(STAGES)
        };
        let bindings: Vec<_> = slots.iter().map(binding).collect();
        let flags = vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR;
        let set_info = vk::DescriptorSetLayoutCreateInfo::default().flags(flags).bindings(&bindings);
        let constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_CONSTANT_BYTES }];
        // SAFETY: the device has push descriptors, and all that the infos point to outlives the calls.
        unsafe {
            let set = Owned::new(device, device.raw.create_descriptor_set_layout(&set_info, None)?);
            let sets = [*set];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            Ok(Self { raw: Owned::new(device, device.raw.create_pipeline_layout(&info, None)?), _set: set })
        }
    }
}

impl SlotKind {
    pub(super) fn descriptor_type(self, device: &Device) -> vk::DescriptorType {
        match self {
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Table if device.tables == TableAccess::Texel => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::Table | Self::Output => vk::DescriptorType::STORAGE_BUFFER,
            Self::Image => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        }
    }
}
