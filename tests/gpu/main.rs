//! The renderer on a real Vulkan device, always under validation with synchronisation checks.

#[path = "../common/pixels.rs"]
mod pixels;
#[allow(dead_code)]
#[path = "../common/rigs.rs"]
mod rigs;

mod background_work;
mod ball;
mod crowds;
mod deformation;
mod device_culling;
mod environment;
mod levels;
mod lighting;
mod material_terms;
mod materials;
mod occlusion;
mod overlay;
mod playback;
mod shadows;
mod stage;
mod supplied_poses;
mod tangents;
mod textures;
mod toon;
mod transparency;
mod views;
