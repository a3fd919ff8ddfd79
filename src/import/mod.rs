//! Reads model files.
//!
//! glTF, FBX, USD, Collada, BVH and rig folders have exact readers of their own, and Assimp reads the other formats.
//! Whatever the format, the [`Model`] is in metres with Y up, and lists what had to be repaired.
//!
//! ```
//! let model = rigview::import::load("assets/insect.glb")?;
//! assert_eq!(model.clips().len(), 3);
//! assert!(model.findings().is_empty());
//! # Ok::<(), rigview::import::ImportError>(())
//! ```
//!
//! An [`Importer`] adds clips from other files, keeps Assimp in a child process, and takes a
//! [`Reader`] of your own.

#[cfg(feature = "assimp")]
mod assimp;
mod axes;
mod baking;
mod bvh;
mod clip_start;
mod collada;
mod diagnosis;
mod error;
mod faults;
mod fbx;
mod file_finder;
mod gltf;
mod hiding;
mod importer;
mod in_betweens;
mod loaded;
mod phong;
mod polygon;
mod reader;
mod readers;
mod rig_folder;
mod source;
mod text;
mod usd;
mod visibility;
mod welder;
mod written_paths;
mod zip;

use std::path::Path;
use std::process::ExitCode;

pub use error::{Cause, ImportError, ReadError};
pub use importer::Importer;
pub use loaded::{ClipFile, Loaded};
pub use reader::Reader;
pub use source::Source;

use crate::model::Model;

/// Loads a file or a rig folder with the default [`Importer`].
///
/// Formats without an exact reader are read by Assimp, which runs in the caller's process with
/// no limit on time or memory. A damaged or hostile file can therefore crash or hang the caller. For files
/// that you do not trust, use [`Importer::isolated`].
pub fn load(path: impl AsRef<Path>) -> Result<Model, ImportError> {
    Importer::default().load(path)
}

/// Does the child's part for [`Importer::isolated`], if this process was started as that child.
///
/// Call it first in `main`, and exit with the status if there is one.
pub fn serve_child() -> Option<ExitCode> {
    #[cfg(feature = "assimp")]
    return assimp::serve_child();
    #[cfg(not(feature = "assimp"))]
    None
}
