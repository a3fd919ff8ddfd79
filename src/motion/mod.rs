//! Retargets one model's clips to another.
//!
//! ```
//! let mut model = rigview::import::load("assets/insect.glb")?;
//! let source = rigview::import::load("assets/insect.fbx")?;
//! rigview::motion::add_clips(&mut model, &source, "fbx")?;
//! assert!(model.find_clip("fbx/Fly").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod joint_spaces;
mod names;
mod track_copy;

pub use error::RetargetError;
pub use track_copy::add_clips;
