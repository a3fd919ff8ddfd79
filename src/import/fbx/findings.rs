//! Reports what `ufbx` repaired or left out while loading.

use super::nodes;
use crate::model::{Code, Finding, Place};

pub(super) fn read(scene: &ufbx::Scene) -> Vec<Finding> {
    let out_of_range =
        scene.metadata.warnings.iter().filter(|warning| warning.type_ == ufbx::WarningType::IndexClamped);
    let out_of_range = out_of_range.map(|warning| {
        let node = scene.elements.get(warning.element_id as usize).and_then(|mesh| mesh.instances.first());
        let mesh = node.map_or(Place::default(), |node| Place::mesh(&nodes::authored(node).element.name));
        Finding::new(Code::InconsistentData, mesh, "an index is out of range")
    });
    let boneless = scene.skin_clusters.iter().filter(|cluster| cluster.bone_node.is_none() && cluster.num_weights > 0);
    let boneless = boneless.map(|cluster| {
        Finding::new(
            Code::MissingJoint,
            Place::default().at_joint(&cluster.element.name),
            "a skin has weights for this joint, and no node",
        )
    });
    out_of_range.chain(boneless).collect()
}
