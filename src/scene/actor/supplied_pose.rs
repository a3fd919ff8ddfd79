//! A pose that the caller gave an instance, with the palette and the bounds that follow from it.

use glam::{Affine3A, Vec3};

use super::slot_bounds::SlotBounds;
use crate::animation::Pose;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::Poser;

/// Everything in it is in model space, so the instance can move without being posed again.
#[derive(Clone, Default)]
pub(crate) struct SuppliedPose {
    poser: Poser,
    /// Holds the joints, and the skin under linear blending.
    pub bounds: Bounds,
}

impl SuppliedPose {
    pub(super) fn set(&mut self, model: &Model, slot_bounds: &SlotBounds, pose: &Pose) {
        let skin = slot_bounds.posed(self.poser.apply(model, pose, Affine3A::IDENTITY));
        let world = self.poser.world();
        let joints: Bounds = model.joints().iter().map(|joint| Vec3::from(world[joint.index()].translation)).collect();
        self.bounds = skin.union(joints);
    }

    /// The poser that holds this pose's palette and node transforms.
    pub fn poser(&self) -> &Poser {
        &self.poser
    }
}
