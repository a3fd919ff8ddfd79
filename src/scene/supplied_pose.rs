//! A pose that the caller gave an instance, with the palette and the bounds that follow from it.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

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
        let palette = self.poser.apply(model, pose, Affine3A::IDENTITY);
        let slots = slot_bounds.0.iter().zip(&palette.bones);
        let skin: Bounds = slots.map(|(slot, bone)| slot.morphed(&palette.morph_weights).transformed(bone)).collect();
        let world = self.poser.world();
        let joints: Bounds = model.joints().iter().map(|joint| Vec3::from(world[joint.index()].translation)).collect();
        self.bounds = skin.union(joints);
    }

    /// The poser that holds this pose's palette and node transforms.
    pub fn poser(&self) -> &Poser {
        &self.poser
    }
}

/// For each slot of a model, the bounds in mesh space of the vertices that it moves.
pub(super) struct SlotBounds(Vec<MorphedBounds>);

struct MorphedBounds {
    unmorphed: Bounds,
    /// For each morph that moves those vertices, the bounds of its deltas and of zero.
    deltas: BTreeMap<usize, Bounds>,
}

impl SlotBounds {
    pub fn new(model: &Model) -> Self {
        let unmorphed = model.slot_boxes(&vec![0.0; model.morph_names().len()]).into_iter();
        let mut slots: Vec<_> =
            unmorphed.map(|unmorphed| MorphedBounds { unmorphed, deltas: BTreeMap::new() }).collect();
        for mesh in model.meshes() {
            for target in &mesh.targets {
                for (&vertex, &delta) in target.vertices.iter().zip(&target.positions) {
                    for influence in mesh.vertices.influences.of(vertex as usize) {
                        let deltas = &mut slots[influence.joint as usize].deltas;
                        let bounds = deltas.entry(target.morph).or_insert(Vec3::ZERO.into());
                        *bounds = bounds.union(delta.into());
                    }
                }
            }
        }
        Self(slots)
    }

    /// Those of one slot, while no morph's weight is further from zero than its entry in `max_weights`.
    pub fn within_weights(&self, slot: usize, max_weights: &[f32]) -> Bounds {
        let MorphedBounds { unmorphed, deltas } = &self.0[slot];
        let margin: Vec3 = deltas.iter().map(|(&morph, deltas)| deltas.max.max(-deltas.min) * max_weights[morph]).sum();
        Bounds { min: unmorphed.min - margin, max: unmorphed.max + margin }
    }
}

impl MorphedBounds {
    fn morphed(&self, weights: &[f32]) -> Bounds {
        let mut bounds = self.unmorphed;
        for (&morph, deltas) in &self.deltas {
            let (a, b) = (deltas.min * weights[morph], deltas.max * weights[morph]);
            bounds.min += a.min(b);
            bounds.max += a.max(b);
        }
        bounds
    }
}
