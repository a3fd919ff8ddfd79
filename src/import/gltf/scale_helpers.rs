//! Finds the scale helpers in a glTF that rigview exported.

use ::gltf::json::{Extras, Root};
use serde_json::Value;

use crate::animation::Node;
use crate::model::gltf_names::{MARKS_SCALE_HELPERS_FLAG, SCALE_HELPER_FLAG};

/// The index of each helper among `nodes`, which begin with the file's own.
pub(super) fn read(root: &Root, nodes: &[Node]) -> Vec<usize> {
    let indices = 0..root.nodes.len();
    if predates_markers(root) {
        indices.filter(|&index| has_helper_name(&nodes[index], nodes)).collect()
    } else {
        indices.filter(|&index| is_set(&root.nodes[index].extras, SCALE_HELPER_FLAG)).collect()
    }
}

/// The first release wrote no markers. It knew its helpers by name, so in its files such a name means one.
fn predates_markers(root: &Root) -> bool {
    root.asset.generator.as_deref() == Some("rigview 0.1.0") && !is_set(&root.asset.extras, MARKS_SCALE_HELPERS_FLAG)
}

fn has_helper_name(node: &Node, nodes: &[Node]) -> bool {
    node.parent.is_some_and(|parent| node.name.strip_suffix(" (scale)") == Some(&nodes[parent].name))
}

fn is_set(extras: &Extras, flag: &str) -> bool {
    let extras: Option<Value> = extras.as_ref().and_then(|text| serde_json::from_str(text.get()).ok());
    extras.is_some_and(|extras| extras[flag] == true)
}
