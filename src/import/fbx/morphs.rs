//! Reads FBX blend shapes as morphs.
//!
//! A channel has one weight, and may pass through in-between shapes on its way to full. Each shape
//! becomes a morph of its own.

use std::collections::HashSet;

use super::convert::{index, vec3};
use crate::import::in_betweens::{self, InBetweens};
use crate::model::MorphTarget;
use crate::model::raw::{Channel, RawModel, RawMorph};

/// The morph of each channel's first shape.
pub(super) struct Morphs(Vec<usize>);

impl Morphs {
    pub fn read(scene: &ufbx::Scene, raw: &mut RawModel) -> Self {
        let deformers: HashSet<&str> = scene.blend_deformers.iter().map(|deformer| &*deformer.element.name).collect();
        let mut first_morphs = Vec::new();
        for channel in &scene.blend_channels {
            first_morphs.push(raw.morphs.len());
            // Maya writes "deformer.channel", where other formats have only the channel.
            let name = &*channel.element.name;
            let name =
                name.split_once('.').filter(|(deformer, _)| deformers.contains(deformer)).map_or(name, |(_, own)| own);
            raw.morphs.extend(channel.keyframes.iter().enumerate().map(|(place, key)| RawMorph {
                name: match place + 1 == channel.keyframes.len() {
                    true => name.into(),
                    false => in_betweens::morph_name(name, key.target_weight),
                },
                default_weight: key.effective_weight as f32,
            }));
        }
        Self(first_morphs)
    }

    /// The number of offsets in the mesh's targets. Many channels may share one shape.
    pub fn offset_count(&self, mesh: &ufbx::Mesh) -> usize {
        let channels = mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter());
        channels.flat_map(|channel| channel.keyframes.iter()).map(|key| key.shape.num_offsets).sum()
    }

    /// In terms of the mesh's control points.
    pub fn targets(&self, mesh: &ufbx::Mesh) -> Vec<MorphTarget> {
        let channels = mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter());
        let shapes = channels.flat_map(|channel| channel.keyframes.iter().zip(self.0[index(&channel.element)]..));
        shapes.map(|(key, morph)| target(&key.shape, morph)).collect()
    }

    /// The track of each shape, given the `(time, weight)` keys of their channel.
    pub fn channels(&self, channel: &ufbx::BlendChannel, keys: &[(f32, f32)]) -> Vec<Channel> {
        let shapes: Vec<f32> = channel.keyframes.iter().map(|key| key.target_weight as f32).collect();
        InBetweens::new(&shapes).channels(self.0[index(&channel.element)], keys)
    }
}

fn target(shape: &ufbx::BlendShape, morph: usize) -> MorphTarget {
    let weighted = |offsets: &[ufbx::Vec3]| {
        let weight = |entry: usize| shape.offset_weights.get(entry).map_or(1.0, |&weight| weight as f32);
        offsets.iter().enumerate().map(|(entry, &offset)| vec3(offset) * weight(entry)).collect()
    };
    let has_normals = shape.normal_offsets.len() == shape.offset_vertices.len();
    MorphTarget {
        morph,
        vertices: shape.offset_vertices.to_vec(),
        positions: weighted(&shape.position_offsets),
        normals: if has_normals { weighted(&shape.normal_offsets) } else { Vec::new() },
    }
}
