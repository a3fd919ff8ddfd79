//! Builds a GLB's JSON and its one buffer.

use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

use super::json::{push, remove};
use crate::export::Cause;

/// What a buffer view is bound as, by OpenGL's number.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Vertices = 34962,
    Indices = 34963,
}

/// A type of number, with OpenGL's number for it.
pub(super) trait Component: Pod {
    const CODE: u32;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

/// Its methods that add something return the index that glTF knows it by.
#[derive(Default)]
pub(super) struct Document {
    pub json: Value,
    pub warnings: Vec<String>,
    /// Its length is a multiple of four.
    pub buffer: Vec<u8>,
}

impl Document {
    /// Adds to one of the file's lists. glTF allows no empty one, so each starts with its first item.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    /// As [`push`](Self::push), unless an equal item is there already.
    pub fn push_once(&mut self, list: &str, item: Value) -> usize {
        let known = self.json[list].as_array().and_then(|items| items.iter().position(|known| *known == item));
        known.unwrap_or_else(|| self.push(list, item))
    }

    /// Gives `owner` an extension, and declares it.
    pub fn add_extension(&mut self, owner: &mut Value, extension: &str, contents: Value) {
        self.push_once("extensionsUsed", extension.into());
        owner["extensions"][extension] = contents;
    }

    /// For the extensions that nothing has any more.
    pub fn undeclare_extensions(&mut self, is_gone: impl Fn(&str) -> bool) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            let Some(Value::Array(names)) = self.json.get_mut(list) else { continue };
            names.retain(|name| !name.as_str().is_some_and(&is_gone));
            if names.is_empty() {
                remove(&mut self.json, list);
            }
        }
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = json!(target as u32);
        }
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor whose items are `width` of `numbers` each.
    pub fn accessor<T: Component>(&mut self, numbers: &[T], width: usize, target: Option<Target>) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let (view, count) = (self.view(bytemuck::cast_slice(numbers), target), numbers.len() / width);
        self.push("accessors", json!({ "bufferView": view, "componentType": T::CODE, "type": kind, "count": count }))
    }

    /// A vertex attribute of floats.
    pub fn attribute<T: Pod>(&mut self, values: &[T]) -> usize {
        self.accessor::<f32>(bytemuck::cast_slice(values), size_of::<T>() / size_of::<f32>(), Some(Target::Vertices))
    }

    /// A vertex attribute that is mostly zero, stored sparsely if that is smaller.
    pub fn deltas(&mut self, values: &[Vec3]) -> usize {
        // A sparse accessor may not be empty, so the first is always there.
        let entries = (0u32..).zip(values).filter(|&(index, &value)| index == 0 || value != Vec3::ZERO);
        let (indices, kept): (Vec<u32>, Vec<Vec3>) = entries.unzip();
        if 2 * kept.len() > values.len() {
            return self.attribute(values);
        }
        let sparse = json!({
            "count": kept.len(),
            "indices": { "bufferView": self.view(bytemuck::cast_slice(&indices), None), "componentType": u32::CODE },
            "values": { "bufferView": self.view(bytemuck::cast_slice(&kept), None) },
        });
        self.push(
            "accessors",
            json!({ "componentType": f32::CODE, "type": "VEC3", "count": values.len(), "sparse": sparse }),
        )
    }

    /// States an accessor's range, which glTF wants for positions and times.
    pub fn set_bounds(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        let accessor = &mut self.json["accessors"][accessor];
        (accessor["min"], accessor["max"]) = (json!(min), json!(max));
    }

    /// The file's bytes: all up to the buffer, and the buffer.
    pub fn into_glb(mut self) -> Result<[Vec<u8>; 2], Cause> {
        let mut buffer = remove(&mut self.json, "buffers")[0].clone();
        if !self.buffer.is_empty() {
            buffer["byteLength"] = self.buffer.len().into();
            self.push("buffers", buffer);
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let binary_chunk = if self.buffer.is_empty() { 0 } else { 8 + self.buffer.len() };
        let length = u32::try_from(20 + text.len() + binary_chunk)
            .map_err(|_| Cause::Unfit("a GLB holds at most 4 GiB".into()))?;

        let word = |number: usize| (number as u32).to_le_bytes();
        let mut start = [*b"glTF", word(2), length.to_le_bytes(), word(text.len()), *b"JSON"].concat();
        start.extend(text);
        if !self.buffer.is_empty() {
            start.extend([word(self.buffer.len()), *b"BIN\0"].concat());
        }
        Ok([start, self.buffer])
    }
}
