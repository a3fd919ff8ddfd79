//! From a file's bytes to its JSON document and its binary chunk.

use ::gltf::json::Root;
use serde_json::error::Category;
use serde_json::{Value, json};

use crate::import::{ReadError, damage};

pub(super) const MAGIC: &[u8] = b"glTF";

/// The document, and the binary chunk if the file is a GLB that has one.
pub(super) fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>), ReadError> {
    let (json, binary) = if bytes.starts_with(MAGIC) { split(bytes)? } else { (bytes, None) };
    // Some exporters pad with zeros, and some write names in a local code page.
    let root = parse(String::from_utf8_lossy(json).trim_end_matches('\0'))?;
    check_version(&root.asset.version)?;
    Ok((root, binary))
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ReadError> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| damage::truncated("its header is incomplete"))?;
    check_version(&version.to_string())?;

    let mut chunks = Vec::new();
    let mut at = 12;
    while at + 8 <= length && chunks.len() < 2 {
        let chunk = word(at).and_then(|size| bytes.get(at + 8..)?.get(..size));
        let chunk = chunk.ok_or_else(|| match bytes.len() {
            present if present < length => damage::truncated(format!("it has {present} of its {length} bytes")),
            _ => "a chunk is longer than the file".into(),
        })?;
        chunks.push((&bytes[at + 4..at + 8], chunk));
        at += 8 + chunk.len();
    }
    let of_kind = |wanted: &[u8]| chunks.iter().find(|(kind, _)| *kind == wanted).map(|&(_, chunk)| chunk);
    Ok((of_kind(b"JSON").ok_or("it has no JSON chunk")?, of_kind(b"BIN\0")))
}

fn check_version(version: &str) -> Result<(), ReadError> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("1") => Err("it is glTF 1, which only Assimp reads (try `--importer assimp`)".into()),
        _ => Err(format!("it is glTF {version}, and only version 2 is supported").into()),
    }
}

fn parse(json: &str) -> Result<Root, ReadError> {
    let explain = |error: serde_json::Error| match error.classify() {
        Category::Eof => damage::truncated("its JSON stops short"),
        Category::Data => format!("it is not valid glTF: {error}").into(),
        _ => format!("it is not valid JSON: {error}").into(),
    };
    // The slow way is taken only by the few files that need it.
    serde_json::from_str(json).or_else(|strict| {
        let mut document: Value = serde_json::from_str(json).map_err(explain)?;
        document.pointer("/asset/version").and_then(Value::as_str).map_or(Ok(()), check_version)?;
        simplify(&mut document);
        serde_json::from_value(document).map_err(|_| explain(strict))
    })
}

/// Rewrites what is valid but more than the `gltf` crate can parse.
fn simplify(document: &mut Value) {
    whole_numbers(document);
    for scene in objects(document, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in objects(document, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain_mut(|channel| channel.get_mut("target").is_none_or(aim_at_node));
        }
    }
}

fn objects<'a>(document: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    document.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// An integer may be written as `2.0`. The parser has bounded the depth of this recursion.
fn whole_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(whole_numbers),
        Value::Object(fields) => fields.values_mut().for_each(whole_numbers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = json!(number as u32);
            }
        }
    }
}

/// Makes a plain target of a `KHR_animation_pointer` to a node. False if the target is no node.
fn aim_at_node(target: &mut Value) -> bool {
    let pointer = target.pointer("/extensions/KHR_animation_pointer/pointer").and_then(Value::as_str);
    let plain = pointer.and_then(|pointer| {
        let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some(json!({ "node": node.parse::<u32>().ok()?, "path": path }))
    });
    if let Some(plain) = plain {
        *target = plain;
    }
    target.get("node").is_some()
}
