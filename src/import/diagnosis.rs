//! Recognises truncated files, and archives or web pages under a model's name, so that the error can say so.

use memchr::memmem;

use super::error::ReadError;

/// What the bytes are, if they are plainly something other than a model.
pub(super) fn not_a_model(bytes: &[u8], extension: &str) -> Option<&'static str> {
    match bytes.trim_ascii_start() {
        [] => Some("empty"),
        // These formats are archives themselves.
        _ if ["3mf", "blend", "usdz", "zae"].contains(&extension) => None,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some("a ZIP archive, not a model (unpack it first)"),
        [b'R', b'a', b'r', b'!', ..] => Some("a RAR archive, not a model (unpack it first)"),
        [b'7', b'z', 0xBC, 0xAF, ..] => Some("a 7-Zip archive, not a model (unpack it first)"),
        [0x1F, 0x8B, ..] => Some("a gzip archive, not a model (unpack it first)"),
        _ => placeholder(bytes),
    }
}

/// What the bytes are, if a checkout or a download has left something else in the file's place.
pub(super) fn placeholder(bytes: &[u8]) -> Option<&'static str> {
    let start = bytes.trim_ascii_start();
    let start = start[..start.len().min(1024)].to_ascii_lowercase();
    let has = |tag: &[u8]| memmem::find(&start, tag).is_some();
    if start.starts_with(b"version https://git-lfs") {
        Some("a Git LFS pointer, not a model (run `git lfs pull`)")
    } else if start.starts_with(b"<") && (has(b"<!doctype html") || has(b"<html")) {
        Some("an HTML page, not a model (download the raw file)")
    } else {
        None
    }
}

/// The error for a file that ends too soon. `symptom` says how that shows.
pub(super) fn truncated(symptom: impl std::fmt::Display) -> ReadError {
    format!("the file is truncated: {symptom}").into()
}

/// Fails if text that is made of `{ }` blocks ends inside one. Each of `comments` starts a line comment.
pub(super) fn check_braces(text: &[u8], comments: &[&[u8]]) -> Result<(), ReadError> {
    let mut depth = 0isize;
    for line in text.split(|&byte| byte == b'\n' || byte == b'\r') {
        let mut quoted = false;
        for (position, byte) in line.iter().enumerate() {
            match byte {
                b'"' => quoted = !quoted,
                _ if quoted || byte.is_ascii_digit() => {}
                b'{' => depth += 1,
                b'}' => depth -= 1,
                _ if comments.iter().any(|comment| line[position..].starts_with(comment)) => break,
                _ => {}
            }
        }
    }
    if depth > 0 { Err(truncated("it ends inside a block")) } else { Ok(()) }
}
