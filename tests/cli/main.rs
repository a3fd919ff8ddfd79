//! The `rigview` program as a user runs it, from a folder of its own.

#[path = "../common/pixels.rs"]
mod pixels;
#[allow(dead_code)]
#[path = "../common/rigs.rs"]
mod rigs;

mod clip_tools;
mod commands;
#[cfg(target_os = "linux")]
mod device_faults;
mod failures;
// Built on its own by `device_faults`, and named here so that rustfmt and clippy see it.
#[cfg(target_os = "linux")]
mod faulty_loader;
mod films;
mod look;
mod memory;
mod output;
mod props;
mod retargeting;
mod review;
mod sandbox;
mod scenes;
mod vrm;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod xvfb;
