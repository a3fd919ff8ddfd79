//! Takes a VRM's spring bones out of its document.

use serde_json::Value;

use crate::export::glb::document::Document;
use crate::export::glb::json::{items, remove, remove_extension};

const EXTENSION: &str = "VRMC_springBone";

pub(super) fn remove_springs(document: &mut Document) {
    let json = &mut document.json;
    remove_extension(json, EXTENSION);
    for list in ["extensionsUsed", "extensionsRequired"] {
        // Those that extend it begin with its name.
        let is_kept = |name: &Value| !name.as_str().is_some_and(|name| name.starts_with(EXTENSION));
        json.get_mut(list).and_then(Value::as_array_mut).into_iter().for_each(|names| names.retain(is_kept));
        if items(&json[list]).is_empty() {
            remove(json, list);
        }
    }
    if let Some(Value::Object(animation)) = json.pointer_mut("/extensions/VRM/secondaryAnimation") {
        animation.extend(["boneGroups", "colliderGroups"].map(|list| (list.into(), Value::Array(Vec::new()))));
    }
    document.warn("the spring bones are left out of the file".into());
}
