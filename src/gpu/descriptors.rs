//! One pipeline layout for all passes. Resources are pushed to its slots, so there are no pools or sets.

use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Access, Buffer, Commands, Device, Image, Result, Sampler, Table, TableAccess};

/// The push constants that every device has room for.
const CONSTANT_BYTES: u32 = 128;
const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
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

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    /// A buffer, an offset that is a multiple of 256, and a length.
    Uniform(&'a Buffer, u64, u64),
    Table(&'a Table),
    Output(&'a Buffer),
    Image(&'a Image, &'a Sampler),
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
        let constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: CONSTANT_BYTES }];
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
    fn descriptor_type(self, device: &Device) -> vk::DescriptorType {
        match self {
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Table if device.tables == TableAccess::Texel => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            Self::Table | Self::Output => vk::DescriptorType::STORAGE_BUFFER,
            Self::Image => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        }
    }
}

/// A resource in all three forms that a descriptor write can point to. Its kind says which is read.
struct Described {
    kind: SlotKind,
    buffer: vk::DescriptorBufferInfo,
    view: vk::BufferView,
    image: vk::DescriptorImageInfo,
}

impl Resource<'_> {
    fn describe(self) -> Described {
        let of_buffer = |kind, buffer: &Buffer, offset, range| Described {
            kind,
            buffer: vk::DescriptorBufferInfo { buffer: *buffer.raw, offset, range },
            view: vk::BufferView::null(),
            image: Default::default(),
        };
        match self {
            Self::Uniform(buffer, offset, length) => of_buffer(SlotKind::Uniform, buffer, offset, length),
            Self::Output(buffer) => of_buffer(SlotKind::Output, buffer, 0, buffer.size()),
            Self::Table(table) => Described {
                view: table.view.as_deref().copied().unwrap_or_default(),
                ..of_buffer(SlotKind::Table, &table.buffer, 0, table.buffer.size())
            },
            Self::Image(image, sampler) => Described {
                kind: SlotKind::Image,
                buffer: Default::default(),
                view: vk::BufferView::null(),
                image: vk::DescriptorImageInfo {
                    sampler: *sampler.0,
                    image_view: *image.view,
                    image_layout: Access::Read.layout(),
                },
            },
        }
    }
}

impl Commands {
    /// Puts resources in their slots, where they stay for later draws.
    pub fn bind<const N: usize>(&self, layout: &Layout, resources: [(u32, Resource); N]) {
        let described = resources.map(|(slot, resource)| (slot, resource.describe()));
        let writes = described.each_ref().map(|(slot, described)| {
            vk::WriteDescriptorSet::default()
                .dst_binding(*slot)
                .descriptor_type(described.kind.descriptor_type(&self.device))
                .buffer_info(std::slice::from_ref(&described.buffer))
                .texel_buffer_view(std::slice::from_ref(&described.view))
                .image_info(std::slice::from_ref(&described.image))
        });
        // SAFETY: recording is under way, and each write points to one live resource.
        unsafe {
            self.device.push_descriptor.cmd_push_descriptor_set(
                self.raw,
                self.bind_point.get(),
                *layout.raw,
                0,
                &writes,
            )
        }
    }

    pub fn push_constants<T: bytemuck::Pod>(&self, layout: &Layout, constants: &T) {
        const { assert!(size_of::<T>() <= CONSTANT_BYTES as usize) };
        // SAFETY: recording is under way, and the constants fit the layout's range.
        unsafe { self.device.raw.cmd_push_constants(self.raw, *layout.raw, STAGES, 0, bytemuck::bytes_of(constants)) }
    }
}
