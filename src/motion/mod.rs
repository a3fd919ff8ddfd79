//! Clip in, clip out: retargeting one model's clips to another with nothing to set up, and tools that change a clip.
//!
//! | To | Use |
//! | --- | --- |
//! | Cut a clip, or change its pace | [`trim`], [`split`], [`retime`], [`find_cycle`] |
//! | Swap left and right | [`Symmetry`] |
//! | Take the travel out, measure it, or put it back | [`MotionExtractor`], [`RootMotion`] |
//! | Make a clip loop | [`close_loop`] |
//! | Blend cycles, and bake layers | [`blend_in_phase`], [`bake_mix`] |
//! | Drop keys | [`simplify`] |
//! | Play a VRM's expressions, constraints and springs | [`bake_vrm`] |
//!
//! Two humanoids are paired bone by bone, whatever their names, axes, units and rest poses, and the feet stay
//! planted. Other skeletons are paired by name or by shape. The result is an ordinary [`Clip`](crate::animation::Clip).
//!
//! ```
//! use rigview::motion::{RetargetOptions, add_clips};
//!
//! let mut model = rigview::import::load("assets/insect.glb")?;
//! let source = rigview::import::load("assets/insect.fbx")?;
//! add_clips(&mut model, &source, "fbx", &RetargetOptions::default())?;
//! assert!(model.find_clip("fbx/Fly").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod add_clips;
mod baker;
mod body;
pub(crate) mod clip_edit;
mod copy;
pub mod edit;
mod error;
mod face;
mod follower;
mod frame_grid;
mod humanoid;
mod joint_map;
mod key_edit;
mod lookup;
mod paired;
mod pairing;
mod retargeter;
mod rig;
mod strategy;
mod tools;
mod trails;

pub use add_clips::add_clips;
pub(crate) use body::up_axis_of;
pub use body::{Contact, foot_contacts};
pub use clip_edit::ClipEdit;
pub use error::{NoMap, RetargetError};
pub use humanoid::{Humanoid, NotHumanoid};
pub use joint_map::{JointMap, JointMapError};
pub use key_edit::{KeyEdit, KeySpan};
pub(crate) use lookup::first_joint;
pub use lookup::{NameError, find_joint, find_mesh, joint_label, mesh_label};
pub(crate) use pairing::match_nodes;
pub use retargeter::{Pairing, RetargetOptions, Retargeter};
pub(crate) use rig::percentile;
#[cfg(feature = "window")]
pub(crate) use tools::is_loop;
pub use tools::{
    ClipError, MotionExtractor, RootMotion, Simplified, Symmetry, apply_constraints, apply_expressions, bake_mix,
    bake_vrm, blend_in_phase, close_loop, find_cycle, max_spring_seconds, retime, simplify, simulate_springs, split,
    trim,
};
pub use trails::joint_trails;
