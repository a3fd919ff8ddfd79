//! Recognises binary and ASCII FBX, and refuses a truncated file, of which `ufbx` may load a part in silence.

use std::borrow::Cow;

use memchr::memmem;

use crate::import::{ReadError, Source, diagnosis, text};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub(super) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(BINARY_MAGIC) || bytes.starts_with(b"; FBX")
}

/// The bytes to give `ufbx`, which takes no byte-order mark, and ends a comment only at a line feed.
pub(super) fn open<'a>(source: &'a Source) -> Result<Cow<'a, [u8]>, ReadError> {
    if source.raw_bytes().starts_with(BINARY_MAGIC) {
        records_end(source.raw_bytes()).ok_or_else(|| diagnosis::truncated("it ends before its last record does"))?;
        Ok(source.raw_bytes().into())
    } else {
        check_ascii(source.text_bytes())?;
        Ok(text::with_line_feeds(source.text_bytes().into()))
    }
}

fn check_ascii(bytes: &[u8]) -> Result<(), ReadError> {
    let has = |section: &[u8]| memmem::find(bytes, section).is_some();
    if !has_signature(bytes) && !has(b"FBXHeaderExtension") && !has(b"Objects:") {
        return Err("it is not an FBX file".into());
    }
    diagnosis::check_braces(bytes, &[b";"])?;
    // Version 5 has no connections.
    let has_last_section = [b"Connections:".as_slice(), b"Takes:"]
        .into_iter()
        .filter_map(|section| memmem::find(bytes, section))
        .any(|start| bytes[start..].contains(&b'}'));
    if has_last_section { Ok(()) } else { Err(diagnosis::truncated("it ends before its connections")) }
}

/// Each top-level record begins with the offset of its end, and an offset of zero closes the list.
/// None if the file ends before that.
fn records_end(bytes: &[u8]) -> Option<()> {
    let big_endian = *bytes.get(22)? != 0;
    let number = |at: usize, size: usize| {
        let digits = bytes.get(at..)?.get(..size)?.iter();
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        usize::try_from(if big_endian { digits.fold(0, append) } else { digits.rev().fold(0, append) }).ok()
    };
    let offset_size = if number(23, 4)? >= 7500 { 8 } else { 4 };
    let mut at = 27;
    loop {
        match number(at, offset_size)? {
            end if end > at => at = end,
            _ => return Some(()),
        }
    }
}
