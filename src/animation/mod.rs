//! Skeletons, keyframed tracks, clips, poses and playback.
//!
//! A [`Player`] says which [`Clip`] to sample and when; sampling gives a [`Pose`]; the
//! [`Skeleton`] turns a pose into world transforms.

mod clip;
mod controller;
mod hermite;
mod keyable;
mod per_clip;
mod player;
mod pose;
mod skeleton;
mod track;

pub use clip::{Clip, MorphTrack, NodeTracks};
pub use controller::Controller;
pub(crate) use hermite::Hermite;
pub use keyable::Keyable;
pub(crate) use per_clip::PerClip;
pub use player::{Fade, Player, Wrap};
pub use pose::{JointMask, Pose};
pub use skeleton::{HierarchyError, Node, NodeId, Skeleton};
pub use track::{Interpolation, Key, Track};
