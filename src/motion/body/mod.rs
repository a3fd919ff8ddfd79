//! Retargets from one humanoid to another.
//!
//! Both are first stood in a neutral stance in the same axes. Each frame of the source is then read as directions
//! and turns of the body, which owe nothing to its rig, and those are given to the target's joints.

mod calibration;
mod character;
mod contacts;
mod fingers;
mod foot_contacts;
mod foot_lock;
mod limb;
mod setup;
mod sole;
mod solver;
mod stance;
mod target_limb;
mod trunk;
mod upright;

pub(crate) use calibration::up_axis_of;
pub use foot_contacts::{Contact, foot_contacts};
pub(super) use setup::ExtraJoints;
pub(super) use solver::BodyRetargeter;
pub(super) use upright::{pose_from_clips, up_axis};
