//! Tools that make a clip from a clip.

mod bake;
mod cycle;
mod error;
mod looping;
mod mirror;
mod phase;
mod simplify;
mod size;
mod timing;
mod travel;
mod vrm;

pub use bake::bake_mix;
pub(crate) use cycle::MAX_CYCLE;
pub use cycle::find_cycle;
pub use error::ClipError;
pub use looping::close_loop;
#[cfg(feature = "window")]
pub(crate) use looping::is_loop;
pub use mirror::Symmetry;
pub use phase::blend_in_phase;
pub use simplify::{Simplified, simplify};
pub use timing::{retime, split, trim};
pub use travel::{MotionExtractor, RootMotion};
pub use vrm::{apply_constraints, apply_expressions, bake_vrm, max_spring_seconds, simulate_springs};
