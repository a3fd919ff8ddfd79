//! Tells a truncated FBX from a whole one. `ufbx` may load part of a file without complaint.

use super::{BINARY_MAGIC, Fbx};
use crate::import::{ReadError, damage, text};

pub(super) fn check(bytes: &[u8]) -> Result<(), ReadError> {
    if bytes.starts_with(BINARY_MAGIC) {
        return records_end(bytes).ok_or_else(|| damage::truncated("it ends before its last record does"));
    }
    let has = |section: &[u8]| text::find(bytes, section).is_some();
    if !Fbx::has_signature(bytes) && !has(b"FBXHeaderExtension") && !has(b"Objects:") {
        return Err("it is not an FBX file".into());
    }
    damage::check_braces(bytes, &[b";"])?;
    // Version 5 has no connections.
    let has_last_part = [b"Connections:".as_slice(), b"Takes:"]
        .into_iter()
        .filter_map(|section| text::find(bytes, section))
        .any(|start| bytes[start..].contains(&b'}'));
    if has_last_part { Ok(()) } else { Err(damage::truncated("it ends before its connections")) }
}

/// Each top-level record begins with the offset of its end, and an offset of zero closes the list.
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
