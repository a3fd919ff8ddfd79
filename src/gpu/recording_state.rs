//! What a command buffer has bound, kept so that the next one can go on where it ends.

use ash::vk;

use super::layout::{PUSH_CONSTANT_BYTES, STAGES};
use super::{Access, Device};

/// As many push descriptors as every device has.
const MAX_SLOTS: usize = 32;
const BIND_POINTS: [vk::PipelineBindPoint; 2] = [vk::PipelineBindPoint::GRAPHICS, vk::PipelineBindPoint::COMPUTE];

/// A resource in all three forms that a descriptor write can point to. Its kind says which is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Descriptor {
    pub slot: u32,
    pub kind: vk::DescriptorType,
    pub buffer: vk::DescriptorBufferInfo,
    pub view: vk::BufferView,
    pub image: vk::DescriptorImageInfo,
}

impl Descriptor {
    pub fn write(&self) -> vk::WriteDescriptorSet<'_> {
        vk::WriteDescriptorSet::default()
            .dst_binding(self.slot)
            .descriptor_type(self.kind)
            .buffer_info(std::slice::from_ref(&self.buffer))
            .texel_buffer_view(std::slice::from_ref(&self.view))
            .image_info(std::slice::from_ref(&self.image))
    }
}

/// A pass of dynamic rendering.
pub(super) struct Pass {
    pub area: vk::Rect2D,
    pub colors: Vec<vk::RenderingAttachmentInfo<'static>>,
    pub depth: Option<vk::RenderingAttachmentInfo<'static>>,
}

impl Pass {
    /// # Safety
    ///
    /// `commands` is recording outside a pass, and the images are in the attachments' layouts.
    pub unsafe fn begin(&self, device: &Device, commands: vk::CommandBuffer) {
        let mut info =
            vk::RenderingInfo::default().render_area(self.area).layer_count(1).color_attachments(&self.colors);
        if let Some(depth) = &self.depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the caller's promise.
        unsafe { device.raw.cmd_begin_rendering(commands, &info) }
    }

    /// Begins it again, on what it has drawn so far.
    ///
    /// # Safety
    ///
    /// As for [`begin`](Self::begin).
    unsafe fn resume(&mut self, device: &Device, commands: vk::CommandBuffer) {
        for attachment in self.colors.iter_mut().chain(&mut self.depth) {
            attachment.load_op = vk::AttachmentLoadOp::LOAD;
        }
        let barriers = [Access::ColorTarget, Access::DepthTarget].map(|access| access.memory_barrier(access));
        // SAFETY: the caller's promise.
        unsafe {
            device.raw.cmd_pipeline_barrier2(commands, &vk::DependencyInfo::default().memory_barriers(&barriers));
            self.begin(device, commands);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct BindPointState {
    pub pipeline: Option<vk::Pipeline>,
    /// By slot.
    pub descriptors: [Option<Descriptor>; MAX_SLOTS],
}

#[derive(Default)]
pub(super) struct RecordingState {
    bind_points: [BindPointState; BIND_POINTS.len()],
    /// Of the descriptors and the push constants.
    pub layout: vk::PipelineLayout,
    pub push_constants: Option<[u8; PUSH_CONSTANT_BYTES as usize]>,
    /// The vertices and the indices.
    pub mesh: Option<[vk::Buffer; 2]>,
    pub viewport: vk::Viewport,
    pub scissor: vk::Rect2D,
    pub pass: Option<Pass>,
}

impl RecordingState {
    pub fn at(&mut self, bind_point: vk::PipelineBindPoint) -> &mut BindPointState {
        &mut self.bind_points[usize::from(bind_point == vk::PipelineBindPoint::COMPUTE)]
    }

    /// Ends the pass in `old`, if one is under way, and puts `new` in the state that `old` was in.
    ///
    /// # Safety
    ///
    /// Both are recording, `new` is empty, this is the state of `old`, and all that it names is alive.
    pub unsafe fn carry_over(&mut self, device: &Device, old: vk::CommandBuffer, new: vk::CommandBuffer) {
        // SAFETY: the caller's promise. Each call repeats one that was valid in `old`.
        unsafe {
            if let Some(pass) = &mut self.pass {
                device.raw.cmd_end_rendering(old);
                pass.resume(device, new);
                device.raw.cmd_set_viewport(new, 0, &[self.viewport]);
                device.raw.cmd_set_scissor(new, 0, &[self.scissor]);
            }
            // Compute comes first, since Mesa 22's lavapipe also gives its descriptors to the graphics stages.
            for (bind_point, state) in BIND_POINTS.into_iter().zip(&self.bind_points).rev() {
                if let Some(pipeline) = state.pipeline {
                    device.raw.cmd_bind_pipeline(new, bind_point, pipeline);
                }
                let writes: Vec<_> = state.descriptors.iter().flatten().map(Descriptor::write).collect();
                if !writes.is_empty() {
                    device.push_descriptor.cmd_push_descriptor_set(new, bind_point, self.layout, 0, &writes);
                }
            }
            if let Some(constants) = &self.push_constants {
                device.raw.cmd_push_constants(new, self.layout, STAGES, 0, constants);
            }
            if let Some([vertices, indices]) = self.mesh {
                device.raw.cmd_bind_vertex_buffers(new, 0, &[vertices], &[0]);
                device.raw.cmd_bind_index_buffer(new, indices, 0, vk::IndexType::UINT32);
            }
        }
    }
}
