//! The commands that need no display, one to a file.

pub mod check;
pub mod diff;
pub mod export;
mod export_clips;
pub mod info;
pub mod pose;
pub mod render;
