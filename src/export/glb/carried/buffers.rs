//! Packs the bytes behind a document's buffer views into one buffer.

use serde_json::{Value, json};

use crate::export::glb::document::Document;
use crate::export::glb::json::{copy_keys, for_each, index, items, remove, remove_extension};
use crate::model::carried::GltfDocument;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Moves the source's data into the document's buffer, and decompresses what meshoptimizer compressed.
pub(super) fn merge(document: &mut Document, source: &GltfDocument) -> Result<(), String> {
    let mut buffers: Vec<&[u8]> = source.buffers.iter().map(Vec::as_slice).collect();
    for (&view, bytes) in &source.decompressed_views {
        if let Some(view) = document.json.get_mut("bufferViews").and_then(|views| views.get_mut(view)) {
            (view["buffer"], view["byteOffset"]) = (buffers.len().into(), 0.into());
            view["byteLength"] = bytes.len().into();
            MESHOPT.iter().for_each(|name| _ = remove_extension(view, name));
            buffers.push(bytes);
        }
    }
    let is_compressed = |view: &Value| MESHOPT.iter().any(|name| !view["extensions"][name].is_null());
    if let Some(view) = items(&document.json["bufferViews"]).iter().position(is_compressed) {
        return Err(format!("its buffer view {view} cannot be decompressed"));
    }
    if !source.decompressed_views.is_empty() {
        document.warn("the source's meshopt compression is not kept, so the file is larger".into());
    }
    document.undeclare_extensions(|name| MESHOPT.contains(&name));
    document.buffer =
        pack(&mut document.json, &buffers).map_err(|view| format!("its buffer view {view} cannot be read"))?;

    let mut old = remove(&mut document.json, "buffers");
    for_each(&mut old, "*", &mut |buffer| MESHOPT.iter().for_each(|name| _ = remove_extension(buffer, name)));
    let mut buffer = json!({});
    copy_keys(&old[0], &mut buffer, &["name", "extras", "extensions"]);
    document.push("buffers", buffer);
    if items(&old).iter().skip(1).any(|buffer| buffer.get("extras").or(buffer.get("extensions")).is_some()) {
        document.warn("the buffers become one, which has the extras and extensions of only the first".into());
    }
    Ok(())
}

/// Drops the bytes that no view covers any more.
pub(super) fn compact(document: &mut Document) {
    document.buffer = pack(&mut document.json, &[&document.buffer]).expect("every view lies in the one buffer");
}

/// The bytes that the views cover, each once, with the views changed to match. Fails with a view that is out of range.
fn pack(json: &mut Value, buffers: &[&[u8]]) -> Result<Vec<u8>, usize> {
    let range = |view: &Value| {
        let (buffer, start) = (index(&view["buffer"])?, index(&view["byteOffset"]).unwrap_or(0));
        let end = start.checked_add(index(&view["byteLength"])?)?;
        (end <= buffers.get(buffer)?.len()).then_some((buffer, start, end))
    };
    let mut ranges = Vec::new();
    for (number, view) in items(&json["bufferViews"]).iter().enumerate() {
        ranges.push((range(view).ok_or(number)?, number));
    }
    ranges.sort_unstable();

    let mut packed = Vec::new();
    // The buffer and the place in it that the end of `packed` was copied from.
    let mut copied = None;
    for ((buffer, start, end), number) in ranges {
        let from = match copied {
            Some((last_buffer, last_end)) if last_buffer == buffer && start < last_end => last_end,
            _ => {
                // Accessors are aligned within the buffer, not within the view.
                packed.resize(packed.len().next_multiple_of(4) + start % 4, 0);
                start
            }
        };
        let view = &mut json["bufferViews"][number];
        (view["buffer"], view["byteOffset"]) = (0.into(), (packed.len() - (from - start)).into());
        packed.extend(&buffers[buffer][from..end.max(from)]);
        copied = Some((buffer, end.max(from)));
    }
    packed.resize(packed.len().next_multiple_of(4), 0);
    Ok(packed)
}
