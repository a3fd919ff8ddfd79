//! A Vulkan handle that is destroyed when it is dropped.

use std::ops::Deref;
use std::sync::Arc;

use ash::vk;

use super::Device;

pub trait Destroy: Copy + Send + 'static {
    /// # Safety
    ///
    /// The handle belongs to `device`, and is not in use or used again.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($handle:ident => $function:ident),* $(,)?) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$function(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    BufferView => destroy_buffer_view,
    CommandPool => destroy_command_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

/// It may be dropped while submitted work uses it, but not while a command buffer that names it is still recording.
pub struct Owned<T: Destroy> {
    handle: T,
    device: Arc<Device>,
}

impl<T: Destroy> Owned<T> {
    /// Takes over a handle that was just made on `device`.
    pub(super) fn new(device: &Arc<Device>, handle: T) -> Self {
        Self { handle, device: device.clone() }
    }
}

impl<T: Destroy> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.handle
    }
}

impl<T: Destroy> Drop for Owned<T> {
    fn drop(&mut self) {
        let handle = self.handle;
        // SAFETY: the handle had one owner, and the work that used it has run.
        self.device.when_unused(move |device| unsafe { handle.destroy(&device.raw) });
    }
}
