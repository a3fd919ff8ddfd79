//! Swaps left and right in a clip.
//!
//! Each joint takes its partner's keys through one fixed change of axes, whose inverse serves the partner. So no
//! track is resampled, and mirroring twice gives the clip back.

mod axes;
mod names;
mod pairs;
mod plane;
mod symmetry;

pub use symmetry::Symmetry;
