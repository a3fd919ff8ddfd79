//! Deforms meshes on the CPU. No Vulkan device is needed.
//!
//! A [`Poser`] turns a player into a [`Palette`], and a [`Deformer`] turns that into vertices.
//! A [`BakedRig`] poses whole crowds.
//!
//! ```
//! # let model = rigview::import::load("assets/humanoid.glb")?;
//! use rigview::animation::Player;
//! use rigview::glam::Affine3A;
//! use rigview::skinning::{Deformer, Method, Poser};
//!
//! let deformer = Deformer::new(model, Method::DualQuaternion);
//! let mut poser = Poser::default();
//! let palette = poser.play(deformer.posed_model(), &Player::once_at(0, 0.25), Affine3A::IDENTITY);
//! let vertices = deformer.deformed(palette);
//! assert_eq!(vertices.len(), deformer.model().vertex_count());
//! # Ok::<(), rigview::import::ImportError>(())
//! ```

pub(crate) mod baked;
mod blend;
mod cage;
mod centres;
mod deformer;
pub(crate) mod morph;
mod packed;
mod poser;
mod progress;
mod ray_cast;
#[cfg(feature = "vulkan")]
mod tangents;
mod vertex;

pub use baked::{BakedRig, Instance};
pub(crate) use blend::DecomposedBone;
pub(crate) use blend::linear as blend_linear;
pub use cage::CageError;
#[cfg(feature = "vulkan")]
pub(crate) use deformer::Technique;
pub use deformer::{Cage, Deformer, Method};
pub use poser::{Palette, Poser};
pub use progress::Progress;
pub use ray_cast::RayHit;
pub use vertex::DeformedVertex;
