//! The ways in which a resource is used. A barrier follows from any two of them.

use ash::vk::{self, AccessFlags2 as Flags, ImageLayout as Layout, PipelineStageFlags2 as Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The resource has not been used yet.
    Nothing,
    ColorTarget,
    DepthTarget,
    /// Read by any shader or by the depth test, or as vertices, indices or indirect draws.
    Read,
    ComputeWrite,
    CopySource,
    CopyTarget,
    HostRead,
    /// On its way to or from the screen. The swapchain's semaphores work at this stage.
    #[cfg(feature = "window")]
    Present,
}

impl Access {
    fn stage_flags_and_layout(self) -> (Stage, Flags, Layout) {
        match self {
            Self::Nothing => (Stage::NONE, Flags::NONE, Layout::UNDEFINED),
            Self::ColorTarget => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Flags::COLOR_ATTACHMENT_READ | Flags::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::DepthTarget => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Flags::DEPTH_STENCIL_ATTACHMENT_READ | Flags::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Read => (
                Stage::DRAW_INDIRECT
                    | Stage::VERTEX_INPUT
                    | Stage::VERTEX_SHADER
                    | Stage::EARLY_FRAGMENT_TESTS
                    | Stage::FRAGMENT_SHADER
                    | Stage::LATE_FRAGMENT_TESTS
                    | Stage::COMPUTE_SHADER,
                Flags::MEMORY_READ,
                Layout::READ_ONLY_OPTIMAL,
            ),
            Self::ComputeWrite => (Stage::COMPUTE_SHADER, Flags::SHADER_READ | Flags::SHADER_WRITE, Layout::GENERAL),
            Self::CopySource => (Stage::ALL_TRANSFER, Flags::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyTarget => (Stage::ALL_TRANSFER, Flags::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::HostRead => (Stage::HOST, Flags::HOST_READ, Layout::GENERAL),
            #[cfg(feature = "window")]
            Self::Present => (Stage::COLOR_ATTACHMENT_OUTPUT, Flags::NONE, Layout::PRESENT_SRC_KHR),
        }
    }

    pub(super) fn layout(self) -> Layout {
        self.stage_flags_and_layout().2
    }

    pub(super) fn memory_barrier(self, next: Self) -> vk::MemoryBarrier2<'static> {
        let ((src_stage_mask, src_access_mask, _), (dst_stage_mask, dst_access_mask, _)) =
            (self.stage_flags_and_layout(), next.stage_flags_and_layout());
        vk::MemoryBarrier2 { src_stage_mask, src_access_mask, dst_stage_mask, dst_access_mask, ..Default::default() }
    }

    pub(super) fn image_barrier(self, next: Self) -> vk::ImageMemoryBarrier2<'static> {
        let memory = self.memory_barrier(next);
        vk::ImageMemoryBarrier2::default()
            .src_stage_mask(memory.src_stage_mask)
            .src_access_mask(memory.src_access_mask)
            .dst_stage_mask(memory.dst_stage_mask)
            .dst_access_mask(memory.dst_access_mask)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .old_layout(self.layout())
            .new_layout(next.layout())
    }
}
