//! Binds resources by push descriptors, so there are no descriptor pools or sets.

use ash::vk;

use super::layout::{PUSH_CONSTANT_BYTES, STAGES};
use super::{Access, Buffer, Commands, Image, Layout, Sampler, SlotKind, Table};

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    /// A buffer, an offset that is a multiple of 256, and a length.
    Uniform(&'a Buffer, u64, u64),
    Table(&'a Table),
    Output(&'a Buffer),
    Image(&'a Image, &'a Sampler),
}

/// A resource in all three forms that a descriptor write can point to. Its kind says which is read.
struct DescriptorInfo {
    kind: SlotKind,
    buffer: vk::DescriptorBufferInfo,
    view: vk::BufferView,
    image: vk::DescriptorImageInfo,
}

impl Resource<'_> {
    fn descriptor_info(self) -> DescriptorInfo {
        let of_buffer = |kind, buffer: &Buffer, offset, range| DescriptorInfo {
            kind,
            buffer: vk::DescriptorBufferInfo { buffer: *buffer.raw, offset, range },
            view: vk::BufferView::null(),
            image: Default::default(),
        };
        match self {
            Self::Uniform(buffer, offset, length) => of_buffer(SlotKind::Uniform, buffer, offset, length),
            Self::Output(buffer) => of_buffer(SlotKind::Output, buffer, 0, buffer.size()),
            Self::Table(table) => DescriptorInfo {
                view: table.view.as_deref().copied().unwrap_or_default(),
                ..of_buffer(SlotKind::Table, &table.buffer, 0, table.buffer.size())
            },
            Self::Image(image, sampler) => DescriptorInfo {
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
        let infos = resources.map(|(slot, resource)| (slot, resource.descriptor_info()));
        let writes = infos.each_ref().map(|(slot, info)| {
            vk::WriteDescriptorSet::default()
                .dst_binding(*slot)
                .descriptor_type(info.kind.descriptor_type(&self.device))
                .buffer_info(std::slice::from_ref(&info.buffer))
                .texel_buffer_view(std::slice::from_ref(&info.view))
                .image_info(std::slice::from_ref(&info.image))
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
        const { assert!(size_of::<T>() <= PUSH_CONSTANT_BYTES as usize) };
        // SAFETY: recording is under way, and the constants fit the layout's range.
        unsafe { self.device.raw.cmd_push_constants(self.raw, *layout.raw, STAGES, 0, bytemuck::bytes_of(constants)) }
    }
}
