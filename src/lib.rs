//! Skeletal animation: load a rig, pose it, skin it, and draw crowds of it with Vulkan.
//!
//! ```
//! use rigview::animation::Player;
//! use rigview::glam::Affine3A;
//! use rigview::skinning::{Deformer, Method, Poser};
//!
//! let model = rigview::import::load("assets/humanoid.glb")?;
//! let walk = model.find_clip("Walk").ok_or("no such clip")?;
//! let deformer = Deformer::new(model, Method::Auto);
//!
//! let mut poser = Poser::default();
//! let palette = poser.play(deformer.posed_model(), &Player::once_at(walk, 0.5), Affine3A::IDENTITY);
//! let height = deformer.deformed(palette).iter().map(|vertex| vertex.position.y).fold(0.0, f32::max);
//! assert!((1.6..1.8).contains(&height));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything is in metres, right-handed with Y up, and a clip's time starts at 0. Each module uses
//! only those above it:
//!
//! | Module | Job |
//! | --- | --- |
//! | [`math`] | Transforms, dual quaternions and bounds |
//! | [`animation`] | Skeletons, tracks, clips, poses and players |
//! | [`model`] | Meshes, skins and materials, checked; a builder |
//! | [`skinning`] | Posing crowds and deforming meshes on the CPU |
//! | [`motion`] | Clip in, clip out: retargeting, edits, contacts and springs |
//! | [`import`], [`export`], [`check`], [`diff`] | Files in, files out, their faults, and how two differ |
//! | [`lod`] | Levels of detail |
//! | [`scene`] | Instances, lights and the camera |
//! | `gpu`, `render` | The Vulkan device and the renderer |
//!
//! # Features
//!
//! All are on by default. Without any, glTF, FBX, Collada, BVH and rig folders still load, pose, skin and export.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `assimp` | Every other format, through a statically linked Assimp |
//! | `usd` | USD files |
//! | `vulkan` | `gpu` and `render` |
//! | `window` | The viewer and the command line; the program needs `assimp` too |

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

pub mod animation;
#[cfg(feature = "window")]
#[doc(hidden)]
pub mod app;
pub mod check;
pub mod diff;
pub mod export;
#[cfg(feature = "vulkan")]
pub mod gpu;
pub mod import;
pub mod lod;
pub mod math;
mod message;
pub mod model;
pub mod motion;
mod paths;
#[cfg(feature = "vulkan")]
pub mod render;
pub mod scene;
pub mod skinning;

pub use glam;
