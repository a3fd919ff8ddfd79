//! Converts Assimp's animations to raw clips.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use glam::Quat;
use russimp_ng::sys::{aiAnimation, aiMeshMorphAnim, aiNodeAnim, aiScene, aiVectorKey};

use super::meshes::Morphs;
use super::nodes::Hierarchy;
use super::scene::{Part, name, name_bytes, vec3};
use super::timing::Timing;
use crate::animation::Interpolation::Linear;
use crate::import::clip_start;
use crate::model::raw::{Channel, RawClip, RawModel, RawTrack};
use crate::model::{Code, Finding, Place};

pub(super) fn read(scene: Part<aiScene>, extension: &str, hierarchy: &Hierarchy, morphs: &Morphs, raw: &mut RawModel) {
    for animation in scene.animations() {
        // An SMD of a mesh has one frame, which is its rest pose.
        if extension == "smd" && animation.mDuration == 0.0 && !raw.meshes.is_empty() {
            continue;
        }
        let timing = Timing::of(animation, extension, &mut raw.findings);
        let mut clip = clip(animation, timing, hierarchy, morphs, &mut raw.findings);
        // A LightWave scene states where it starts, and keys before that are no part of it.
        if extension != "lws" {
            raw.findings.extend(clip_start::shift_to_zero(&mut clip));
        }
        raw.clips.push(clip);
    }
}

/// Collada has an `<animation>` for each node, and Assimp joins only those of one length.
/// Clips of which no two move the same thing are taken for parts of one action.
pub(super) fn merge_disjoint(clips: &mut Vec<RawClip>) {
    let mut targets = HashSet::new();
    let mut channels = clips.iter().flat_map(|clip| &clip.channels);
    let are_disjoint = channels.all(|channel| targets.insert((discriminant(channel), channel.target())));
    if clips.len() > 1 && are_disjoint {
        let duration = clips.iter().filter_map(|clip| clip.duration).reduce(f32::max);
        let channels = clips.drain(..).flat_map(|clip| clip.channels).collect();
        clips.push(RawClip { name: String::new(), duration, channels });
    }
}

fn clip(
    source: Part<aiAnimation>,
    timing: Timing,
    hierarchy: &Hierarchy,
    morphs: &Morphs,
    findings: &mut Vec<Finding>,
) -> RawClip {
    let mut clip = RawClip { name: name(&source.mName), duration: timing.duration, channels: Vec::new() };
    let mut unbound = Vec::new();
    for channel in source.node_channels() {
        match hierarchy.find(name_bytes(&channel.mNodeName)) {
            Some(node) => clip.channels.extend(node_channels(channel, node, timing)),
            None => unbound.push(name(&channel.mNodeName)),
        }
    }
    for channel in source.morph_channels() {
        // For FBX the name is the node's, a star and a number.
        let full = name_bytes(&channel.mName);
        let node = full.iter().rposition(|&byte| byte == b'*').map_or(full, |star| &full[..star]);
        match morphs.get(full).or_else(|| morphs.get(node)) {
            Some(morphs) => clip.channels.extend(morph_channels(channel, morphs, timing)),
            None => unbound.push(name(&channel.mName)),
        }
    }
    if let Some(first) = unbound.first() {
        let message = format!("{} of the clip's tracks move something that does not exist", unbound.len());
        findings.push(Finding::new(Code::TrackWithoutTarget, Place::clip(&clip.name).at_joint(first), message));
    }
    clip
}

fn node_channels(source: Part<aiNodeAnim>, node: usize, timing: Timing) -> [Channel; 3] {
    let vectors = |keys: &[aiVectorKey]| {
        RawTrack::new(Linear, keys.iter().map(|key| (timing.seconds(key.mTime), vec3(&key.mValue))))
    };
    let rotations = source.rotations().iter().map(|key| {
        let value = &key.mValue;
        (timing.seconds(key.mTime), Quat::from_xyzw(value.x, value.y, value.z, value.w))
    });
    [
        Channel::Translation(node, vectors(source.translations())),
        Channel::Rotation(node, RawTrack::new(Linear, rotations)),
        Channel::Scale(node, vectors(source.scales())),
    ]
}

/// A key may list only some of the targets, so each target gets a track of its own keys.
fn morph_channels(source: Part<aiMeshMorphAnim>, morphs: &[usize], timing: Timing) -> impl Iterator<Item = Channel> {
    let mut tracks = BTreeMap::<usize, Vec<_>>::new();
    for (time, target, weight) in source.keys() {
        if let Some(&morph) = morphs.get(target as usize) {
            tracks.entry(morph).or_default().push((timing.seconds(time), weight as f32));
        }
    }
    tracks.into_iter().map(|(morph, keys)| Channel::Weight(morph, RawTrack::new(Linear, keys)))
}
