//! Points animation channels and a VRM's expressions and first-person settings at every part of a mesh that has moved.

use serde_json::Value;

use crate::export::glb::json::{for_each, index, items, remove};

pub(super) const POINTER: &str = "/target/extensions/KHR_animation_pointer/pointer";

const VRM_1_LISTS: [&str; 2] =
    ["extensions/VRMC_vrm/expressions/*/*/morphTargetBinds", "extensions/VRMC_vrm/firstPerson/meshAnnotations"];
const VRM_0_LISTS: [&str; 2] =
    ["extensions/VRM/blendShapeMaster/blendShapeGroups/*/binds", "extensions/VRM/firstPerson/meshAnnotations"];

/// The primitives of one node or mesh are now in these, which may include it, or in none.
pub(super) struct Move {
    pub from: usize,
    pub to: Vec<usize>,
}

pub(super) fn follow_node(json: &mut Value, moved: &Move) {
    VRM_1_LISTS.iter().for_each(|path| follow_key(json, path, "node", moved));
    let weights = format!("/nodes/{}/weights", moved.from);
    copy_entries(json, "animations/*/channels", moved, &|channel, node| {
        let mut copy = channel.clone();
        if channel["target"]["path"] == "weights" && index(&channel["target"]["node"]) == Some(moved.from) {
            copy["target"]["node"] = node.into();
        } else {
            let rest = channel.pointer(POINTER)?.as_str()?.strip_prefix(&weights)?;
            *copy.pointer_mut(POINTER)? = format!("/nodes/{node}/weights{rest}").into();
        }
        Some(copy)
    });
}

pub(super) fn follow_mesh(json: &mut Value, moved: &Move) {
    VRM_0_LISTS.iter().for_each(|path| follow_key(json, path, "mesh", moved));
}

fn follow_key(json: &mut Value, path: &str, key: &str, moved: &Move) {
    copy_entries(json, path, moved, &|entry, target| {
        let mut copy = (index(&entry[key])? == moved.from).then(|| entry.clone())?;
        copy[key] = target.into();
        Some(copy)
    });
}

/// Replaces each entry of the lists at `path` with its copies for the new places, if `copy` makes any of it.
fn copy_entries(json: &mut Value, path: &str, moved: &Move, copy: &dyn Fn(&Value, usize) -> Option<Value>) {
    let (owners, key) = path.rsplit_once('/').unwrap_or(("", path));
    for_each(json, owners, &mut |owner| {
        let Some(Value::Array(entries)) = owner.get_mut(key).filter(|list| !items(list).is_empty()) else { return };
        for entry in std::mem::take(entries) {
            match copy(&entry, moved.from) {
                Some(_) => entries.extend(moved.to.iter().filter_map(|&target| copy(&entry, target))),
                None => entries.push(entry),
            }
        }
        if entries.is_empty() {
            remove(owner, key);
        }
    });
}
