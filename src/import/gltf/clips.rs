//! Reads glTF animations, with their keys and tangents as they were written.

use ::gltf::json::animation::{self, Animation, Property};
use glam::{Quat, Vec3};

use super::buffers::Buffers;
use super::lookup::{get, known};
use super::scene::NodeMorphs;
use crate::animation::Interpolation;
use crate::import::ReadError;
use crate::model::raw::{Channel, RawClip, RawTrack};

/// `morphs` holds those of each node.
pub(super) fn read(source: &Animation, buffers: &Buffers, morphs: &[NodeMorphs]) -> Result<RawClip, ReadError> {
    let mut channels = Vec::new();
    for channel in &source.channels {
        let Some(property) = known(&channel.target.path) else { continue };
        let sampler = get(&source.samplers, channel.sampler, "animation sampler")?;
        let interpolation = match known(&sampler.interpolation).ok_or("a sampler has an unknown interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let times = buffers.numbers(sampler.input)?.into_elements("key time", |[time]| time)?;
        let output = buffers.numbers(sampler.output)?;
        let node = channel.target.node.value();
        let node_morphs = morphs.get(node);
        let has_no_morphs = matches!(node_morphs, Some(Some(range)) if range.is_empty());
        if node_morphs.is_none() || (property == Property::MorphTargetWeights && has_no_morphs) {
            // Assembly reports this as a track without a target.
            channels.push(Channel::Weight(usize::MAX, RawTrack::default()));
            continue;
        }
        match (property, node_morphs.cloned().flatten()) {
            (Property::Translation, _) => {
                let values = output.into_elements("translation", Vec3::from_array)?;
                channels.push(Channel::Translation(node, track(interpolation, times, values)));
            }
            (Property::Rotation, _) => {
                let values = output.into_elements("rotation", Quat::from_array)?;
                channels.push(Channel::Rotation(node, track(interpolation, times, values)));
            }
            (Property::Scale, _) => {
                let values = output.into_elements("scale", Vec3::from_array)?;
                channels.push(Channel::Scale(node, track(interpolation, times, values)));
            }
            // The node's mesh is not visible.
            (Property::MorphTargetWeights, None) => {}
            (Property::MorphTargetWeights, Some(range)) => {
                buffers.reserve(range.len(), size_of::<Channel>() + size_of_val(&times[..]))?;
                channels.extend(range.clone().enumerate().map(|(offset, morph)| {
                    let weights = output.values.iter().copied().skip(offset).step_by(range.len()).collect();
                    Channel::Weight(morph, track(interpolation, times.clone(), weights))
                }));
            }
        }
    }
    Ok(RawClip { name: source.name.clone().unwrap_or_default(), duration: None, channels })
}

/// A cubic track's output has three entries for each key: in-tangent, value, out-tangent.
fn track<T: Copy>(interpolation: Interpolation, times: Vec<f32>, output: Vec<T>) -> RawTrack<T> {
    let (values, tangents) = match interpolation {
        Interpolation::Cubic => output
            .as_chunks()
            .0
            .iter()
            .map(|&[in_tangent, value, out_tangent]| (value, [in_tangent, out_tangent]))
            .unzip(),
        _ => (output, Vec::new()),
    };
    RawTrack { interpolation, times, values, tangents }
}
