//! One file for each pass of a frame.

pub mod composite;
mod context;
pub mod culling;
pub mod gbuffer;
pub mod joints;
pub mod lighting;
mod mesh_draws;
pub mod occlusion;
pub mod posing;
pub mod resolve;
pub mod shadows;
pub mod transparent;
#[cfg(feature = "window")]
pub mod ui;
pub mod wireframe;

pub use context::Context;
