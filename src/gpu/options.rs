//! The choices made when a device is opened.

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
    /// Runs the validation layer with synchronisation checks. See [`Gpu::close`](super::Gpu::close).
    pub validate: bool,
    /// Without it, the kind of device decides.
    pub tables: Option<TableAccess>,
    /// Binds at most this many bytes of bones at once, as a smaller device would.
    pub bone_page_bytes: Option<u64>,
    /// Textures are reduced until all take at most this many bytes. Without it, half of the device's memory.
    pub texture_bytes: Option<u64>,
}
