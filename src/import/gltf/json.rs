//! Parses glTF's JSON in one pass, and normalises what is valid but more than the `gltf` crate takes.
//!
//! Only one list item at a time is held as a [`Value`]. A whole document of them would take several
//! times the memory of the model.

use std::fmt;
use std::marker::PhantomData;

use ::gltf::json::Root;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::error::Category;
use serde_json::{Value, json};

use crate::import::{ReadError, diagnosis};

/// The node of a channel that targets something else, such as a material. Its path is not a known one.
pub(super) const NO_NODE: u32 = u32::MAX;

const GLTF_1: &str = "glTF 1, which only Assimp reads (try `--importer assimp`)";

/// The parts of the document that the reader uses.
pub(super) fn parse(text: &str) -> Result<Root, ReadError> {
    let Document(root) = serde_json::from_str(text).map_err(|error| match error.classify() {
        Category::Eof => diagnosis::truncated("its JSON stops short"),
        Category::Data => format!("it is not valid glTF 2: {error}").into(),
        _ => format!("it is not valid JSON: {error}").into(),
    })?;
    check_version(&root.asset.version)?;
    Ok(root)
}

pub(super) fn check_version(version: &str) -> Result<(), ReadError> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("1") => Err(format!("it is {GLTF_1}").into()),
        _ => Err(format!("it is glTF {version}, and only version 2 is supported").into()),
    }
}

struct Document(Root);

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(DocumentVisitor)
    }
}

struct DocumentVisitor;

impl<'de> Visitor<'de> for DocumentVisitor {
    type Value = Document;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Document, A::Error> {
        let mut root = Root::default();
        let mut asset = None;
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "accessors" => root.accessors = map.next_value_seed(List::plain())?,
                "animations" => root.animations = map.next_value_seed(List::with(resolve_pointers))?,
                "asset" => asset = Some(map.next_value()?),
                "buffers" => root.buffers = map.next_value_seed(List::plain())?,
                "bufferViews" => root.buffer_views = map.next_value_seed(List::plain())?,
                "extensions" => root.extensions = serde_json::from_value(map.next_value()?).ok(),
                "extensionsRequired" => root.extensions_required = map.next_value()?,
                "extensionsUsed" => root.extensions_used = map.next_value()?,
                "images" => root.images = map.next_value_seed(List::plain())?,
                "materials" => root.materials = map.next_value_seed(List::plain())?,
                "meshes" => root.meshes = map.next_value_seed(List::plain())?,
                "nodes" => root.nodes = map.next_value_seed(List::plain())?,
                "samplers" => root.samplers = map.next_value_seed(List::plain())?,
                "scene" => root.scene = default_scene(map.next_value()?)?,
                "scenes" => root.scenes = map.next_value_seed(List::with(add_missing_nodes))?,
                "skins" => root.skins = map.next_value_seed(List::plain())?,
                "textures" => root.textures = map.next_value_seed(List::plain())?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        root.asset = asset.ok_or_else(|| Error::missing_field("asset"))?;
        Ok(Document(root))
    }
}

/// Parses a top-level list, and normalises each item before it becomes a `T`.
struct List<T> {
    normalise: fn(&mut Value),
    item: PhantomData<T>,
}

impl<T> List<T> {
    fn with(normalise: fn(&mut Value)) -> Self {
        Self { normalise, item: PhantomData }
    }

    fn plain() -> Self {
        Self::with(|_| {})
    }
}

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for List<T> {
    type Value = Vec<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for List<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(mut item) = list.next_element()? {
            (self.normalise)(&mut item);
            items.push(from_value(item)?);
        }
        Ok(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, _: A) -> Result<Vec<T>, A::Error> {
        Err(keyed_by_name())
    }
}

fn default_scene<T: DeserializeOwned, E: Error>(scene: Value) -> Result<T, E> {
    if scene.is_string() { Err(keyed_by_name()) } else { from_value(scene) }
}

/// The version may come later in the file than the first thing that shows it.
fn keyed_by_name<E: Error>() -> E {
    E::custom(format!("its objects are keyed by name, as in {GLTF_1}"))
}

fn from_value<T: DeserializeOwned, E: Error>(mut value: Value) -> Result<T, E> {
    floats_to_integers(&mut value);
    serde_json::from_value(value).map_err(E::custom)
}

/// An integer may be written as `2.0`. The parser has bounded the depth of this recursion.
fn floats_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(floats_to_integers),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = json!(number as u32);
            }
        }
    }
}

/// An empty scene need not list its nodes.
fn add_missing_nodes(scene: &mut Value) {
    if let Value::Object(scene) = scene {
        scene.entry("nodes").or_insert(json!([]));
    }
}

/// Makes a plain target of each `KHR_animation_pointer` to a node, and gives [`NO_NODE`] to the other channels without one.
fn resolve_pointers(animation: &mut Value) {
    let Some(Value::Array(channels)) = animation.get_mut("channels") else { return };
    for target in channels.iter_mut().filter_map(|channel| channel.get_mut("target")) {
        if let Some(plain) = pointer_target(target) {
            *target = plain;
        }
        let is_pointer_to_more = target["path"].as_str().is_some_and(|path| path.contains('/'));
        if target.get("node").is_none() || is_pointer_to_more {
            *target = json!({ "node": NO_NODE, "path": "pointer" });
        }
    }
}

fn pointer_target(target: &Value) -> Option<Value> {
    let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str()?;
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some(json!({ "node": node.parse::<u32>().ok()?, "path": path }))
}
