//! Measures a skeleton and its skin, and samples its clips in world space.

mod bind_pose;
mod geometry;
mod mean_pose;
mod measurements;
mod sampler;
mod similarity;
mod skin;
mod tree;

pub(crate) use geometry::percentile;
pub(super) use geometry::{
    AXES, best_fit_rotation, faded, frame, nearest_axis, nearest_axis_rotation, rotation_arc, twist_angle,
};
pub(super) use mean_pose::mean_pose;
pub(super) use measurements::Rig;
pub(super) use sampler::{Sampler, sample_times};
pub(super) use similarity::Similarity;
pub(super) use tree::Tree;
