//! Reads the extensions of VRM 0.x, VRM 1.0 and VRM animations, but for the humanoid map and the materials.
//!
//! Exporters leave out required fields and write wrong ones, so each value is read on its own. A faulty one gives a
//! finding, and costs only the part that it is in.

mod constraints;
mod expressions;
mod fields;
mod look_at;
mod meta;
mod springs;

use ::gltf::json::Root;
use glam::Quat;
use serde_json::Value;

use self::fields::{Fields, entries};
use super::scene::NodeMorphs;
use crate::import::axes::add_root;
use crate::math::Transform;
use crate::model::raw::{RawModel, VrmData};

/// Those that are read here, beside the ones that hold a humanoid map.
pub(super) const EXTENSIONS: [&str; 3] = [constraints::EXTENSION, "VRMC_springBone", springs::EXTENDED_COLLIDER];

/// Also adds a morph weight to `raw` for each expression, and turns an avatar of version 0.x to face +Z.
pub(super) fn read(root: &Root, morphs: &[NodeMorphs], raw: &mut RawModel) -> VrmData {
    let extension = |name: &str| root.extensions.as_ref()?.others.get(name).filter(|value| value.is_object());
    let mut fields = Fields::new(root.nodes.len());
    let mut vrm = VrmData { constraints: constraints::read(root, &mut fields), ..VrmData::default() };
    if let Some(springs) = extension("VRMC_springBone") {
        (vrm.springs, vrm.colliders) = springs::read(springs, &mut fields);
    }
    if let Some(avatar) = extension("VRMC_vrm") {
        vrm.meta = Some(meta::read(&avatar["meta"]));
        vrm.expressions = expressions::read(&avatar["expressions"], morphs, raw, &mut fields);
        vrm.look_at = Some(look_at::read(avatar, &mut fields));
    } else if let Some(avatar) = extension("VRM") {
        vrm.meta = Some(meta::read_version_0(&avatar["meta"]));
        vrm.expressions = expressions::read_version_0(&avatar["blendShapeMaster"], root, morphs, raw, &mut fields);
        vrm.look_at = Some(look_at::read_version_0(avatar, &mut fields));
        if vrm.springs.is_empty() {
            (vrm.springs, vrm.colliders) = springs::read_version_0(&avatar["secondaryAnimation"], root, &mut fields);
        }
        // The document has no such node, so an export faces as its source did.
        let half_turn = Transform { rotation: Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), ..Transform::IDENTITY };
        vrm.facing_root = Some(add_root(&mut raw.nodes, half_turn));
    } else if let Some(animation) = extension("VRMC_vrm_animation") {
        read_face_nodes(animation, &mut vrm, &mut fields);
    }
    fields.report(&mut raw.findings);
    vrm
}

fn read_face_nodes(animation: &Value, vrm: &mut VrmData, fields: &mut Fields) {
    for (name, expression) in ["preset", "custom"].iter().flat_map(|group| entries(&animation["expressions"][group])) {
        fields.enter(format!("expression {name:?}"));
        vrm.expression_nodes.extend(fields.node(&expression["node"]).map(|node| (name.clone(), node)));
    }
    fields.enter("the gaze".into());
    vrm.gaze_node = fields.optional_node(&animation["lookAt"]["node"]);
}
