//! Bounds of a model's skin, bone by bone, from which those of any pose follow without deforming it.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::Palette;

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

    /// They hold the whole skin under linear blending.
    pub fn posed(&self, palette: &Palette) -> Bounds {
        let slots = self.0.iter().zip(&palette.bones);
        slots.map(|(slot, bone)| slot.morphed(&palette.morph_weights).transformed(bone)).collect()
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
