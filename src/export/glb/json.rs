//! Reads and changes glTF JSON that may have any shape, without a panic.

use serde_json::Value;

/// A whole number that is not negative. It may be written as `2.0`.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|number| number as usize)
}

/// Empty if the value is not a list.
pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The item of `list` that `reference` numbers, or null.
pub(super) fn item<'a>(list: &'a Value, reference: &Value) -> &'a Value {
    index(reference).map_or(&Value::Null, |index| &list[index])
}

/// Adds to a list, or starts one, and returns the item's index.
pub(super) fn push(list: &mut Value, item: Value) -> usize {
    if let Value::Array(items) = list {
        items.push(item);
        return items.len() - 1;
    }
    *list = vec![item].into();
    0
}

/// Takes a key out of an object, and returns its value or null.
pub(super) fn remove(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|object| object.remove(key)).unwrap_or_default()
}

/// Takes an extension from its owner, and returns it or null.
pub(super) fn remove_extension(owner: &mut Value, name: &str) -> Value {
    let removed = owner.get_mut("extensions").map(|extensions| remove(extensions, name)).unwrap_or_default();
    if !removed.is_null() && owner["extensions"].as_object().is_some_and(|rest| rest.is_empty()) {
        remove(owner, "extensions");
    }
    removed
}

/// Copies those of `keys` that `from` has to the object `to`.
pub(super) fn copy_keys(from: &Value, to: &mut Value, keys: &[&str]) {
    for &key in keys {
        if let Some(value) = from.get(key) {
            to[key] = value.clone();
        }
    }
}

/// Visits each value at a path such as `nodes/*/skin`, where `*` is every item of a list or an object.
pub(super) fn for_each(value: &mut Value, path: &str, visit: &mut dyn FnMut(&mut Value)) {
    if path.is_empty() {
        return visit(value);
    }
    let (key, rest) = path.split_once('/').unwrap_or((path, ""));
    match (key, value) {
        ("*", Value::Array(items)) => items.iter_mut().for_each(|item| for_each(item, rest, visit)),
        ("*", Value::Object(fields)) => fields.values_mut().for_each(|field| for_each(field, rest, visit)),
        (_, value) => value.get_mut(key).into_iter().for_each(|field| for_each(field, rest, visit)),
    }
}
