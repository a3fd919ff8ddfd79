//! Copies elements of a document's accessors as they are stored.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::export::glb::document::{Component, Document, Target};
use crate::export::glb::json::{copy_keys, index, item};

/// Adds a vertex attribute that has these elements of another. None if that one cannot be read.
pub(super) fn gather(document: &mut Document, reference: &Value, vertices: &[u32]) -> Option<usize> {
    let source = item(&document.json["accessors"], reference);
    let mut bytes = elements(document, source, vertices)?;
    if index(&source["componentType"]) == Some(f32::CODE as usize) {
        let numbers = bytes.as_chunks_mut().0.iter_mut();
        numbers.filter(|number| !f32::from_le_bytes(**number).is_finite()).for_each(|number| *number = [0; 4]);
    }
    let mut accessor = json!({ "count": vertices.len() });
    copy_keys(source, &mut accessor, &["componentType", "type", "normalized", "name", "extras"]);
    let stride = element_size(source)?.next_multiple_of(4);
    let view = document.view(&bytes, Some(Target::Vertices));
    document.json["bufferViews"][view]["byteStride"] = stride.into();
    accessor["bufferView"] = view.into();
    Some(document.push("accessors", accessor))
}

/// The wanted elements, each padded to a multiple of four bytes.
pub(super) fn elements(document: &Document, accessor: &Value, wanted: &[u32]) -> Option<Vec<u8>> {
    let (size, count) = (element_size(accessor)?, index(&accessor["count"])?);
    let dense = match accessor.get("bufferView") {
        Some(_) => Some(Elements::of(document, accessor, size)?),
        None => None,
    };
    let sparse = sparse_elements(document, &accessor["sparse"], size)?;
    let mut bytes = Vec::new();
    for element in wanted.iter().map(|&element| element as usize) {
        let end = bytes.len() + size.next_multiple_of(4);
        match (sparse.get(&element), &dense) {
            _ if element >= count => return None,
            (Some(&value), _) => bytes.extend(value),
            (None, Some(dense)) => bytes.extend(dense.get(element)?),
            (None, None) => {}
        }
        bytes.resize(end, 0);
    }
    Some(bytes)
}

fn sparse_elements<'a>(document: &'a Document, sparse: &Value, size: usize) -> Option<HashMap<usize, &'a [u8]>> {
    let Some(count) = index(&sparse["count"]) else { return Some(HashMap::new()) };
    let indices = Elements::of(document, &sparse["indices"], component_size(&sparse["indices"])?)?;
    let values = Elements::of(document, &sparse["values"], size)?;
    let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte));
    (0..count).map(|entry| Some((number(indices.get(entry)?), values.get(entry)?))).collect()
}

struct Elements<'a> {
    bytes: &'a [u8],
    size: usize,
    stride: usize,
}

impl<'a> Elements<'a> {
    /// `owner` names a buffer view and an offset in it.
    fn of(document: &'a Document, owner: &Value, size: usize) -> Option<Self> {
        let view = item(&document.json["bufferViews"], &owner["bufferView"]);
        let bytes = document.buffer.get(index(&view["byteOffset"])?..)?.get(..index(&view["byteLength"])?)?;
        let stride = index(&view["byteStride"]).unwrap_or(0).max(size);
        Some(Self { bytes: bytes.get(index(&owner["byteOffset"]).unwrap_or(0)..)?, size, stride })
    }

    fn get(&self, element: usize) -> Option<&'a [u8]> {
        self.bytes.get(element.checked_mul(self.stride)?..)?.get(..self.size)
    }
}

/// None for the smaller matrices, whose columns may be padded.
fn element_size(accessor: &Value) -> Option<usize> {
    let width = match accessor["type"].as_str()? {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        _ => return None,
    };
    Some(width * component_size(accessor)?)
}

fn component_size(owner: &Value) -> Option<usize> {
    // OpenGL's numbers for bytes, shorts, and unsigned integers and floats.
    match index(&owner["componentType"])? {
        5120 | 5121 => Some(1),
        5122 | 5123 => Some(2),
        5125 | 5126 => Some(4),
        _ => None,
    }
}
