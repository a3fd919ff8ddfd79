//! Skeletal animation: load a rig, pose it, skin it and draw crowds of it.

pub mod animation;
#[cfg(feature = "window")]
pub mod app;
pub mod check;
pub mod export;
#[cfg(feature = "vulkan")]
pub mod gpu;
pub mod import;
pub mod math;
pub mod model;
#[cfg(feature = "vulkan")]
pub mod render;
pub mod scene;
pub mod skinning;

pub use glam;
