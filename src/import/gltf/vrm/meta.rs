//! Reads the author and the licence of a VRM avatar.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::model::VrmMeta;

const PERMISSIONS: [&str; 10] = [
    "allowAntisocialOrHateUsage",
    "allowExcessivelySexualUsage",
    "allowExcessivelyViolentUsage",
    "allowPoliticalOrReligiousUsage",
    "allowRedistribution",
    "avatarPermission",
    "commercialUsage",
    "creditNotation",
    "modification",
    "thirdPartyLicenses",
];

/// Spelled as the specification has them.
const VERSION_0_PERMISSIONS: [&str; 5] =
    ["allowedUserName", "commercialUssageName", "otherPermissionUrl", "sexualUssageName", "violentUssageName"];

pub(super) fn read(meta: &Value) -> VrmMeta {
    VrmMeta {
        version: "1.0".into(),
        name: text(&meta["name"]),
        authors: texts(&meta["authors"]),
        copyright: text(&meta["copyrightInformation"]),
        contact: text(&meta["contactInformation"]),
        licence: text(&meta["licenseUrl"]),
        other_licence: text(&meta["otherLicenseUrl"]),
        permissions: permissions(meta, &PERMISSIONS),
    }
}

pub(super) fn read_version_0(meta: &Value) -> VrmMeta {
    VrmMeta {
        version: "0.x".into(),
        name: text(&meta["title"]),
        authors: texts(&meta["author"]),
        licence: text(&meta["licenseName"]),
        permissions: permissions(meta, &VERSION_0_PERMISSIONS),
        ..read(meta)
    }
}

/// None for an empty text, which exporters write for a field that was not filled in.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of texts, or one.
fn texts(value: &Value) -> Vec<String> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(text).collect()
}

fn permissions(meta: &Value, keys: &[&str]) -> BTreeMap<String, String> {
    keys.iter().filter_map(|&key| Some((key.into(), text(&meta[key])?))).collect()
}
