//! Sub-allocates the bone buffer. It is one buffer, unless a crowd outgrows what a device can bind at once.

use std::ops::Range;
use std::sync::Arc;

use crate::gpu::{Device, GpuError, Memory, Result, Table, Texel};

/// For each frame in flight. Past this, a machine would sooner swap than draw.
const MAX_BYTES: usize = 4 << 30;

/// The texels of some instances that follow each other in a plan.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub memory: Memory,
    page: usize,
    /// The first texel.
    pub base: usize,
    pub instances: Range<usize>,
}

impl Chunk {
    /// Those of `instances` that are here, counted from the chunk's first.
    pub fn local_range(&self, instances: &Range<usize>) -> Range<u32> {
        let local =
            |index: usize| (index.clamp(self.instances.start, self.instances.end) - self.instances.start) as u32;
        local(instances.start)..local(instances.end)
    }
}

pub struct Pages {
    memory: Memory,
    tables: Vec<Option<Table>>,
    /// Texels reserved in each page.
    used: Vec<usize>,
}

impl Pages {
    pub fn new(memory: Memory) -> Self {
        Self { memory, tables: Vec::new(), used: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.used.clear();
    }

    /// Sets aside `stride` texels for each of `count` instances, and says where they are.
    pub fn reserve(&mut self, device: &Device, count: usize, stride: usize) -> Result<Vec<Chunk>> {
        let (page_texels, stride) = (device.bone_page_bytes as usize / size_of::<Texel>(), stride.max(1));
        let bytes = (self.used.iter().sum::<usize>() + count * stride) * size_of::<Texel>();
        if count > 0 && (stride > page_texels || bytes > MAX_BYTES) {
            return Err(GpuError::TooLarge(format!("{count} instances need {} MiB in each frame", bytes >> 20)));
        }
        let mut chunks = Vec::new();
        let mut first = 0;
        while first < count {
            if self.used.last().is_none_or(|used| used + stride > page_texels) {
                self.used.push(0);
            }
            let page = self.used.len() - 1;
            let fit = ((page_texels - self.used[page]) / stride).min(count - first);
            chunks.push(Chunk { memory: self.memory, page, base: self.used[page], instances: first..first + fit });
            self.used[page] += fit * stride;
            first += fit;
        }
        Ok(chunks)
    }

    /// Makes the pages large enough for all that was reserved.
    pub fn allocate(&mut self, device: &Arc<Device>) -> Result<()> {
        self.tables.resize_with(self.used.len().max(1), || None);
        for (table, &used) in self.tables.iter_mut().zip(&self.used) {
            Table::reserve(table, device, used, self.memory, "the bones")?;
        }
        Ok(())
    }

    pub fn table(&self, chunk: &Chunk) -> &Table {
        self.tables[chunk.page].as_ref().expect("pages are allocated before they are used")
    }

    /// The chunk's own texels in a page that the host writes.
    pub fn texels_mut(&mut self, chunk: &Chunk, stride: usize) -> &mut [Texel] {
        let table = self.tables[chunk.page].as_mut().expect("pages are allocated before they are used");
        &mut table.texels_mut()[chunk.base..][..chunk.instances.len() * stride]
    }
}
