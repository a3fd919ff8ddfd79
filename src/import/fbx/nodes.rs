//! Reads the FBX node hierarchy.

use super::convert::{index, quat, vec3};
use crate::animation::Node;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::limits;
use crate::model::scale_helpers::helper_name;

/// Every node, under its index in the scene.
pub(super) fn read(scene: &ufbx::Scene) -> Result<Vec<Node>, ReadError> {
    limits::check("nodes", scene.nodes.len(), limits::NODES)?;
    let node = |node: &ufbx::Node| {
        let local = &node.local_transform;
        Node {
            name: name(node),
            parent: node.parent.as_ref().map(|parent| index(&parent.element)),
            transform: Transform {
                translation: vec3(local.translation),
                rotation: quat(local.rotation),
                scale: vec3(local.scale),
            },
        }
    };
    Ok(scene.nodes.iter().map(|source| node(source)).collect())
}

/// `ufbx` leaves its helpers nameless, so they are named after the node that they serve.
fn name(node: &ufbx::Node) -> String {
    let authored_name = &*authored(node).element.name;
    if node.is_scale_helper {
        helper_name(authored_name)
    } else if node.is_geometry_transform_helper {
        format!("{authored_name} (geometry)")
    } else {
        authored_name.into()
    }
}

/// The index of each node that `ufbx` added to hold its parent's scale.
pub(super) fn scale_helpers(scene: &ufbx::Scene) -> Vec<usize> {
    scene.nodes.iter().filter(|node| node.is_scale_helper).map(|node| index(&node.element)).collect()
}

/// The node itself, or the node of the file that it is a helper of.
pub(super) fn authored(mut node: &ufbx::Node) -> &ufbx::Node {
    while let Some(parent) = node.parent.as_ref().filter(|_| node.is_scale_helper || node.is_geometry_transform_helper)
    {
        node = parent;
    }
    node
}
