//! The names that are given to what has none, or has one that is taken.

/// For a clip that its file leaves nameless.
pub(crate) fn default_clip_name(index: usize) -> String {
    format!("clip {index}")
}

/// The first of `wanted`, `wanted 2`, `wanted 3` and so on that is not taken.
pub(crate) fn unique_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted} {number}");
    }
    name
}
