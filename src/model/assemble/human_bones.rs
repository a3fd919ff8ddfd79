//! Checks the humanoid map that a file declares.

use std::collections::BTreeMap;

use crate::animation::{HumanBone, NodeId};
use crate::model::{Code, Finding, FindingGroups, Place};

/// The map by flattened id, with one node for each bone and one bone for each node. The first of two entries stays.
pub(super) fn assemble(
    raw: &[(HumanBone, usize)],
    ids: &[NodeId],
    findings: &mut Vec<Finding>,
) -> BTreeMap<HumanBone, NodeId> {
    let mut faults = FindingGroups::default();
    let mut bones = BTreeMap::new();
    for &(bone, index) in raw {
        let Some(&node) = ids.get(index) else {
            let message = || format!("the humanoid bone {bone} is node {index}, which does not exist");
            faults.add(Code::InconsistentData, || (Place::default(), message()));
            continue;
        };
        let clash = bones.iter().find(|&(&other, &other_node)| (other == bone) != (other_node == node));
        let message = match clash {
            None => {
                bones.insert(bone, node);
                continue;
            }
            Some((&other, _)) if other == bone => format!("the humanoid bone {bone} has more than one node"),
            Some((other, _)) => format!("the humanoid bone {bone} is node {index}, which is already {other}"),
        };
        faults.add(Code::InconsistentData, || (Place::default(), message));
    }
    faults.report(findings);
    bones
}
