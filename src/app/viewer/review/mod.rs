//! Reviewing motion in the window: its faults, and how two models differ.

mod analysis;
mod state;
mod superimpose;

pub use self::analysis::Analysis;
pub use self::state::{Comparison, Location, Review, ReviewCommand};
pub use self::superimpose::tint;
