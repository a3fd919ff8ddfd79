//! Checked access to the indices and enums of a glTF document.

use ::gltf::json::Index;
use ::gltf::json::validation::Checked;
use serde_json::Value;

use crate::import::ReadError;

/// What `index` refers to. `what` names the kind of thing for the error.
pub(super) fn get<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, ReadError> {
    Ok(list.get(index.value()).ok_or_else(|| format!("{what} {index} does not exist"))?)
}

/// The value of an enum, if it is one that glTF defines.
pub(super) fn known<T: Copy>(value: &Checked<T>) -> Option<T> {
    if let Checked::Valid(value) = value { Some(*value) } else { None }
}

/// The value as an index into a list of `count` things. It may be written as `2.0`.
pub(super) fn index_below(value: &Value, count: usize) -> Option<usize> {
    let index = value.as_f64().filter(|index| index.fract() == 0.0 && (0.0..count as f64).contains(index));
    index.map(|index| index as usize)
}
