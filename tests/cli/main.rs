//! The `rigview` program as a user runs it, from a folder of its own.

#[path = "../common/pixels.rs"]
mod pixels;
#[allow(dead_code)]
#[path = "../common/rigs.rs"]
mod rigs;

mod commands;
mod failures;
mod films;
mod sandbox;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod window;
