//! Binds resources by push descriptors, so there are no descriptor pools or sets.

use ash::vk;

use super::layout::{PUSH_CONSTANT_BYTES, STAGES};
use super::recording_state::Descriptor;
use super::{Access, Buffer, Commands, Device, Image, Layout, Sampler, SlotKind, Table};

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    /// A buffer, an offset that is a multiple of 256, and a length.
    Uniform(&'a Buffer, u64, u64),
    Table(&'a Table),
    Output(&'a Buffer),
    Image(&'a Image, &'a Sampler),
}

impl Resource<'_> {
    fn descriptor(self, device: &Device, slot: u32) -> Descriptor {
        let empty = |kind: SlotKind| Descriptor { slot, kind: kind.descriptor_type(device), ..Descriptor::default() };
        let of_buffer = |kind, buffer: &Buffer, offset, range| Descriptor {
            buffer: vk::DescriptorBufferInfo { buffer: *buffer.raw, offset, range },
            ..empty(kind)
        };
        match self {
            Self::Uniform(buffer, offset, length) => of_buffer(SlotKind::Uniform, buffer, offset, length),
            Self::Output(buffer) => of_buffer(SlotKind::Output, buffer, 0, buffer.size()),
            Self::Table(table) => Descriptor {
                view: table.view.as_deref().copied().unwrap_or_default(),
                ..of_buffer(SlotKind::Table, &table.buffer, 0, table.buffer.size())
            },
            Self::Image(image, sampler) => Descriptor {
                image: vk::DescriptorImageInfo {
                    sampler: *sampler.0,
                    image_view: *image.view,
                    image_layout: Access::Read.layout(),
                },
                ..empty(SlotKind::Image)
            },
        }
    }
}

impl Commands {
    /// Puts resources in their slots, where they stay for later draws.
    pub fn bind<const N: usize>(&self, layout: &Layout, resources: [(u32, Resource); N]) {
        let descriptors = resources.map(|(slot, resource)| resource.descriptor(&self.device, slot));
        let (mut state, bind_point) = (self.state.borrow_mut(), self.bind_point.get());
        state.layout = *layout.raw;
        for descriptor in descriptors {
            state.at(bind_point).descriptors[descriptor.slot as usize] = Some(descriptor);
        }
        let writes = descriptors.each_ref().map(Descriptor::write);
        // SAFETY: recording is under way, and each write points to one live resource.
        unsafe { self.device.push_descriptor.cmd_push_descriptor_set(self.raw(), bind_point, *layout.raw, 0, &writes) }
    }

    pub fn push_constants<T: bytemuck::Pod>(&self, layout: &Layout, constants: &T) {
        const { assert!(size_of::<T>() <= PUSH_CONSTANT_BYTES as usize) };
        let (mut state, bytes) = (self.state.borrow_mut(), bytemuck::bytes_of(constants));
        state.layout = *layout.raw;
        state.push_constants.get_or_insert([0; _])[..bytes.len()].copy_from_slice(bytes);
        // SAFETY: recording is under way, and the constants fit the layout's range.
        unsafe { self.device.raw.cmd_push_constants(self.raw(), *layout.raw, STAGES, 0, bytes) }
    }
}
