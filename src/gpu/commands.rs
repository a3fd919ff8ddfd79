//! A recording of commands, and the few that the passes use.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::command_buffers::CommandBuffers;
use super::image::{color_level, extent, level_range};
use super::recording_state::{Pass, RecordingState};
use super::{Access, Buffer, Device, Image, Nanoseconds, Pipeline, Result};

/// To copy or to filter one pixel.
pub(super) const TRANSFER_TIME: Nanoseconds = 2;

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

impl<'a> Attachment<'a> {
    pub(super) fn image(self) -> &'a Image {
        let (Self::Keep(image) | Self::Clear(image) | Self::Overwrite(image) | Self::ReadOnly(image)) = self;
        image
    }
}

/// Between [`begin`](Self::begin) and [`submit`](Self::submit) it is recording. What it is given
/// must live until then; the renderer sees to that.
pub struct Commands {
    buffers: CommandBuffers,
    /// The one that is being recorded.
    current: Cell<vk::CommandBuffer>,
    pub(super) state: RefCell<RecordingState>,
    /// How long the work in the current buffer may take.
    spent: Cell<Nanoseconds>,
    pub(super) device: Arc<Device>,
    pub(super) bind_point: Cell<vk::PipelineBindPoint>,
    draws: Cell<usize>,
    skips_draws: Cell<bool>,
}

