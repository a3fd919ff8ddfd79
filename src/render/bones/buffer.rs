//! One frame's bone buffer: gives each actor its room, and fills what the host poses.

use std::sync::Arc;

use super::layout::BoneLayout;
use super::pages::{Chunk, Pages};
use super::writer::BoneWriter;
use crate::gpu::{Device, Memory, Result, Table};
use crate::render::actor_draw::ActorDraw;
use crate::render::options::RenderOptions;

pub struct BoneBuffer {
    /// For each actor. The caller sets them before [`write`](Self::write).
    pub layouts: Vec<BoneLayout>,
    host_pages: Pages,
    /// What the posing pass writes.
    device_pages: Pages,
    writer: BoneWriter,
}

impl BoneBuffer {
    pub fn new() -> Self {
        Self {
            layouts: Vec::new(),
            host_pages: Pages::new(Memory::Upload),
            device_pages: Pages::new(Memory::Device),
            writer: BoneWriter::default(),
        }
    }

    /// Whether any actor shows its joint overlay.
    pub fn has_joints(&self) -> bool {
        self.layouts.iter().any(|layout| !layout.joint_chunks.is_empty())
    }

    pub fn table(&self, chunk: &Chunk) -> &Table {
        let pages = if chunk.memory == Memory::Device { &self.device_pages } else { &self.host_pages };
        pages.table(chunk)
    }

    pub fn write(&mut self, device: &Arc<Device>, draws: &[ActorDraw], options: &RenderOptions) -> Result<()> {
        self.host_pages.clear();
        self.device_pages.clear();
        for (layout, draw) in self.layouts.iter_mut().zip(draws) {
            let count = draw.instances().len();
            if !draw.actor.deformer().model().meshes().is_empty() {
                let pages = if layout.posed_on_device { &mut self.device_pages } else { &mut self.host_pages };
                layout.chunks = pages.reserve(device, count, layout.stride())?;
            }
            if draw.actor.shows_joints(options.joints) {
                layout.joint_chunks = self.host_pages.reserve(device, count, layout.joint_stride)?;
            }
        }
        self.host_pages.allocate(device)?;
        self.device_pages.allocate(device)?;

        for (layout, draw) in self.layouts.iter().zip(draws) {
            for chunk in layout.chunks.iter().filter(|_| !layout.posed_on_device) {
                let texels = self.host_pages.texels_mut(chunk, layout.stride());
                self.writer.write_instances(layout, draw, &chunk.instances, texels);
            }
            for chunk in &layout.joint_chunks {
                let texels = self.host_pages.texels_mut(chunk, layout.joint_stride);
                self.writer.write_joints(draw, &chunk.instances, texels);
            }
        }
        Ok(())
    }
}
