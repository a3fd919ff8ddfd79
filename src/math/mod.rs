//! Transforms, dual quaternions and bounding boxes, on top of [`glam`].

mod bounds;
mod dual_quat;
mod matrix;
mod transform;

pub use bounds::Bounds;
pub use dual_quat::DualQuat;
pub(crate) use matrix::{affine_rows, split_rotation, transform_normal};
pub use transform::Transform;
