//! One file for each pass of a frame.

mod context;
pub mod gbuffer;
pub mod joints;
pub mod lighting;
mod mesh_draws;
pub mod posing;
pub mod resolve;
pub mod shadows;
pub mod transparent;
#[cfg(feature = "window")]
pub mod ui;

pub use context::Context;
