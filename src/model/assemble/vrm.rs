//! Checks a file's VRM data against the skeleton, and puts its constraints in order.

use std::collections::{HashMap, HashSet};

use crate::animation::{NodeId, Skeleton};
use crate::model::vrm::{Constraint, ConstraintKind, VrmData};
use crate::model::{Code, Finding, FindingGroups, Place};

/// An avatar has a few hundred at most. Each is simulated for every frame of every clip.
const MAX_SPRING_JOINTS: usize = 4096;

pub(super) fn assemble(
    mut vrm: VrmData,
    skeleton: &Skeleton,
    ids: &[NodeId],
    morph_count: usize,
    findings: &mut Vec<Finding>,
) -> VrmData {
    if !is_in_range(&mut vrm, ids.len(), morph_count) {
        let message = "the VRM data refers to nodes or morphs that do not exist, and is left out";
        findings.push(Finding::new(Code::InconsistentData, Place::default(), message));
        return VrmData { meta: vrm.meta, ..VrmData::default() };
    }
    vrm.nodes_mut().for_each(|node| *node = ids[*node].index());
    let place = |node: usize| Place::default().at_joint(skeleton.name(NodeId(node as u32)));

    if vrm.spring_joints().count() > MAX_SPRING_JOINTS {
        let message = format!("the springs have more than {MAX_SPRING_JOINTS} joints, and are left out");
        findings.push(Finding::new(Code::UnsupportedFeature, Place::default(), message));
        vrm.springs.clear();
    }
    let mut faults = FindingGroups::default();
    let mut sprung = HashSet::new();
    for spring in &mut vrm.springs {
        spring.joints.retain(|joint| {
            let fault = if joint.tail.is_some_and(|tail| !ancestors(skeleton, tail).any(|own| own == joint.node)) {
                "the next joint of its spring is not below it, so it does not swing"
            } else if !sprung.insert(joint.node) {
                "it is in two springs, and follows the first"
            } else {
                return true;
            };
            faults.add(Code::SkippedData, || (place(joint.node), fault.into()));
            false
        });
    }
    vrm.springs.retain(|spring| !spring.joints.is_empty());
    faults.report(findings);

    let mut faults = FindingGroups::default();
    let (ordered, circular) = in_order(std::mem::take(&mut vrm.constraints), skeleton);
    for constraint in circular {
        let message = "its constraint depends on a cycle of constraints, and is left out";
        faults.add(Code::SkippedData, || (place(constraint.node), message.into()));
    }
    faults.report(findings);
    VrmData { constraints: ordered, ..vrm }
}

/// The reader has checked these, but its caller may have changed the raw model since.
fn is_in_range(vrm: &mut VrmData, node_count: usize, morph_count: usize) -> bool {
    let binds = vrm.expressions.iter().flat_map(|expression| &expression.binds).map(|&(morph, _)| morph);
    binds.chain(vrm.expressions.iter().map(|expression| expression.morph)).all(|morph| morph < morph_count)
        && vrm.springs.iter().flat_map(|spring| &spring.colliders).all(|&collider| collider < vrm.colliders.len())
        && vrm.nodes_mut().all(|node| *node < node_count)
}

/// Without the node itself.
fn ancestors(skeleton: &Skeleton, node: usize) -> impl Iterator<Item = usize> {
    skeleton.ancestors(NodeId(node as u32)).skip(1).map(NodeId::index)
}

/// Each constraint after those that turn what it reads, and then those for which there is no such order.
fn in_order(constraints: Vec<Constraint>, skeleton: &Skeleton) -> (Vec<Constraint>, Vec<Constraint>) {
    let of_node: HashMap<usize, usize> = constraints.iter().map(|constraint| constraint.node).zip(0..).collect();
    let mut dependents = vec![Vec::new(); constraints.len()];
    let mut waits = vec![0; constraints.len()];
    for (index, &Constraint { node, source, kind, .. }) in constraints.iter().enumerate() {
        let read = match kind {
            ConstraintKind::Aim(_) => ancestors(skeleton, node).chain(ancestors(skeleton, source)).collect(),
            ConstraintKind::Roll(_) | ConstraintKind::Rotation => vec![source],
        };
        for &earlier in read.iter().filter_map(|node| of_node.get(node)) {
            dependents[earlier].push(index);
            waits[index] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..constraints.len()).filter(|&index| waits[index] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(index) = ready.pop() {
        ordered.push(constraints[index]);
        for &later in &dependents[index] {
            waits[later] -= 1;
            ready.extend((waits[later] == 0).then_some(later));
        }
    }
    (ordered, constraints.into_iter().zip(waits).filter(|&(_, waits)| waits > 0).map(|(own, _)| own).collect())
}
