//! Shows a Half-Life model as the game does: with one choice for each part of its body.

use std::collections::HashSet;

use crate::model::raw::RawModel;
use crate::model::{Code, Finding, Place};

/// Under this node Assimp puts each part of the body, and under each part the meshes to choose from.
const BODY_PARTS: &str = "<MDL_bodyparts>";

/// Leaves out all but the first choice for each part. Other formats have no such node.
pub(super) fn choose_body_parts(raw: &mut RawModel) {
    let is_part = |node: usize| raw.nodes[node].parent.is_some_and(|parent| raw.nodes[parent].name == BODY_PARTS);
    let mut filled_parts = HashSet::new();
    let is_later_choice =
        |&node: &usize| raw.nodes[node].parent.is_some_and(|part| is_part(part) && !filled_parts.insert(part));
    let later_choices: HashSet<usize> = (0..raw.nodes.len()).filter(is_later_choice).collect();

    let mut shown = raw.meshes.iter().filter(|mesh| !later_choices.contains(&mesh.node));
    // The first choice may be to show nothing.
    if shown.next().is_some() && raw.meshes.iter().any(|mesh| later_choices.contains(&mesh.node)) {
        raw.meshes.retain(|mesh| !later_choices.contains(&mesh.node));
        let message = "only the first choice for each part of its body is shown";
        raw.findings.push(Finding::new(Code::UnsupportedFeature, Place::default(), message));
    }
}
