//! What an export can be asked to change.

/// Limits for small GPUs. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GlbOptions {
    /// Splits meshes into submeshes whose skins have no more joints than this. Only the vertices on
    /// the seams are duplicated.
    pub max_joints: Option<usize>,
    /// Keeps this many of each vertex's heaviest weights.
    pub max_influences: Option<usize>,
}
