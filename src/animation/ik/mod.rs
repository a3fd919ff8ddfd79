//! Inverse kinematics on a [`Pose`](super::Pose).
//!
//! Each solver changes only local rotations and allocates nothing. It works in the space of its first
//! joint's parent, where a rotation is rigid however the nodes above are scaled, sheared or mirrored.

mod aim;
mod error;
mod rotations;
mod spaces;
mod two_bone;

pub use aim::AimIk;
pub use error::IkError;
pub use two_bone::TwoBoneIk;
pub(crate) use two_bone::soft_reach;
