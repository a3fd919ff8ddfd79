//! How a model is assembled.

use crate::model::memory::MemoryBudget;

pub(crate) struct AssemblyOptions {
    pub budget: MemoryBudget,
    /// Whether the pixels of textures are dropped once they are known to be readable.
    pub defer_textures: bool,
}
