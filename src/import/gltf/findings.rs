//! Reports the parts of a glTF document that would change the picture or the motion, and are not read.

use std::collections::HashSet;

use ::gltf::json::animation::Animation;
use ::gltf::json::mesh::{Mode, Primitive, Semantic};
use ::gltf::json::validation::Checked;
use ::gltf::json::{Node, Root};

use super::json::NO_NODE;
use super::lookup::known;
use super::scene::{NodeMorphs, mesh_name};
use super::textures::IMAGE_EXTENSIONS;
use crate::model::names::default_clip_name;
use crate::model::{Code, Finding, FindingGroups, Place};

/// `morphs` tells which nodes are visible.
pub(super) fn read(root: &Root, morphs: &[NodeMorphs], findings: &mut Vec<Finding>) {
    meshes(root, morphs, findings);
    materials(root, findings);
    for (index, animation) in root.animations.iter().enumerate() {
        channels(animation, index, findings);
    }
}

fn meshes(root: &Root, morphs: &[NodeMorphs], findings: &mut Vec<Finding>) {
    let skinned_nodes = root.nodes.iter().filter(|node| node.skin.is_some());
    let skinned_meshes: HashSet<usize> = skinned_nodes.filter_map(|node| Some(node.mesh?.value())).collect();
    let mut seen = HashSet::new();
    for (node, _) in root.nodes.iter().zip(morphs).filter(|(_, morphs)| morphs.is_some()) {
        let Some(index) = node.mesh.filter(|mesh| seen.insert((mesh.value(), node.skin.is_some()))) else { continue };
        // A rigid copy of a skinned mesh is meant to be rigid, and its other faults are reported for the original.
        if node.skin.is_none() && skinned_meshes.contains(&index.value()) {
            continue;
        }
        let Some(mesh) = root.get(index) else { continue };
        let name = mesh_name(node, mesh, index.value());
        let mut faults = FindingGroups::default();
        for (code, message) in mesh.primitives.iter().filter_map(|primitive| primitive_fault(root, node, primitive)) {
            faults.add(code, || (Place::mesh(&name), message.into()));
        }
        faults.report(findings);
    }
}

fn primitive_fault(root: &Root, node: &Node, primitive: &Primitive) -> Option<(Code, &'static str)> {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else {
        return Some((Code::SkippedData, "a primitive has no POSITION, and is left out"));
    };
    let mode = known(&primitive.mode)?;
    if matches!(mode, Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) {
        return Some((Code::UnsupportedFeature, "its points and lines are not drawn"));
    }
    let corners = root.get(primitive.indices.unwrap_or(positions))?.count.0;
    let sets = |semantic: fn(u32) -> Semantic| (0..).take_while(|&set| attribute(semantic(set)).is_some()).count();
    let (joint_sets, weight_sets) = (sets(Semantic::Joints), sets(Semantic::Weights));
    let message = match node.skin {
        Some(_) if joint_sets != weight_sets => "its JOINTS and WEIGHTS do not come in pairs, so weights are lost",
        Some(_) if joint_sets == 0 => "its node has a skin, and it has no JOINTS_0 and WEIGHTS_0, so it stays rigid",
        None if joint_sets > 0 => "it has JOINTS_0, and its node has no skin, so it stays rigid",
        _ if mode == Mode::Triangles && corners % 3 != 0 => "its last triangle lacks a corner, and is left out",
        _ => return None,
    };
    Some((Code::SkippedData, message))
}

fn materials(root: &Root, findings: &mut Vec<Finding>) {
    let mut faults = FindingGroups::default();
    for (index, _) in root.materials.iter().enumerate().filter(|(_, material)| known(&material.alpha_mode).is_none()) {
        let message = format!("material {index} has an unknown alphaMode, and is shown as opaque");
        faults.add(Code::SkippedData, || (Place::default(), message));
    }
    for (index, texture) in root.textures.iter().enumerate() {
        let has = |name| texture.extensions.as_ref().is_some_and(|extensions| extensions.others.contains_key(name));
        let has_no_source = texture.source.value() == u32::MAX as usize;
        if has_no_source && !IMAGE_EXTENSIONS.into_iter().any(has) {
            let message = format!("texture {index} has no image in a known format");
            faults.add(Code::UnreadableTexture, || (Place::default(), message));
        }
    }
    faults.report(findings);
}

fn channels(animation: &Animation, index: usize, findings: &mut Vec<Finding>) {
    let place = Place::clip(&animation.name.clone().unwrap_or_else(|| default_clip_name(index)));
    let mut faults = FindingGroups::default();
    let mut targets = HashSet::new();
    for target in animation.channels.iter().map(|channel| &channel.target) {
        let (code, message) = match known(&target.path) {
            None if target.node.value() == NO_NODE as usize => {
                (Code::UnsupportedFeature, "a track moves no node's transform or weights, and is not played")
            }
            None => {
                (Code::SkippedData, "a track's path is not translation, rotation, scale or weights, so it is left out")
            }
            Some(path) if !targets.insert((target.node.value(), path as u8)) => {
                (Code::SkippedData, "two tracks move the same thing, and only the later one is played")
            }
            Some(_) => continue,
        };
        faults.add(code, || (place.clone(), message.into()));
    }
    faults.report(findings);
}
