//! Vulkan objects that own their lifetime. Each is freed by `Drop`, and keeps its device alive.
//!
//! Library users need only [`Gpu`], to hand to a [`Renderer`](crate::render::Renderer).

mod access;
mod adapter;
mod buffer;
mod commands;
mod descriptors;
mod device;
mod error;
mod frames;
mod image;
mod instance;
mod owned;
mod pipeline;
mod sampler;
#[cfg(feature = "window")]
mod swapchain;
mod table;
mod upload;

use std::sync::Arc;

pub(crate) use access::Access;
pub(crate) use buffer::{Buffer, Memory};
pub(crate) use commands::{Area, Attachment, Commands};
pub(crate) use descriptors::{Layout, Resource, SlotKind};
pub(crate) use device::Device;
pub use error::GpuError;
pub(crate) use error::Result;
pub(crate) use frames::{FRAMES_IN_FLIGHT, Frame, Frames};
pub(crate) use image::{DEPTH_FORMAT, Image};
pub(crate) use pipeline::{Blend, Depth, GraphicsDesc, Pipeline, VertexLayout};
pub(crate) use sampler::{Sampler, SamplerDesc};
#[cfg(feature = "window")]
pub(crate) use swapchain::Swapchain;
pub(crate) use table::{Table, Texel};
pub(crate) use upload::Uploader;

/// Ends the process without its exit handlers, which would pull the driver from under a thread that is drawing.
#[cfg(feature = "window")]
pub(crate) fn exit_at_once(status: i32) -> ! {
    // SAFETY: `_exit` only ends the process.
    unsafe { libc::_exit(status) }
}

/// How shaders read large arrays, such as the bone buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableAccess {
    /// As storage buffers, which suits real GPUs.
    Storage,
    /// Through texel views of the same buffers, which software drivers read many times faster.
    Texel,
}

/// Which device to open, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Part of the device's name, in any letter case. Without it, a discrete GPU is preferred.
    pub device: Option<String>,
    /// Runs the validation layer with synchronisation checks. See [`Gpu::close`].
    pub validate: bool,
    /// Without it, the kind of device decides.
    pub tables: Option<TableAccess>,
    /// Binds at most this many bytes of bones at once, as a smaller device would.
    pub bone_page_bytes: Option<u64>,
}

/// An open Vulkan 1.3 device.
pub struct Gpu {
    device: Arc<Device>,
}

impl Gpu {
    /// Opens a device for drawing off screen.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = instance::Instance::new(options.validate, &[])?;
        Ok(Self { device: Device::new(instance, options, None)? })
    }

    /// What the driver calls the device.
    pub fn name(&self) -> &str {
        &self.device.adapter.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.device.adapter.driver
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter.is_software
    }

    /// Closes the device. Fails if validation had anything to say, or if anything made on the
    /// device, a renderer included, is still alive.
    pub fn close(self) -> Result<()> {
        let messages = self.device.instance.messages();
        let holders = Arc::strong_count(&self.device) - 1;
        drop(self);
        let mut messages = messages.take();
        if holders > 0 {
            messages.push(format!("{holders} objects outlive the device"));
        }
        if messages.is_empty() { Ok(()) } else { Err(GpuError::Validation(messages)) }
    }

    pub(crate) fn device(&self) -> &Arc<Device> {
        &self.device
    }
}
