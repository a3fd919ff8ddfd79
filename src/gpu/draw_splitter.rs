//! Splits large draws on a software device, so that its threads overlap.
//!
//! Such a device shades vertices and bins triangles on one thread, and its others rasterise only when the pass ends or
//! a timestamp asks for the work so far. Small pieces keep all of them busy, and keep the bins in the cache.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::{Commands, Device, Result};

const TRIANGLES_PER_PIECE: u32 = 16_384;
/// In one frame. Later draws are left whole.
const MAX_PIECES: u32 = 1024;

pub struct DrawSplitter {
    /// Only on a software device. They are never read.
    timestamps: Option<Owned<vk::QueryPool>>,
    pieces: Cell<u32>,
    /// Drawn since the last piece ended.
    triangles: Cell<u32>,
}

impl DrawSplitter {
    pub(super) fn new(device: &Arc<Device>) -> Result<Self> {
        let timestamps = if device.adapter.is_software { timestamp_pool(device, MAX_PIECES)? } else { None };
        Ok(Self { timestamps, pieces: Cell::new(0), triangles: Cell::new(0) })
    }

    /// At the start of a frame.
    pub(super) fn reset(&self, commands: &Commands) {
        self.pieces.set(0);
        self.triangles.set(0);
        if let Some(pool) = self.timestamps.as_deref() {
            // SAFETY: recording is under way outside a pass.
            unsafe { commands.device.raw.cmd_reset_query_pool(commands.raw(), *pool, 0, MAX_PIECES) }
        }
    }

    /// As [`Commands::draw_indexed`].
    pub fn draw_indexed(&self, commands: &Commands, indices: Range<u32>, mut instances: Range<u32>) {
        let each = (indices.len() as u32 / 3).max(1);
        while let Some(pool) = self.timestamps.as_deref().filter(|_| self.pieces.get() < MAX_PIECES) {
            let count = (TRIANGLES_PER_PIECE - self.triangles.get()).div_ceil(each);
            if count > instances.len() as u32 {
                self.triangles.update(|triangles| triangles + each * instances.len() as u32);
                break;
            }
            commands.draw_indexed(indices.clone(), instances.start..instances.start + count);
            instances.start += count;
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: recording is under way, and each query is written once after its reset.
            unsafe { commands.device.raw.cmd_write_timestamp2(commands.raw(), stage, *pool, self.pieces.get()) };
            self.pieces.update(|pieces| pieces + 1);
            self.triangles.set(0);
        }
        if !instances.is_empty() {
            commands.draw_indexed(indices, instances);
        }
    }
}

/// None on a queue without timestamps.
pub(super) fn timestamp_pool(device: &Arc<Device>, count: u32) -> Result<Option<Owned<vk::QueryPool>>> {
    if device.adapter.timestamp_bits == 0 {
        return Ok(None);
    }
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(count);
    // SAFETY: the queue has timestamps.
    Ok(Some(Owned::new(device, unsafe { device.raw.create_query_pool(&info, None)? })))
}
