//! Decodes text files that begin with a byte-order mark, their line ends, and the numbers in text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr_iter, memmem};

/// The text as UTF-8 without its byte-order mark; none if it has no mark.
///
/// Bytes that are not valid UTF-8 stay as they are, since replacing them could make two names one.
pub(super) fn decode_bom(bytes: &[u8]) -> Option<Vec<u8>> {
    let (encoding, bom_length) = Encoding::for_bom(bytes)?;
    let body = &bytes[bom_length..];
    if encoding == UTF_8 {
        return Some(body.to_vec());
    }
    Some(encoding.decode_without_bom_handling(body).0.into_owned().into_bytes())
}

/// Whether what [`decode_bom`] gave is text, and not binary data whose first bytes look like a mark.
pub(super) fn is_text(decoded: &[u8]) -> bool {
    // Some programs end a text with NUL or Ctrl-Z.
    let ([body @ .., 0 | 0x1A] | body) = decoded;
    let has_control_codes = body.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let was_malformed = memmem::find(body, "\u{FFFD}".as_bytes()).is_some();
    !has_control_codes && !was_malformed
}

/// A number as programs print it: also with a decimal comma, or as Microsoft's C library spells those that are not finite.
pub(super) fn number(word: &str) -> Option<f32> {
    word.parse().ok().or_else(|| match word.trim_start_matches(['-', '+']) {
        digits if digits.starts_with("1.#") || digits.starts_with("nan(") => Some(f32::NAN),
        _ => word.replacen(',', ".", 1).parse().ok(),
    })
}

/// The text with a line feed in place of each carriage return that stands alone, as on classic Mac OS.
pub(super) fn with_line_feeds(mut text: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    let lone: Vec<usize> = memchr_iter(b'\r', &text).filter(|&at| text.get(at + 1) != Some(&b'\n')).collect();
    for at in lone {
        text.to_mut()[at] = b'\n';
    }
    text
}
