//! Edits a clip over a range of time, by IK, or by its keys.
//!
//! Each function reads a model and returns [`ClipEdit`](super::ClipEdit) values, to be applied in order.
//!
//! ```
//! use rigview::glam::Vec3;
//! use rigview::motion::Humanoid;
//! use rigview::motion::edit::{EditRange, IkChain, move_limb};
//!
//! let mut model = rigview::import::load("assets/humanoid.glb")?;
//! let hand = model.skeleton().find("LeftHand").unwrap();
//! let arm = IkChain::find(&model, Humanoid::find(&model).ok().as_ref(), hand).unwrap();
//!
//! // From 0.4 s to 0.7 s the hand is raised as it is at 0.5 s: by 30 cm.
//! let lift = move_limb(&model, 0, EditRange::new(0.4..0.7, 0.3), &arm, 0.5, Vec3::Y * 0.3)?;
//! for edit in lift.edits {
//!     edit.apply_to(&mut model);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(super) mod clip_edit;
#[cfg(feature = "window")]
mod curve;
mod end_offset;
mod error;
mod ik_chain;
pub(super) mod key_edit;
mod keys;
mod limb_edit;
mod limb_pose;
mod offset;
mod pin;
mod range;
mod rewrite;
mod track_id;

#[cfg(feature = "window")]
pub(crate) use curve::Curve;
pub use error::EditError;
pub use ik_chain::IkChain;
pub use keys::{CopiedKeys, KeySelection, PlacedKeys, copy_keys, delete_keys, move_keys, paste_keys};
pub use limb_edit::{LimbEdit, move_limb, move_limb_in_pose};
pub use offset::offset_pose;
pub use pin::pin_limb;
pub use range::EditRange;
pub use track_id::TrackId;
