//! Reads the roll, aim and rotation constraints of nodes.

use ::gltf::json::Root;
use glam::Vec3;
use serde_json::Value;

use super::fields::Fields;
use crate::import::gltf::nodes;
use crate::model::vrm::{Constraint, ConstraintKind};

pub(super) const EXTENSION: &str = "VRMC_node_constraint";

/// An avatar has a few dozen. Each is worked out for every frame of every clip.
const MAX_CONSTRAINTS: usize = 1024;

pub(super) fn read(root: &Root, fields: &mut Fields) -> Vec<Constraint> {
    let mut constraints = Vec::new();
    for (index, node) in root.nodes.iter().enumerate() {
        let Some(object) = nodes::extension(node, EXTENSION) else { continue };
        fields.enter(format!("the constraint of node {index}"));
        if constraints.len() == MAX_CONSTRAINTS {
            fields.fault(format_args!("it and the rest are left out, since the limit is {MAX_CONSTRAINTS}"));
            break;
        }
        let Some((kind, object)) = kind(&object["constraint"]) else {
            fields.fault("it has no known kind or axis, and is left out");
            continue;
        };
        if let Some(source) = fields.node(&object["source"]) {
            constraints.push(Constraint { node: index, source, kind, weight: fields.fraction(object, "weight", 1.0) });
        }
    }
    constraints
}

/// With the object that holds its source and weight.
fn kind(constraint: &Value) -> Option<(ConstraintKind, &Value)> {
    if let Some(roll) = constraint.get("roll") {
        Some((ConstraintKind::Roll(axis(&roll["rollAxis"])?), roll))
    } else if let Some(aim) = constraint.get("aim") {
        Some((ConstraintKind::Aim(axis(&aim["aimAxis"])?), aim))
    } else {
        Some((ConstraintKind::Rotation, constraint.get("rotation")?))
    }
}

fn axis(name: &Value) -> Option<Vec3> {
    match name.as_str()? {
        "X" | "PositiveX" => Some(Vec3::X),
        "Y" | "PositiveY" => Some(Vec3::Y),
        "Z" | "PositiveZ" => Some(Vec3::Z),
        "NegativeX" => Some(Vec3::NEG_X),
        "NegativeY" => Some(Vec3::NEG_Y),
        "NegativeZ" => Some(Vec3::NEG_Z),
        _ => None,
    }
}
