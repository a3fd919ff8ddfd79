//! Buffers, on the device or mapped for the host.

use std::sync::Arc;

use ash::vk;
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::device::Backing;
use super::owned::Owned;
use super::{Device, Result};

/// Who writes and who reads a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Device,
    /// The host writes it, and should not read it.
    Upload,
    /// The host reads it.
    Download,
}

pub struct Buffer {
    pub(super) raw: Owned<vk::Buffer>,
    backing: Backing,
    size: u64,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, size: u64, usage: vk::BufferUsageFlags, memory: Memory) -> Result<Self> {
        // Vulkan has no empty buffers, and the host views these as 16-byte values.
        let size = size.max(1).next_multiple_of(16);
        device.adapter.check_allocation_size(size)?;
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Upload => MemoryLocation::CpuToGpu,
            Memory::Download => MemoryLocation::GpuToCpu,
        };
        let info = vk::BufferCreateInfo::default().size(size).usage(usage | vk::BufferUsageFlags::TRANSFER_DST);
        // SAFETY: the new buffer is bound once, to memory allocated for its own requirements.
        unsafe {
            let raw = Owned::new(device, device.raw.create_buffer(&info, None)?);
            let mut requirements = device.raw.get_buffer_memory_requirements(*raw);
            requirements.alignment = requirements.alignment.max(64);
            let backing = Backing::new(device, requirements, location, true)?;
            device.raw.bind_buffer_memory(*raw, backing.allocation.memory(), backing.allocation.offset())?;
            Ok(Self { raw, backing, size })
        }
    }

    /// A buffer that the device reads straight from mapped memory.
    pub fn with<T: Pod>(device: &Arc<Device>, values: &[T], usage: vk::BufferUsageFlags) -> Result<Self> {
        let mut buffer = Self::new(device, size_of_val(values) as u64, usage, Memory::Upload)?;
        buffer.write(values);
        Ok(buffer)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Copies `values` to the start of a mapped buffer.
    pub fn write<T: Pod>(&mut self, values: &[T]) {
        self.bytes_mut()[..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
    }

    /// Empty unless the buffer is mapped.
    pub fn bytes(&self) -> &[u8] {
        self.backing.allocation.mapped_slice().map_or(&[], |bytes| &bytes[..self.size as usize])
    }

    /// Empty unless the buffer is mapped.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.backing.allocation.mapped_slice_mut().map_or(&mut [], |bytes| &mut bytes[..self.size as usize])
    }
}
