//! Crowds that mingle and walk about, with no two bodies ever in one place.
//!
//! `gait` measures each clip, `planner` finds the paths, and `crowd` gives them to the instances.

mod crowd;
mod field;
mod gait;
mod groups;
mod kinds;
mod path;
mod planner;
mod planted_feet;
mod random;
mod reservations;
mod search;
mod skin_probe;
mod walker;

pub(crate) use crowd::Crowd;
