//! The scene file: TOML with a version, which `docs/scenes.md` describes.

mod models;
mod paths;
mod read;
mod table;
mod values;
mod write;

use std::path::Path;

pub use read::read;
pub use write::to_text;

const VERSION: u32 = 1;

pub fn has_extension(path: &Path) -> bool {
    super::paths::has_extension(path, "toml") && !path.is_dir()
}
