//! Levels of detail: simpler meshes that still skin and morph. No Vulkan is needed.
//!
//! Near levels keep every material, seam and normal, and only drop vertices. From the size of a
//! thumbnail down, that stops paying: seams and separate pieces hold the count up. There, all plain
//! surfaces are welded into a proxy mesh, whose vertices are then moved to fit the model's silhouettes.
//!
//! The simplifier's own error is a mean, in which a thin wing or a finger hardly counts. So each level
//! is compared with reference views of the full model, and made finer until it matches them.
//!
//! ```
//! use rigview::lod::{self, LodBuilder};
//!
//! let builder = LodBuilder::new(rigview::import::load("assets/humanoid.glb")?.into());
//! let level = lod::coarsest_level(builder.diagonal(), 0.05);
//! assert!(builder.build(level).indices.len() < builder.build(0).indices.len() / 4);
//! # Ok::<(), rigview::import::ImportError>(())
//! ```

// The renderer is the only user of some items. A build with it finds what is really unused.
#![cfg_attr(not(feature = "vulkan"), allow(dead_code, unused_imports))]

mod builder;
mod compact;
mod draft;
mod fit;
mod levels;
mod mesh;
mod opacity;
mod parts;
mod proxy;
mod rasteriser;
mod reduction;
mod reference_view;
mod search;
mod silhouette;
mod simplifier;
mod surface_sample;
mod vertex_pool;
mod viewpoint;
mod visible_faces;
mod voxel_baker;

pub use builder::LodBuilder;
pub(crate) use levels::LEVEL_ERRORS;
pub use levels::coarsest_level;
pub use mesh::{LodMesh, LodVertex, Submesh, Voxel, VoxelGrid};
pub(crate) use opacity::{OPAQUE_ALPHA, SHADOW_ALPHA, is_see_through};
