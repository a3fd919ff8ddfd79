//! Vulkan objects that own their lifetime. Each is freed by `Drop`, and keeps its device alive.
//!
//! Library users need only [`Gpu`], to hand to a [`Renderer`](crate::render::Renderer).

mod access;
mod adapter;
mod buffer;
mod command_buffers;
mod commands;
mod context;
mod deletion_queue;
mod descriptors;
mod device;
mod draw_splitter;
mod error;
mod frames;
mod image;
mod instance;
mod layout;
mod loader;
mod mipmaps;
mod options;
mod owned;
mod pipeline;
mod recording_state;
mod sampler;
#[cfg(feature = "window")]
mod swapchain;
mod table;
#[cfg(test)]
pub(crate) mod test_device;
mod time_budget;
mod upload;

pub(crate) use access::Access;
pub(crate) use adapter::DEPTH_FORMAT;
pub(crate) use buffer::{Buffer, Memory};
pub(crate) use commands::{Area, Attachment, Commands};
pub use context::Gpu;
pub(crate) use descriptors::Resource;
pub(crate) use device::{Device, Nanoseconds};
pub(crate) use draw_splitter::DrawSplitter;
pub use error::GpuError;
pub(crate) use error::Result;
pub(crate) use frames::{FRAMES_IN_FLIGHT, Frame, Frames};
pub(crate) use image::Image;
pub(crate) use layout::{Layout, SlotKind};
pub use options::{GpuOptions, TableAccess};
pub(crate) use pipeline::{Blend, Constants, Depth, GraphicsDesc, Pipeline, VertexLayout};
pub(crate) use sampler::{Sampler, SamplerDesc};
#[cfg(feature = "window")]
pub(crate) use swapchain::Swapchain;
pub(crate) use table::{Table, Texel};
pub(crate) use upload::Uploader;

/// Ends the process without its exit handlers, which would unload the driver while another thread draws.
#[cfg(feature = "window")]
pub(crate) fn exit_at_once(status: i32) -> ! {
    // SAFETY: `_exit` only ends the process.
    unsafe { libc::_exit(status) }
}
