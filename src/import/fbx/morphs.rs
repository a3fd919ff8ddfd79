//! Reads FBX blend shapes as morphs.
//!
//! A channel has one weight, and may pass through in-between shapes on its way to full. Each shape
//! becomes a morph of its own.

use std::collections::HashSet;

use super::convert::{index, vec3};
use crate::animation::Interpolation;
use crate::model::MorphTarget;
use crate::model::raw::{Channel, RawModel, RawMorph, RawTrack};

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
                    false => format!("{name} at {:.0}%", key.target_weight * 100.0),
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
        // The weights at which the mesh is exactly one shape, or itself.
        let mut stops: Vec<(f32, Option<usize>)> = shapes.iter().copied().zip((0..).map(Some)).collect();
        stops.push((0.0, None));
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        let keys = with_crossings(keys, stops.get(1..stops.len() - 1).unwrap_or_default());
        let track =
            |shape| keys.iter().map(|&(time, weight)| (time, shape_weight(&stops, shape, weight))).collect::<Vec<_>>();
        let first = self.0[index(&channel.element)];
        (0..shapes.len())
            .map(|shape| Channel::Weight(first + shape, RawTrack::new(Interpolation::Linear, track(shape))))
            .collect()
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

/// How much of a shape shows at a channel weight: it blends between the two nearest stops, and
/// carries on past the outer ones. There are at least two stops.
fn shape_weight(stops: &[(f32, Option<usize>)], shape: usize, weight: f32) -> f32 {
    let next = stops.partition_point(|stop| stop.0 <= weight).clamp(1, stops.len() - 1);
    let (from, to) = (stops[next - 1], stops[next]);
    let t = (weight - from.0) / (to.0 - from.0);
    match Some(shape) {
        _ if from.0 == to.0 => 0.0,
        shape if shape == from.1 => 1.0 - t,
        shape if shape == to.1 => t,
        _ => 0.0,
    }
}

/// Adds a key wherever the weight passes an inner stop, since the shapes' weights change slope there.
fn with_crossings(keys: &[(f32, f32)], stops: &[(f32, Option<usize>)]) -> Vec<(f32, f32)> {
    let mut all = keys.to_vec();
    for &[(start, from), (end, to)] in keys.array_windows() {
        let passed = stops.iter().map(|stop| stop.0).filter(|&stop| from.min(to) < stop && stop < from.max(to));
        all.extend(
            passed.filter(|_| start < end).map(|stop| (start + (end - start) * (stop - from) / (to - from), stop)),
        );
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}
