//! The size of a model, of which the tools' tolerances are shares.

use glam::Vec3;

use crate::math::Bounds;
use crate::model::Model;

/// The longest side of the box around `surface` and the model's joints, each at its `position`; 1 if that is empty.
pub(super) fn model_size(
    model: &Model,
    position: impl Fn(usize) -> Vec3,
    surface: impl Iterator<Item = Bounds>,
) -> f32 {
    let joints = model.joints().iter().map(|joint| Bounds::from(position(joint.index())));
    let bounds: Bounds = joints.chain(surface).collect();
    Some(bounds.size().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0)
}
