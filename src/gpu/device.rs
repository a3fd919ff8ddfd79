//! The logical device, with its one queue and its memory allocator.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};

use super::adapter::{Adapter, CanPresent};
use super::deletion_queue::DeletionQueue;
use super::instance::Instance;
use super::{GpuError, GpuOptions, Result, TableAccess};

/// Small blocks keep a small scene small; larger resources get a block of their own.
const MEMORY_BLOCK_BYTES: u64 = 32 << 20;
/// The least `maxMemoryAllocationSize` that Vulkan allows.
const MAX_ALLOCATION_BYTES: u64 = 1 << 30;

/// Windows resets a GPU that spends two seconds on one submission. This leaves room for estimates that are too low.
pub(super) const SUBMISSION_BUDGET: Nanoseconds = 400_000_000;

/// An estimate of how long some work takes on a slow integrated GPU.
pub type Nanoseconds = u64;

type Deletion = Box<dyn FnOnce(&Device) + Send>;

pub struct Device {
    pub raw: ash::Device,
    pub push_descriptor: ash::khr::push_descriptor::Device,
    pub adapter: Adapter,
    pub tables: TableAccess,
    /// The most bytes that one table may hold.
    pub table_bytes: u64,
    /// The most bytes of bones that are bound at once.
    pub bone_page_bytes: u64,
    /// The most bytes that all models' textures may take.
    pub texture_bytes: u64,
    /// The most work that goes into one submission, where it can be split.
    pub(super) submission_budget: Nanoseconds,
    queue: Mutex<vk::Queue>,
    deletions: Mutex<DeletionQueue<Deletion>>,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    pub instance: Arc<Instance>,
}

impl Device {
    pub fn new(instance: Arc<Instance>, options: &GpuOptions, can_present: Option<CanPresent>) -> Result<Arc<Self>> {
        let adapter = Adapter::choose(&instance, options.device.as_deref(), can_present)?;
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let extensions: Vec<_> = adapter.extensions.iter().map(|name| name.as_ptr()).collect();
        let features = vk::PhysicalDeviceFeatures::default()
            .sampler_anisotropy(adapter.has_anisotropy)
            .fill_mode_non_solid(adapter.has_wireframes)
            .draw_indirect_first_instance(adapter.has_indirect_instances)
            .full_draw_index_uint32(adapter.has_full_32_bit_indices);
        // With maintenance4, a fragment shader need not read all that its vertex shader writes.
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            .maintenance4(true);
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_3);
        // SAFETY: `Adapter::choose` has seen that the device offers all of this.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None)? };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        })
        // SAFETY: nothing has been made on the device.
        .inspect_err(|_| unsafe { raw.destroy_device(None) })?;

        let tables =
            options.tables.unwrap_or(if adapter.is_software { TableAccess::Texel } else { TableAccess::Storage });
        let table_bytes = MAX_ALLOCATION_BYTES.min(match tables {
            TableAccess::Storage => adapter.limits.max_storage_buffer_range.into(),
            TableAccess::Texel => u64::from(adapter.limits.max_texel_buffer_elements) * 16,
        });
        // Posing on the GPU writes bones through a storage binding, however they are read.
        let bone_page_bytes = table_bytes.min(adapter.limits.max_storage_buffer_range.into());
        Ok(Arc::new(Self {
            push_descriptor: ash::khr::push_descriptor::Device::new(&instance.raw, &raw),
            // SAFETY: the device was made with this queue.
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            deletions: Mutex::new(DeletionQueue::new()),
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            bone_page_bytes: bone_page_bytes.min(options.bone_page_bytes.unwrap_or(u64::MAX)),
            // The rest is for meshes, the frame's own images, and other programs.
            texture_bytes: options.texture_bytes.unwrap_or(adapter.memory_bytes / 2),
            // Nothing resets a software device.
            submission_budget: if adapter.is_software { Nanoseconds::MAX } else { SUBMISSION_BUDGET },
            raw,
            adapter,
            tables,
            table_bytes,
            instance,
        }))
    }

    /// Vulkan lets one thread at a time use a queue.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the submission's number, for [`completed`](Self::completed).
    ///
    /// # Safety
    ///
    /// The command buffers have been recorded, and the fence is null, or idle and reset.
    pub(super) unsafe fn submit(&self, info: vk::SubmitInfo2, fence: vk::Fence) -> Result<u64> {
        let queue = self.queue();
        // SAFETY: the caller's promise, and the queue is locked.
        unsafe { self.raw.queue_submit2(*queue, &[info], fence)? };
        Ok(self.deletions().submit())
    }

    /// Frees what was kept for the sake of this submission, which has run.
    pub(super) fn completed(&self, submission: u64) {
        let due = self.deletions().complete(submission);
        due.into_iter().for_each(|delete| delete(self));
    }

    /// Calls `delete` once all the work that has been submitted so far has run.
    pub(super) fn when_unused(&self, delete: impl FnOnce(&Self) + Send + 'static) {
        let due = self.deletions().defer(Box::new(delete));
        due.into_iter().for_each(|delete| delete(self));
    }

    /// Waits for all submitted work, and frees all that has been dropped.
    pub(super) fn wait_idle(&self) -> Result<()> {
        let queue = self.queue();
        // SAFETY: the lock keeps other threads off the queue.
        let waited = unsafe { self.raw.queue_wait_idle(*queue) };
        let last = self.deletions().last_submission();
        self.completed(last);
        Ok(waited?)
    }

    fn deletions(&self) -> MutexGuard<'_, DeletionQueue<Deletion>> {
        self.deletions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        self.wait_idle().ok();
        for leak in self.allocator().generate_report().allocations {
            self.instance.messages().add(format!("{} bytes of {:?} were never freed", leak.size, leak.name));
        }
        // SAFETY: every object holds an `Arc` of the device, so none is left, and the allocator is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

/// The memory behind one buffer or image. What the host can map is always coherent, so nothing is flushed.
pub struct Backing {
    pub allocation: Allocation,
    device: Arc<Device>,
}

impl Backing {
    pub fn new(
        device: &Arc<Device>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        device.adapter.check_allocation_size(requirements.size)?;
        let name = if linear { "a buffer" } else { "an image" };
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocate = || device.allocator().allocate(&desc).map_err(GpuError::from);
        let allocation = match allocate() {
            // What has been dropped is freed once the device is done with it.
            Err(GpuError::OutOfMemory) => device.wait_idle().and_then(|()| allocate())?,
            other => other?,
        };
        Ok(Self { allocation, device: device.clone() })
    }
}

impl Drop for Backing {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.device.when_unused(move |device| {
            if let Err(error) = device.allocator().free(allocation) {
                device.instance.messages().add(error.to_string());
            }
        });
    }
}
