//! Writes small glTF files.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use rigview::glam::Mat4;
use rigview::import::{ImportError, Importer};
use rigview::model::Model;
use serde_json::{Value, json};

/// The JSON, to change at will, and the one buffer.
#[derive(Clone)]
pub struct Document {
    pub json: Value,
    pub buffer: Vec<u8>,
}

/// A type that accessors can hold.
pub trait Component: Pod {
    const CODE: u32;
}

macro_rules! components {
    ($($type:ty = $code:literal),*) => { $(impl Component for $type { const CODE: u32 = $code; })* };
}
components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, f32 = 5126);

impl Document {
    pub fn new(json: Value) -> Self {
        Self { json, buffer: Vec::new() }
    }

    /// Adds to a top-level list, and returns the index there.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Component, const N: usize>(&mut self, elements: &[[T; N]]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": T::CODE, "type": shape, "count": elements.len() }),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Returns the new accessor, to change.
    pub fn set_attribute<T: Component, const N: usize>(&mut self, name: &str, elements: &[[T; N]]) -> &mut Value {
        let accessor = self.accessor(elements);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    pub fn set_bind_matrices(&mut self, matrices: [Mat4; 2]) {
        self.json["skins"][0]["inverseBindMatrices"] =
            self.accessor(&matrices.map(|matrix| matrix.to_cols_array())).into();
    }

    /// Of the first clip's first sampler.
    pub fn set_keys<const N: usize>(&mut self, times: &[f32], values: &[[f32; N]]) {
        let (input, output) = (self.accessor(times.as_chunks::<1>().0), self.accessor(values));
        self.json["animations"][0]["samplers"][0] = json!({ "input": input, "output": output });
    }

    /// Gives the primitive a material whose base colour is the image at `uri`.
    pub fn set_texture(&mut self, uri: &str) {
        self.json["images"] = json!([{ "uri": uri }]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        self.primitive()["material"] = 0.into();
    }

    /// The text of a `.gltf` whose buffer lies at `uri`.
    pub fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        format!("{json:#}")
    }

    pub fn text(&self) -> String {
        self.text_with(&data_uri(&self.buffer))
    }

    pub fn try_load(&self) -> Result<Model, ImportError> {
        Importer::default().load_bytes("made.gltf", self.text().as_bytes())
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        self.try_load().unwrap()
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}