impl Commands {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            buffers: CommandBuffers::new(device)?,
            current: Cell::default(),
            state: RefCell::default(),
            spent: Cell::default(),
            device: device.clone(),
            bind_point: Cell::default(),
            draws: Cell::default(),
            skips_draws: Cell::default(),
        })
    }

    /// Waits for what was last submitted, and starts recording.
    pub fn begin(&self) -> Result<()> {
        self.buffers.reset()?;
        self.current.set(self.buffers.begin_next()?);
        self.state.take();
        self.spent.set(0);
        self.draws.set(0);
        self.skips_draws.set(false);
        Ok(())
    }

    pub(super) fn raw(&self) -> vk::CommandBuffer {
        self.current.get()
    }

    /// Comes before work that may take this long. If the current submission has no room for that, what follows goes
    /// into another, even in the middle of a pass. All that is bound stays so.
    pub fn spend(&self, time: Nanoseconds) -> Result<()> {
        if self.skips_draws.get() {
            return Ok(());
        }
        let spent = self.spent.get();
        if spent > 0 && spent.saturating_add(time) > self.device.submission_budget {
            let next = self.buffers.begin_next()?;
            // SAFETY: recording is under way in both, and what was bound lives until it is submitted.
            unsafe { self.state.borrow_mut().carry_over(&self.device, self.current.replace(next), next) };
            self.spent.set(0);
        }
        self.spent.update(|spent| spent.saturating_add(time));
        Ok(())
    }

    pub fn submit(&self) -> Result<()> {
        self.submit_with_semaphores(&[], &[])
    }

    pub(super) fn submit_with_semaphores(
        &self,
        waits: &[vk::SemaphoreSubmitInfo],
        signals: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        self.buffers.submit(waits, signals)
    }

    pub fn is_pending(&self) -> bool {
        self.buffers.is_pending()
    }

    /// The draw calls since [`begin`](Self::begin).
    pub fn draw_count(&self) -> usize {
        self.draws.get()
    }

    pub fn wait(&self) -> Result<()> {
        self.buffers.wait()
    }

    /// Orders all buffer work of one kind before all later work of another.
    pub fn barrier(&self, before: Access, after: Access) {
        let barriers = [before.memory_barrier(after)];
        // SAFETY: recording is under way, outside a pass.
        unsafe {
            self.device.raw.cmd_pipeline_barrier2(self.raw(), &vk::DependencyInfo::default().memory_barriers(&barriers))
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
                .cmd_pipeline_barrier2(self.raw(), &vk::DependencyInfo::default().image_memory_barriers(&barriers))
        }
    }

    /// Runs `draw` in a pass over attachments of one size.
    pub fn pass(
        &self,
        colors: &[Attachment],
        depth: Option<Attachment>,
        draw: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let area = Area::whole(depth.unwrap_or_else(|| colors[0]).image().size);
        let pass = Pass {
            area: area.rect(),
            colors: colors.iter().map(|&attachment| self.attach(attachment, Access::ColorTarget)).collect(),
            depth: depth.map(|attachment| self.attach(attachment, Access::DepthTarget)),
        };
        // SAFETY: recording is under way, and `attach` has put the images in these layouts.
        unsafe { pass.begin(&self.device, self.raw()) };
        self.state.borrow_mut().pass = Some(pass);
        self.viewport(area);
        let drawn = draw();
        self.state.borrow_mut().pass = None;
        // SAFETY: the pass was begun above, or resumed in this buffer.
        unsafe { self.device.raw.cmd_end_rendering(self.raw()) };
        drawn
    }

    /// Runs `work` with resources going to compute pipelines. At all other times they go to graphics ones.
    pub fn compute<T>(&self, work: impl FnOnce() -> T) -> T {
        self.bind_point.set(vk::PipelineBindPoint::COMPUTE);
        let result = work();
        self.bind_point.set(vk::PipelineBindPoint::GRAPHICS);
        result
    }

    fn attach(&self, attachment: Attachment, access: Access) -> vk::RenderingAttachmentInfo<'static> {
        let (image, load) = match attachment {
            Attachment::Keep(image) => (image, vk::AttachmentLoadOp::LOAD),
            Attachment::Clear(image) => (image, vk::AttachmentLoadOp::CLEAR),
            Attachment::Overwrite(image) => (image, vk::AttachmentLoadOp::DONT_CARE),
            Attachment::ReadOnly(image) => {
                self.transition(image, Access::Read);
                let info =
                    vk::RenderingAttachmentInfo::default().image_view(*image.view).image_layout(Access::Read.layout());
                return info.load_op(vk::AttachmentLoadOp::LOAD).store_op(vk::AttachmentStoreOp::NONE);
            }
        };
        let mut barrier = image.access.replace(access).image_barrier(access);
        if load != vk::AttachmentLoadOp::LOAD {
            barrier.old_layout = vk::ImageLayout::UNDEFINED;
        }
        self.image_barrier(image, 0..image.levels, barrier);
        let view = image.first_level_view.as_ref().unwrap_or(&image.view);
        let info = vk::RenderingAttachmentInfo::default().image_view(**view).image_layout(access.layout());
        info.load_op(load).store_op(vk::AttachmentStoreOp::STORE)
    }

    /// Maps clip space to `area`, and cuts off what lies outside it.
    pub fn viewport(&self, area: Area) {
        let (corner, size) = (area.corner.as_vec2(), area.size.as_vec2());
        let viewport =
            vk::Viewport { x: corner.x, y: corner.y, width: size.x, height: size.y, min_depth: 0.0, max_depth: 1.0 };
        self.state.borrow_mut().viewport = viewport;
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_set_viewport(self.raw(), 0, &[viewport]) };
        self.scissor(area);
    }

    pub fn scissor(&self, area: Area) {
        self.state.borrow_mut().scissor = area.rect();
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_set_scissor(self.raw(), 0, &[area.rect()]) }
    }

    pub fn bind_pipeline(&self, pipeline: &Pipeline) {
        self.state.borrow_mut().at(pipeline.bind_point).pipeline = Some(*pipeline.raw);
        // SAFETY: recording is under way.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw(), pipeline.bind_point, *pipeline.raw) }
    }

    /// Indices have 32 bits.
    pub fn bind_mesh(&self, vertices: &Buffer, indices: &Buffer) {
        self.state.borrow_mut().mesh = Some([*vertices.raw, *indices.raw]);
        // SAFETY: recording is under way.
        unsafe {
            self.device.raw.cmd_bind_vertex_buffers(self.raw(), 0, &[*vertices.raw], &[0]);
            self.device.raw.cmd_bind_index_buffer(self.raw(), *indices.raw, 0, vk::IndexType::UINT32);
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
                self.raw(),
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
        unsafe {
            self.device.raw.cmd_draw_indexed(self.raw(), count, instance_count, indices.start, 0, instances.start)
        }
    }

    /// Takes its indices and instances from `offset` bytes into `buffer`.
    pub fn draw_indexed_indirect(&self, buffer: &Buffer, offset: u64) {
        if self.skips_draws.get() {
            return;
        }
        self.draws.update(|draws| draws + 1);
        // SAFETY: a pass is under way, and an earlier one has written the command.
        unsafe { self.device.raw.cmd_draw_indexed_indirect(self.raw(), *buffer.raw, offset, 1, 0) }
    }

    /// Every device runs 65,535 groups.
    pub fn dispatch(&self, groups: u16) {
        if self.skips_draws.get() {
            return;
        }
        // SAFETY: recording is under way outside a pass, with a compute pipeline.
        unsafe { self.device.raw.cmd_dispatch(self.raw(), groups.into(), 1, 1) }
    }

    /// Copies an image of four bytes to a pixel, for the host to read after `wait`.
    pub fn download(&self, image: &Image, buffer: &Buffer) -> Result<()> {
        assert!(buffer.size() >= image.pixel_count() * 4, "the buffer must hold the image");
        self.spend(image.pixel_count() * TRANSFER_TIME)?;
        self.transition(image, Access::CopySource);
        let region =
            vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(extent(image.size).into());
        // SAFETY: recording is under way outside a pass, and the buffer is large enough.
        unsafe {
            self.device.raw.cmd_copy_image_to_buffer(
                self.raw(),
                image.raw,
                Access::CopySource.layout(),
                *buffer.raw,
                &[region],
            )
        };
        self.barrier(Access::CopyTarget, Access::HostRead);
        Ok(())
    }
}
