//! The largest models that load. Past these, a file is refused before memory is spent on it.

use super::ModelError;

/// Bytes in one file.
pub const FILE_BYTES: u64 = 2 << 30;
/// Nodes in a hierarchy.
pub const NODES: usize = 1_000_000;
/// Palette slots. A slot's index takes 16 bits on the GPU.
pub const SLOTS: usize = 1 << 16;
/// Vertices in all meshes together.
pub const VERTICES: usize = 50_000_000;
/// Pixels along either side of a texture.
pub const TEXTURE_SIDE: u32 = 16_384;

/// The memory budget of a model whose files have this size: the bytes that its geometry, names, keys and
/// pixels may unpack to. Compression and shared data make real models larger than their files, but not by this much.
pub fn unpacked_bytes(file_bytes: usize) -> usize {
    file_bytes.saturating_mul(256).saturating_add(256 << 20)
}

/// The seconds that Assimp's child process gets for a file of this size.
pub fn assimp_seconds(file_bytes: usize) -> u64 {
    20 + (file_bytes >> 20) as u64
}

/// The bytes of memory that it gets: the budget, and room for its stack and for Assimp's copy of the scene.
pub fn assimp_bytes(file_bytes: usize) -> u64 {
    (unpacked_bytes(file_bytes) as u64).saturating_add(256 << 20)
}

pub(crate) fn check(what: &'static str, count: usize, limit: usize) -> Result<(), ModelError> {
    if count > limit { Err(ModelError::TooLarge { what, count, limit }) } else { Ok(()) }
}
