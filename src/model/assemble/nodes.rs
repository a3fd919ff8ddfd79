//! Checks of the rest pose and of joint names.

use std::collections::HashSet;

use super::Tally;
use crate::animation::{Keyable, Node, NodeId, Skeleton};
use crate::math::Transform;
use crate::model::helpers::helped_by;
use crate::model::raw::RawMorph;
use crate::model::{Code, Finding, Place};

/// Leaves every transform finite, with a unit rotation.
pub(super) fn repair(nodes: &mut [Node], findings: &mut Vec<Finding>) {
    let mut tally = Tally::default();
    for node in nodes {
        if !node.transform.is_finite() {
            tally
                .add(Code::NotFinite, || (Place::default().at_joint(&node.name), "its transform is not finite".into()));
            node.transform = Transform::IDENTITY;
        }
        node.transform.rotation = node.transform.rotation.normalized();
    }
    tally.report(findings);
}

pub(super) fn default_weights(morphs: &[RawMorph], findings: &mut Vec<Finding>) -> Vec<f32> {
    let weight = |morph: &RawMorph| {
        if morph.default_weight.is_finite() {
            return morph.default_weight;
        }
        let message = format!("the default weight of morph {:?} is not finite", morph.name);
        findings.push(Finding::new(Code::NotFinite, Place::default(), message));
        0.0
    };
    morphs.iter().map(weight).collect()
}

/// The joints of a file without skins: every node but the scene's own nameless root, and the cameras,
/// lights and markers that stand alone beside the skeleton.
pub(super) fn bare_joints(skeleton: &Skeleton) -> Vec<NodeId> {
    let nodes = || skeleton.nodes().filter(|&node| helped_by(skeleton, node).is_none());
    let parents: HashSet<NodeId> = nodes().filter_map(|node| skeleton.parent(node)).collect();
    let is_scene = |node: NodeId| skeleton.parent(node).is_none() && skeleton.name(node).is_empty();
    let stands_alone = |node: NodeId| !parents.contains(&node) && skeleton.parent(node).is_none_or(is_scene);
    let joints: Vec<NodeId> = nodes().filter(|&node| !is_scene(node) && !stands_alone(node)).collect();
    if joints.is_empty() { nodes().collect() } else { joints }
}

/// Joints of one name pose well, but clips from other files cannot tell them apart.
pub(super) fn check_names(skeleton: &Skeleton, joints: &[NodeId], findings: &mut Vec<Finding>) {
    let mut tally = Tally::default();
    let mut seen = HashSet::new();
    for name in joints.iter().map(|&joint| skeleton.name(joint)) {
        if !name.is_empty() && !seen.insert(name) {
            tally.add(Code::DuplicateJointName, || {
                (Place::default().at_joint(name), "another joint has this name".into())
            });
        }
    }
    tally.report(findings);
}
