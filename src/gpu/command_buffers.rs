//! The command buffers of one recording, which are submitted one by one and waited for together.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Device, Result};

pub(super) struct CommandBuffers {
    pool: Owned<vk::CommandPool>,
    /// All that have been allocated. They are freed with the pool.
    buffers: RefCell<Vec<vk::CommandBuffer>>,
    /// How many of them the current recording has begun.
    begun: Cell<usize>,
    fence: Owned<vk::Fence>,
    /// The number of the last submission, until it has been waited for.
    pending: Cell<Option<u64>>,
    device: Arc<Device>,
}

impl CommandBuffers {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        // SAFETY: the device was made with this queue family.
        let (pool, fence) = unsafe {
            (
                Owned::new(device, device.raw.create_command_pool(&info, None)?),
                Owned::new(device, device.raw.create_fence(&Default::default(), None)?),
            )
        };
        Ok(Self {
            pool,
            buffers: RefCell::default(),
            begun: Cell::new(0),
            fence,
            pending: Cell::new(None),
            device: device.clone(),
        })
    }

    /// Waits for what was submitted, and forgets what was recorded.
    pub fn reset(&self) -> Result<()> {
        self.wait()?;
        self.begun.set(0);
        // SAFETY: the wait has left the pool unused.
        unsafe { self.device.raw.reset_command_pool(*self.pool, vk::CommandPoolResetFlags::empty())? };
        Ok(())
    }

    /// Begins a buffer that will run after all those begun since the reset.
    pub fn begin_next(&self) -> Result<vk::CommandBuffer> {
        let (mut buffers, next) = (self.buffers.borrow_mut(), self.begun.get());
        if next == buffers.len() {
            let info = vk::CommandBufferAllocateInfo::default().command_pool(*self.pool).command_buffer_count(1);
            // SAFETY: the pool is alive, and only this thread uses it.
            buffers.extend(unsafe { self.device.raw.allocate_command_buffers(&info)? });
        }
        let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the buffer is new, or has been reset with its pool.
        unsafe { self.device.raw.begin_command_buffer(buffers[next], &once)? };
        self.begun.set(next + 1);
        Ok(buffers[next])
    }

    /// The first buffer waits and the last signals. A wait holds for all later submissions to the queue too, and a
    /// signal comes after all earlier ones.
    pub fn submit(&self, waits: &[vk::SemaphoreSubmitInfo], signals: &[vk::SemaphoreSubmitInfo]) -> Result<()> {
        let buffers = &self.buffers.borrow()[..self.begun.take()];
        // SAFETY: the buffers are recording outside a pass, and the fence is idle since the reset.
        unsafe {
            buffers.iter().try_for_each(|&buffer| self.device.raw.end_command_buffer(buffer))?;
            self.device.raw.reset_fences(&[*self.fence])?;
        }
        for (index, &buffer) in buffers.iter().enumerate() {
            let (is_first, is_last) = (index == 0, index + 1 == buffers.len());
            let own = [vk::CommandBufferSubmitInfo::default().command_buffer(buffer)];
            let info = vk::SubmitInfo2::default()
                .command_buffer_infos(&own)
                .wait_semaphore_infos(if is_first { waits } else { &[] })
                .signal_semaphore_infos(if is_last { signals } else { &[] });
            let fence = if is_last { *self.fence } else { vk::Fence::null() };
            // SAFETY: the buffer has been recorded, and the fence has been reset.
            match unsafe { self.device.submit(info, fence) } {
                Ok(submission) => self.pending.set(is_last.then_some(submission)),
                Err(error) => {
                    // No fence says when the earlier buffers have run.
                    self.device.wait_idle().ok();
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    pub fn is_pending(&self) -> bool {
        self.pending.get().is_some()
    }

    pub fn wait(&self) -> Result<()> {
        if let Some(submission) = self.pending.take() {
            // SAFETY: the fence has been submitted.
            unsafe { self.device.raw.wait_for_fences(&[*self.fence], true, u64::MAX)? };
            self.device.completed(submission);
        }
        Ok(())
    }
}

impl Drop for CommandBuffers {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        self.wait().ok();
    }
}
