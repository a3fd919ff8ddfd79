//! A program written against version 0.1.0 (commit f2089f6), which uses all of its public interface.
//!
//! Never edit it: a change that stops it compiling or passing would break other people's programs too.
//! Structs are built and taken apart by every field, and enums are matched without a wildcard, so that
//! a new field or variant fails here. Each result has its type written out.

// The program stays as it is when names are deprecated and lints are added.
#![allow(deprecated, clippy::all)]

mod animation;
mod check;
mod export;
#[cfg(feature = "vulkan")]
mod gpu;
mod import;
mod math;
mod model;
mod raw;
#[cfg(feature = "vulkan")]
mod render;
mod saved_files;
mod scene;
mod skinning;
mod traits;

use rigview::animation::{Interpolation, Track};
use rigview::glam::Vec3;
use rigview::math::Transform;
use rigview::model::{Material, Model, ModelBuilder, Vertices};

#[cfg(feature = "window")]
const _: fn() -> std::process::ExitCode = rigview::app::main;

/// A triangle with a corner on each axis, on the joint "root". In one second, "slide" moves it to x = 2.
fn sliding_triangle() -> Model {
    let mut builder = ModelBuilder::new();
    let root = builder.joint("root", None, Transform::IDENTITY);
    let influences = [[root.pull(1.0)]; 3].into_iter().collect();
    let vertices = Vertices { positions: Vec3::AXES.to_vec(), influences, ..Vertices::default() };
    builder.mesh("triangle", vertices, vec![[0, 1, 2]], Material::default());
    let slide = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ZERO), (1.0, Vec3::X * 2.0)]);
    builder.clip("slide", [root.translation(slide)]);
    builder.build().unwrap()
}
