//! Retargets from one humanoid to another.
//!
//! Both are first stood in a neutral stance in the same axes. Each frame of the source is then read as directions
//! and turns of the body, which owe nothing to its rig, and those are given to the target's joints.

mod character;
mod fingers;
mod foot_lock;
mod setup;
mod sole;
mod solver;
mod target_limb;
mod trunk;

pub(super) use setup::ExtraJoints;
pub(super) use solver::BodyRetargeter;
