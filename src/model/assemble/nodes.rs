//! Checks the rest pose, the scale helpers and the names of joints.

use std::collections::{BTreeSet, HashSet};

use crate::animation::{Keyable, Node, NodeId, Skeleton};
use crate::math::Transform;
use crate::model::raw::RawMorph;
use crate::model::{Code, Finding, FindingGroups, Place};

/// Leaves every transform finite, with a unit rotation.
pub(super) fn repair(nodes: &mut [Node], findings: &mut Vec<Finding>) {
    let mut faults = FindingGroups::default();
    for node in nodes {
        if !node.transform.is_finite() {
            faults
                .add(Code::NotFinite, || (Place::default().at_joint(&node.name), "its transform is not finite".into()));
            node.transform = Transform::IDENTITY;
        }
        node.transform.rotation = node.transform.rotation.normalized();
    }
    faults.report(findings);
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

/// The flattened ids of the raw scale helpers, sorted. One that has no ordinary parent becomes an ordinary node.
pub(super) fn scale_helpers(
    raw: &[usize],
    skeleton: &Skeleton,
    ids: &[NodeId],
    findings: &mut Vec<Finding>,
) -> Vec<NodeId> {
    let mut faults = FindingGroups::default();
    let mut listed = BTreeSet::new();
    for &index in raw {
        if let Some(&node) = ids.get(index) {
            listed.insert(node);
        } else {
            faults.add(Code::InconsistentData, || (Place::default(), format!("scale helper {index} is not a node")));
        }
    }
    let mut helpers = Vec::new();
    for &node in &listed {
        if skeleton.parent(node).is_some_and(|parent| !listed.contains(&parent)) {
            helpers.push(node);
        } else {
            let place = Place::default().at_joint(skeleton.name(node));
            faults.add(Code::InconsistentData, || (place, "a scale helper is a root, or the child of another".into()));
        }
    }
    faults.report(findings);
    helpers
}

/// The joints of a file without skins: every node but the scene's own nameless root, and the cameras,
/// lights and markers that stand alone beside the skeleton.
pub(super) fn unskinned_joints(skeleton: &Skeleton, scale_helpers: &[NodeId]) -> Vec<NodeId> {
    let nodes = || skeleton.nodes().filter(|node| scale_helpers.binary_search(node).is_err());
    let parents: HashSet<NodeId> = nodes().filter_map(|node| skeleton.parent(node)).collect();
    let is_scene = |node: NodeId| skeleton.parent(node).is_none() && skeleton.name(node).is_empty();
    let stands_alone = |node: NodeId| !parents.contains(&node) && skeleton.parent(node).is_none_or(is_scene);
    let joints: Vec<NodeId> = nodes().filter(|&node| !is_scene(node) && !stands_alone(node)).collect();
    if joints.is_empty() { nodes().collect() } else { joints }
}

/// Joints of one name pose well, but clips from other files cannot tell them apart.
pub(super) fn check_names(skeleton: &Skeleton, joints: &[NodeId], findings: &mut Vec<Finding>) {
    let mut faults = FindingGroups::default();
    let mut seen = HashSet::new();
    for name in joints.iter().map(|&joint| skeleton.name(joint)) {
        if !name.is_empty() && !seen.insert(name) {
            faults.add(Code::DuplicateJointName, || {
                (Place::default().at_joint(name), "another joint has this name".into())
            });
        }
    }
    faults.report(findings);
}
