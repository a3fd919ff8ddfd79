//! Which columns of a baked pose a layer changes.

use std::sync::OnceLock;

use glam::Vec4;

use super::layout::{Layout, NONE};
use crate::animation::{Clip, JointMask, Layer, LayerMode, NodeId};
use crate::model::Model;

/// A mask is a row of ones and zeros. Each is made on first use.
#[derive(Debug)]
pub(super) struct Masks {
    /// Of every column.
    pub all: Vec<Vec4>,
    /// For each clip, of what it keys.
    keyed: Vec<OnceLock<Vec<Vec4>>>,
    /// For each node of the skeleton, of it and all under it.
    subtrees: Vec<OnceLock<Vec<Vec4>>>,
}

impl Masks {
    pub fn new(model: &Model, layout: &Layout) -> Self {
        Self {
            all: vec![Vec4::ONE; layout.width],
            keyed: vec![OnceLock::new(); model.clips().len()],
            subtrees: vec![OnceLock::new(); model.skeleton().len()],
        }
    }

    /// None if the model lacks the layer's clip or its joint.
    #[inline]
    pub fn of_layer(&self, model: &Model, layout: &Layout, layer: &Layer) -> Option<&[Vec4]> {
        let clip = model.clips().get(layer.clip)?;
        Some(match (layer.joint, layer.mode) {
            (Some(joint), _) => self.subtrees.get(joint.index())?.get_or_init(|| subtree(model, layout, joint)),
            (None, LayerMode::Override) => self.keyed[layer.clip].get_or_init(|| keyed(layout, clip)),
            (None, LayerMode::Additive) => &self.all,
        })
    }
}

fn subtree(model: &Model, layout: &Layout, root: NodeId) -> Vec<Vec4> {
    let joints = JointMask::subtree(model.skeleton(), root);
    let mut mask = vec![Vec4::ZERO; layout.width];
    for (node, &id) in layout.nodes.iter().zip(&layout.ids) {
        for column in node.columns.into_iter().filter(|&column| column != NONE) {
            mask[column as usize] = Vec4::splat(joints.weight(id));
        }
    }
    mask
}

fn keyed(layout: &Layout, clip: &Clip) -> Vec<Vec4> {
    let mut mask = vec![Vec4::ZERO; layout.width];
    for tracks in &clip.nodes {
        let Ok(node) = layout.ids.binary_search(&tracks.node) else { continue };
        let key_counts = [tracks.translation.len(), tracks.rotation.len(), tracks.scale.len()];
        for (column, key_count) in layout.nodes[node].columns.into_iter().zip(key_counts) {
            if column != NONE && key_count > 0 {
                mask[column as usize] = Vec4::ONE;
            }
        }
    }
    let morphs: &mut [f32] = bytemuck::cast_slice_mut(&mut mask[layout.morph_column..]);
    for track in clip.morphs.iter().filter(|track| !track.weight.is_empty()) {
        if let Some(morph) = morphs.get_mut(track.morph) {
            *morph = 1.0;
        }
    }
    mask
}
