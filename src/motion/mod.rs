//! Clip in, clip out: retargeting one model's clips to another with nothing to set up, and tools that change a clip.
//!
//! | To | Use |
//! | --- | --- |
//! | Put one model's clips on another | [`add_clips`], [`Retargeter`], [`JointMap`] |
//! | Find a joint, a human bone, or when a foot is down | [`find_joint`], [`Humanoid`], [`foot_contacts`] |
//! | Cut a clip, or change its pace | [`trim`], [`split`], [`retime`], [`find_cycle`] |
//! | Swap left and right | [`Symmetry`] |
//! | Take the travel out, measure it, or put it back | [`MotionExtractor`], [`RootMotion`] |
//! | Make a clip loop | [`close_loop`] |
//! | Blend cycles, and bake layers | [`blend_in_phase`], [`bake_mix`] |
//! | Drop keys | [`simplify`] |
//! | Offset a range, move a limb by IK, or move keys, with undo | [`edit`], [`ClipEdit`] |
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

mod contacts;
pub mod edit;
mod humanoid;
mod names;
mod retarget;
mod rig;
mod stance;
mod tools;
mod tracks;
mod trails;

pub use contacts::{Contact, foot_contacts};
pub use edit::clip_edit::ClipEdit;
pub use edit::key_edit::{KeyEdit, KeySpan};
pub use humanoid::{Humanoid, NotHumanoid};
pub use names::{NameError, find_joint, find_mesh, joint_label, mesh_label};
pub(crate) use names::{first_joint, listed_up_to, match_nodes, words};
pub use retarget::{JointMap, JointMapError, NoMap, Pairing, RetargetError, RetargetOptions, Retargeter, add_clips};
pub(crate) use rig::percentile;
pub(crate) use stance::up_axis_of;
pub(crate) use tools::MAX_CYCLE;
#[cfg(feature = "window")]
pub(crate) use tools::is_loop;
pub use tools::{
    ClipError, MotionExtractor, RootMotion, Simplified, Symmetry, apply_constraints, apply_expressions, bake_mix,
    bake_vrm, blend_in_phase, close_loop, find_cycle, max_spring_seconds, retime, simplify, simulate_springs, split,
    trim,
};
#[cfg(feature = "window")]
pub(crate) use tracks::TIME_TOLERANCE;
pub(crate) use tracks::{DENSE_GAP, MAX_FRAMES};
pub use trails::joint_trails;
