//! Text as editors save it, and as terminals can show it.

use std::borrow::Cow;

/// The bytes as they are, unless they begin with a byte-order mark: then as UTF-8 without it.
pub(super) fn without_mark(bytes: Cow<[u8]>) -> Cow<[u8]> {
    let from_utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units).into_bytes().into()
    };
    match &*bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest.to_vec().into(),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => bytes,
    }
}

/// Where `needle`, which is not empty, first occurs.
pub(super) fn find(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    bytes.windows(needle.len()).position(|window| window == needle)
}

/// The text with control characters spelled out, so that it stays one line and cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    shown
}
