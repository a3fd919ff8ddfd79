//! The largest models that load. Past these, a file is refused before memory is spent on it.

/// Nodes in a hierarchy.
pub const NODES: usize = 1_000_000;
/// Palette slots. A slot's index takes 16 bits on the GPU.
pub const SLOTS: usize = 1 << 16;
/// Vertices in all meshes together.
pub const VERTICES: usize = 50_000_000;
/// Pixels along either side of a texture.
pub const TEXTURE_SIDE: u32 = 16_384;
