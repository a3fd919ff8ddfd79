//! Checked access to the indices and enums of a glTF document.

use ::gltf::json::Index;
use ::gltf::json::validation::Checked;

use crate::import::ReadError;

/// What `index` refers to. `what` names the kind of thing for the error.
pub(super) fn get<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, ReadError> {
    Ok(list.get(index.value()).ok_or_else(|| format!("{what} {index} does not exist"))?)
}

/// The value of an enum, if it is one that glTF defines.
pub(super) fn known<T: Copy>(value: &Checked<T>) -> Option<T> {
    if let Checked::Valid(value) = value { Some(*value) } else { None }
}
