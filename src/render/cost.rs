//! How long each kind of work may take on a slow integrated GPU, by which a heavy frame is split into submissions.
//!
//! These are estimates from the work in each shader, for about 400 GFLOPS and 25 GB/s.

use crate::gpu::Nanoseconds;

/// For each pixel of a pass that reads a few texels and writes one.
pub const SIMPLE_PIXEL: Nanoseconds = 3;
/// For each pixel of a pass that draws meshes without lighting them, overdraw included.
pub const SURFACE_PIXEL: Nanoseconds = 4;
/// For each texel of the search for occluders, and of each blur of its result.
pub const OCCLUSION_TEXEL: Nanoseconds = 12;
/// The transparent surfaces that are taken to cover each pixel.
pub const TRANSPARENT_OVERDRAW: u64 = 2;
/// To cull an instance and to list it in each view.
pub const CULLED_INSTANCE: Nanoseconds = 30;
/// For the sphere or the bone of a joint in the overlay.
pub const JOINT: Nanoseconds = 30;

/// To light a pixel that this many point lights may reach.
pub fn lit_pixel(point_lights: usize) -> Nanoseconds {
    8 + point_lights as u64
}

/// To deform and rasterise a triangle, which has about one vertex of its own.
pub fn triangle(morph_ranges: usize, cage_corners: usize) -> Nanoseconds {
    (10 + morph_ranges / 2 + 2 * cage_corners) as u64
}

/// To pose an instance that takes this many texels of the bone buffer. Each level of its hierarchy is a barrier.
pub fn posed_instance(nodes: u32, levels: u32, texels: usize) -> Nanoseconds {
    10 * u64::from(nodes) + 50 * u64::from(levels) + 2 * texels as u64
}
