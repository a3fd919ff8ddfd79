//! Skeletons, keyframed tracks, clips, poses and playback.
//!
//! A [`Player`] says which [`Clip`] to sample and when; sampling gives a [`Pose`]; the
//! [`Skeleton`] turns a pose into world transforms. A [`Mix`] adds [`Layer`]s and a [`Blend`].

mod blend;
mod clip;
mod controller;
mod fade;
mod hermite;
mod human_bone;
mod ik;
mod keyable;
mod layer;
mod mix;
mod per_clip;
mod player;
mod pose;
mod skeleton;
mod track;
mod wrap;

pub use blend::{Blend, BlendClip};
pub use clip::{Clip, MorphTrack, NodeTracks};
pub use controller::Controller;
pub use fade::Fade;
pub(crate) use hermite::Hermite;
pub use human_bone::{Finger, HumanBone, ParseHumanBoneError, Phalanx, Side};
pub(crate) use ik::soft_reach;
pub use ik::{AimIk, IkError, TwoBoneIk};
pub use keyable::Keyable;
pub use layer::{Layer, LayerMode};
pub use mix::{Mix, MixSampler};
pub(crate) use per_clip::PerClip;
pub use player::Player;
pub use pose::{JointMask, Pose};
pub use skeleton::{HierarchyError, Node, NodeId, Skeleton};
pub use track::{Interpolation, Key, Track};
pub use wrap::Wrap;
