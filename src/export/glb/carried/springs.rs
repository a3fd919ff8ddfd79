//! Takes a VRM's spring bones out of its document.

use serde_json::Value;

use crate::export::glb::document::Document;
use crate::export::glb::json::remove_extension;

const EXTENSION: &str = "VRMC_springBone";

pub(super) fn remove_springs(document: &mut Document) {
    remove_extension(&mut document.json, EXTENSION);
    // Those that extend it begin with its name.
    document.undeclare_extensions(|name| name.starts_with(EXTENSION));
    if let Some(Value::Object(animation)) = document.json.pointer_mut("/extensions/VRM/secondaryAnimation") {
        animation.extend(["boneGroups", "colliderGroups"].map(|list| (list.into(), Value::Array(Vec::new()))));
    }
    document.warn("the spring bones are left out of the file".into());
}
