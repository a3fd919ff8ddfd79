//! Draws a [`Scene`](crate::scene::Scene) with Vulkan: skinned G-buffer, joint overlay, deferred lighting.
//!
//! ```
//! use rigview::animation::Player;
//! use rigview::glam::UVec2;
//! use rigview::gpu::{Gpu, GpuOptions};
//! use rigview::render::{RenderOptions, Renderer};
//! use rigview::scene::{Actor, Scene};
//! use rigview::skinning::{Deformer, Method};
//!
//! let mut actor = Actor::new(Deformer::new(rigview::import::load("assets/insect.glb")?, Method::Auto));
//! actor.set_players([Player::new(0)]);
//! let mut scene = Scene::default();
//! scene.actors.push(actor);
//! scene.arrange(None);
//! scene.frame(1.0);
//!
//! let gpu = Gpu::new(&GpuOptions::default())?;
//! let picture = Renderer::new(&gpu)?.picture(&scene, &RenderOptions::default(), UVec2::splat(128))?;
//! assert_eq!(picture.rgba.len(), 128 * 128 * 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actor_draw;
mod assets;
mod bones;
mod cost;
mod globals;
mod options;
mod passes;
mod pipelines;
mod plan;
mod preloader;
mod readback;
mod renderer;
mod scene_renderer;
mod shader_interface;
mod targets;
#[cfg(test)]
mod test_scene;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
mod window_renderer;
mod workers;

pub use options::{Antialiasing, Backend, Posing, RenderOptions, Selection, ToneMap, View, Weights};
#[cfg(feature = "window")]
pub(crate) use passes::ui::UiFrame;
pub use renderer::{FrameStats, Renderer};
