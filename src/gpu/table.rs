//! A storage buffer of 16-byte texels, which shaders read through `shaders/tables.glsl`.

use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Buffer, Device, GpuError, Memory, Result, TableAccess};

/// One entry of a table.
pub type Texel = [u32; 4];

pub struct Table {
    /// Only on a device that reads tables as texels.
    pub(super) view: Option<Owned<vk::BufferView>>,
    pub buffer: Buffer,
}

impl Table {
    /// `what` names the contents, for the error if they are too many.
    pub fn new(device: &Arc<Device>, texels: usize, memory: Memory, what: &str) -> Result<Self> {
        let bytes = (texels * size_of::<Texel>()) as u64;
        if bytes > device.table_bytes {
            let (needed, limit) = (bytes >> 20, device.table_bytes >> 20);
            return Err(GpuError::TooLarge(format!("{what} take {needed} MiB, and the limit is {limit} MiB")));
        }
        type Usage = vk::BufferUsageFlags;
        let buffer = Buffer::new(device, bytes, Usage::STORAGE_BUFFER | Usage::UNIFORM_TEXEL_BUFFER, memory)?;
        let info = vk::BufferViewCreateInfo::default().buffer(*buffer.raw).format(vk::Format::R32G32B32A32_UINT);
        let view = match device.tables {
            // SAFETY: the buffer is bound, has texel usage and is within the texel limit.
            TableAccess::Texel => Some(unsafe { device.raw.create_buffer_view(&info.range(buffer.size()), None)? }),
            TableAccess::Storage => None,
        };
        Ok(Self { view: view.map(|view| Owned::new(device, view)), buffer })
    }

    /// Makes sure that `slot` holds a table of at least `texels`.
    pub fn reserve<'a>(
        slot: &'a mut Option<Self>,
        device: &Arc<Device>,
        texels: usize,
        memory: Memory,
        what: &str,
    ) -> Result<&'a mut Self> {
        let table = match slot.take().filter(|table| table.len() >= texels) {
            Some(table) => table,
            None => {
                // Some room to grow, since what the camera sees changes a little in each frame.
                let with_headroom = (texels + texels / 4).min(device.bone_page_bytes as usize / size_of::<Texel>());
                Self::new(device, texels.max(with_headroom), memory, what)?
            }
        };
        Ok(slot.insert(table))
    }

    pub fn len(&self) -> usize {
        self.buffer.size() as usize / size_of::<Texel>()
    }

    /// The contents of a mapped table.
    pub fn texels_mut(&mut self) -> &mut [Texel] {
        bytemuck::cast_slice_mut(self.buffer.bytes_mut())
    }
}
