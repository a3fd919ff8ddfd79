//! Reads the humanoid map of a VRM 0.x, a VRM 1.0 or a VRM animation.

use ::gltf::json::Root;
use serde_json::Value;

use super::lookup::index_below;
use crate::animation::{Finger, HumanBone, Phalanx};
use crate::model::{Code, Finding, Place};

/// The extensions that hold a map. A file that has several is read by the first.
pub(super) const EXTENSIONS: [&str; 3] = ["VRMC_vrm", "VRMC_vrm_animation", "VRM"];

/// Each declared bone and its node's index. The eyes and the jaw, which are no [`HumanBone`], are passed over.
pub(super) fn read(root: &Root, findings: &mut Vec<Finding>) -> Vec<(HumanBone, usize)> {
    let Some(extensions) = &root.extensions else { return Vec::new() };
    let list = EXTENSIONS.iter().find_map(|&name| extensions.others.get(name)?.pointer("/humanoid/humanBones"));
    let entries: Vec<(&str, &Value)> = match list {
        Some(Value::Object(bones)) => bones.iter().map(|(name, bone)| (name.as_str(), &bone["node"])).collect(),
        Some(Value::Array(bones)) => bones.iter().filter_map(version_0_entry).collect(),
        _ => return Vec::new(),
    };
    // Drafts of version 1.0 still had the older names for the thumb, so the names themselves decide.
    let has_name = |suffix| entries.iter().any(|(name, _)| name.ends_with(suffix));
    let thumb_has_metacarpal =
        has_name("ThumbMetacarpal") || (list.is_some_and(Value::is_object) && !has_name("ThumbIntermediate"));

    let mut bones = Vec::new();
    for bone in HumanBone::all() {
        let wanted = vrm_name(bone, thumb_has_metacarpal);
        for (_, node) in entries.iter().filter(|(name, _)| *name == wanted) {
            match index_below(node, root.nodes.len()) {
                Some(index) => bones.push((bone, index)),
                None => {
                    let message = format!("the humanoid bone {bone} is node {node}, which does not exist");
                    findings.push(Finding::new(Code::InconsistentData, Place::default(), message));
                }
            }
        }
    }
    bones
}

/// Version 0.x may list a bone that the model lacks, with the node -1.
fn version_0_entry(entry: &Value) -> Option<(&str, &Value)> {
    let (name, node) = (entry["bone"].as_str()?, entry.get("node")?);
    (node.as_f64() != Some(-1.0)).then_some((name, node))
}

/// VRM's names are ours in camel case, but for the thumb of version 1.0.
fn vrm_name(bone: HumanBone, thumb_has_metacarpal: bool) -> String {
    match bone {
        HumanBone::Finger(side, Finger::Thumb, Phalanx::Proximal) if thumb_has_metacarpal => {
            format!("{side}ThumbMetacarpal")
        }
        HumanBone::Finger(side, Finger::Thumb, Phalanx::Intermediate) if thumb_has_metacarpal => {
            format!("{side}ThumbProximal")
        }
        _ => camel_case(&bone.to_string()),
    }
}

fn camel_case(snake_case: &str) -> String {
    let mut words = snake_case.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
