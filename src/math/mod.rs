//! Transforms, dual quaternions, bounding boxes and SIMD lanes, on top of [`glam`].

mod bounds;
mod color;
mod dual_quat;
mod matrix;
mod sequence;
pub(crate) mod simd;
mod transform;

pub use bounds::Bounds;
pub(crate) use color::linear_from_srgb;
pub use dual_quat::DualQuat;
pub(crate) use matrix::{affine_from_rows, affine_rows, cofactors, largest_scale, polar_decompose, transform_normal};
pub(crate) use sequence::golden_ratio_sequence;
pub use simd::Simd;
pub use transform::Transform;
