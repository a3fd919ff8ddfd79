//! A command buffer, and the few commands that the passes record.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::image::{color_level, extent, level_range};
use super::owned::Owned;
use super::{Access, Buffer, Device, Image, Pipeline, Result};

/// A rectangle of an image, in pixels from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn whole(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    fn rect(self) -> vk::Rect2D {
        vk::Rect2D {
            offset: vk::Offset2D { x: self.corner.x as i32, y: self.corner.y as i32 },
            extent: extent(self.size),
        }
    }
}

/// An image that a pass draws into, and its load operation.
#[derive(Clone, Copy)]
pub enum Attachment<'a> {
    Keep(&'a Image),
    /// Starts at zero, which for reversed depth is infinitely far.
    Clear(&'a Image),
    /// The pass writes every pixel that will be read.
    Overwrite(&'a Image),
    /// Depth that the pass only tests against, so its shaders may read it too.
    ReadOnly(&'a Image),
}

/// Between [`begin`](Self::begin) and [`submit`](Self::submit) it is recording. What it is given
/// must live until then; the renderer sees to that.
pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pub(super) device: Arc<Device>,
    pub(super) bind_point: Cell<vk::PipelineBindPoint>,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    /// The number of the submission that has not been waited for.
    pending: Cell<Option<u64>>,
    draws: Cell<usize>,
    skips_draws: Cell<bool>,
}

impl Commands {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        // SAFETY: the buffer is freed with its pool, which is kept beside it.
        unsafe {
            let pool = Owned::new(device, device.raw.create_command_pool(&info, None)?);
            let buffer_info = vk::CommandBufferAllocateInfo::default().command_pool(*pool).command_buffer_count(1);
            let raw = device.raw.allocate_command_buffers(&buffer_info)?[0];
            let fence = Owned::new(device, device.raw.create_fence(&Default::default(), None)?);
            Ok(Self {
                raw,
                device: device.clone(),
                bind_point: Cell::default(),
                pool,
                fence,
                pending: Cell::default(),
                draws: Cell::default(),
                skips_draws: Cell::default(),
            })
        }
    }

    /// Waits for what was last submitted, and starts recording.
    pub fn begin(&self) -> Result<()> {
        self.wait()?;
        self.draws.set(0);
        self.skips_draws.set(false);
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the wait has left the pool unused.
        unsafe {
            self.device.raw.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())?;
            Ok(self.device.raw.begin_command_buffer(self.raw, &once)?)
        }
    }

    pub fn submit(&self) -> Result<()> {
        self.submit_with_semaphores(&[], &[])
    }

    pub(super) fn submit_with_semaphores(
        &self,
        waits: &[vk::SemaphoreSubmitInfo],
        signals: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(waits)
            .signal_semaphore_infos(signals);
        // SAFETY: recording is under way, and the fence is idle since `begin`.
        let submission = unsafe {
            self.device.raw.end_command_buffer(self.raw)?;
            self.device.raw.reset_fences(&[*self.fence])?;
            self.device.submit(info, *self.fence)?
        };
        self.pending.set(Some(submission));
        Ok(())
    }

    pub(super) fn is_pending(&self) -> bool {
        self.pending.get().is_some()
    }

    /// The draw calls since [`begin`](Self::begin).
    pub fn draw_count(&self) -> usize {
        self.draws.get()
    }

    pub fn wait(&self) -> Result<()> {
        if let Some(submission) = self.pending.take() {
            // SAFETY: the fence has been submitted.
            unsafe { self.device.raw.wait_for_fences(&[*self.fence], true, u64::MAX)? };
            self.device.completed(submission);
        }
        Ok(())
    }

    /// Orders all buffer work of one kind before all later work of another.
    pub fn barrier(&self, before: Access, after: Access) {
        let barriers = [before.memory_barrier(after)];
        // SAFETY: recording is under way, outside a pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().memory_barriers(&barriers))
        }
    }

    /// Transitions an image to the layout of its next use, with a barrier.
    pub fn transition(&self, image: &Image, next: Access) {
        let last = image.access.replace(next);
        if (last, next) != (Access::Read, Access::Read) {
            self.image_barrier(image, 0..image.levels, last.image_barrier(next));
        }
    }

    pub(super) fn image_barrier(&self, image: &Image, levels: Range<u32>, barrier: vk::ImageMemoryBarrier2) {
        let barriers =
            [barrier.image(image.raw).subresource_range(level_range(image.format, levels.start, levels.len() as u32))];
        // SAFETY: recording is under way, outside a pass.
        unsafe {
            self.device
                .raw
                .cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().image_memory_barriers(&barriers))
        }
    }

    /// Runs `draw` in a pass over attachments of one size.
    pub fn pass(
        &self,
        colors: &[Attachment],
        depth: Option<Attachment>,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let (colors, sizes): (Vec<_>, Vec<_>) =
            colors.iter().map(|&attachment| self.attach(attachment, Access::ColorTarget)).unzip();
        let depth = depth.map(|attachment| self.attach(attachment, Access::DepthTarget));
        let area = Area::whole(depth.map_or_else(|| sizes[0], |(_, size)| size));
        let mut info = vk::RenderingInfo::default().render_area(area.rect()).layer_count(1).color_attachments(&colors);
        if let Some((depth, _)) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: recording is under way, and `attach` has put the images in these layouts.
        unsafe { self.device.raw.cmd_begin_rendering(self.raw, &info) };
        self.viewport(area);
        let drawn = draw();
        // SAFETY: the pass was begun above.
        unsafe { self.device.raw.cmd_end_rendering(self.raw) };
        drawn
    }

    /// Runs `work` with resources going to compute pipelines. At all other times they go to graphics ones.
    pub fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bind_point.set(vk::PipelineBindPoint::COMPUTE);
        let result = work();
        self.bind_point.set(vk::PipelineBindPoint::GRAPHICS);
        result
    }

    fn attach(&self, attachment: Attachment, access: Access) -> (vk::RenderingAttachmentInfo<'static>, UVec2) {
        let (image, load) = match attachment {
            Attachment::Keep(image) => (image, vk::AttachmentLoadOp::LOAD),
            Attachment::Clear(image) => (image, vk::AttachmentLoadOp::CLEAR),
            Attachment::Overwrite(image) => (image, vk::AttachmentLoadOp::DONT_CARE),
            Attachment::ReadOnly(image) => {
                self.transition(image, Access::Read);
                let info =
                    vk::RenderingAttachmentInfo::default().image_view(*image.view).image_layout(Access::Read.layout());
                return (info.load_op(vk::AttachmentLoadOp::LOAD).store_op(vk::AttachmentStoreOp::NONE), image.size);
            }
        };
        let mut barrier = image.access.replace(access).image_barrier(access);
        if load != vk::AttachmentLoadOp::LOAD {
            barrier.old_layout = vk::ImageLayout::UNDEFINED;
        }
        self.image_barrier(image, 0..image.levels, barrier);
        let view = image.first_level_view.as_ref().unwrap_or(&image.view);
        let info = vk::RenderingAttachmentInfo::default().image_view(**view).image_layout(access.layout());
        (info.load_op(load).store_op(vk::AttachmentStoreOp::STORE), image.size)
    }

    /// Maps clip space to `area`, and cuts off what lies outside it.
    pub fn viewport(&self, area: Area) {
        let (corner, size) = (area.corner.as_vec2(), area.size.as_vec2());
        let viewport =
            vk::Viewport { x: corner.x, y: corner.y, width: size.x, height: size.y, min_depth: 0.0, max_depth: 1.0 };
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_set_viewport(self.raw, 0, &[viewport]) };
        self.scissor(area);
    }

    pub fn scissor(&self, area: Area) {
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[area.rect()]) }
    }

    pub fn bind_pipeline(&self, pipeline: &Pipeline) {
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, pipeline.bind_point, *pipeline.raw) }
    }

    /// Indices have 32 bits.
    pub fn bind_mesh(&self, vertices: &Buffer, indices: &Buffer) {
        // SAFETY: recording is under way.
        unsafe {
            self.device.raw.cmd_bind_vertex_buffers(self.raw, 0, &[*vertices.raw], &[0]);
            self.device.raw.cmd_bind_index_buffer(self.raw, *indices.raw, 0, vk::IndexType::UINT32);
        }
    }

    /// While this is on, draws and dispatches are left out: for after a pipeline that could not be bound.
    pub fn skip_draws(&self, skips: bool) {
        self.skips_draws.set(skips);
    }

    pub fn skips_draws(&self) -> bool {
        self.skips_draws.get()
    }

    pub fn draw(&self, vertices: Range<u32>, instances: Range<u32>) {
        if self.skips_draws.get() {
            return;
        }
        self.draws.update(|draws| draws + 1);
        // SAFETY: a pass is under way, with a pipeline that reads no vertex buffer.
        unsafe {
            self.device.raw.cmd_draw(
                self.raw,
                vertices.len() as u32,
                instances.len() as u32,
                vertices.start,
                instances.start,
            )
        }
    }

    pub fn draw_indexed(&self, indices: Range<u32>, instances: Range<u32>) {
        let (count, instance_count) = (indices.len() as u32, instances.len() as u32);
        if self.skips_draws.get() {
            return;
        }
        self.draws.update(|draws| draws + 1);
        // SAFETY: a pass is under way, and a model's indices were checked when it was assembled.
        unsafe { self.device.raw.cmd_draw_indexed(self.raw, count, instance_count, indices.start, 0, instances.start) }
    }

    /// Takes its indices and instances from `offset` bytes into `buffer`.
    pub fn draw_indexed_indirect(&self, buffer: &Buffer, offset: u64) {
        if self.skips_draws.get() {
            return;
        }
        self.draws.update(|draws| draws + 1);
        // SAFETY: a pass is under way, and an earlier one has written the command.
        unsafe { self.device.raw.cmd_draw_indexed_indirect(self.raw, *buffer.raw, offset, 1, 0) }
    }

    /// Every device runs 65,535 groups.
    pub fn dispatch(&self, groups: u16) {
        if self.skips_draws.get() {
            return;
        }
        // SAFETY: recording is under way outside a pass, with a compute pipeline.
        unsafe { self.device.raw.cmd_dispatch(self.raw, groups.into(), 1, 1) }
    }

    /// Copies an image of four bytes to a pixel, for the host to read after `wait`.
    pub fn download(&self, image: &Image, buffer: &Buffer) {
        assert!(buffer.size() >= image.size.as_u64vec2().element_product() * 4, "the buffer must hold the image");
        self.transition(image, Access::CopySource);
        let region =
            vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(extent(image.size).into());
        // SAFETY: recording is under way outside a pass, and the buffer is large enough.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(
                self.raw,
                image.raw,
                Access::CopySource.layout(),
                *buffer.raw,
                &[region],
            )
        };
        self.barrier(Access::CopyTarget, Access::HostRead);
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        self.wait().ok();
    }
}
