//! Retargets one model's clips to another.
//!
//! ```
//! let mut model = rigview::import::load("assets/insect.glb")?;
//! let source = rigview::import::load("assets/insect.fbx")?;
//! rigview::motion::add_clips(&mut model, &source, "fbx")?;
//! assert!(model.find_clip("fbx/Fly").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod clip_edit;
mod error;
mod joint_spaces;
mod key_edit;
mod names;
mod track_copy;

pub use clip_edit::ClipEdit;
pub use error::RetargetError;
pub use key_edit::{KeyEdit, KeySpan};
pub use track_copy::add_clips;
