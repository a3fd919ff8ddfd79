//! Skeletal animation: load a rig, pose it, skin it and draw crowds of it.

pub mod animation;
pub mod export;
pub mod math;
pub mod model;
pub mod skinning;

pub use glam;
