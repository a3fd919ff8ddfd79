//! The renderer on a real Vulkan device, always under validation with synchronisation checks.

#[path = "../common/pixels.rs"]
mod pixels;
#[allow(dead_code)]
#[path = "../common/rigs.rs"]
mod rigs;

mod crowds;
mod deformation;
mod lighting;
mod materials;
mod overlay;
mod playback;
mod stage;
mod supplied_poses;
