//! Splits a `.gltf` or a GLB into its JSON document and its binary chunk.

use ::gltf::json::Root;

use super::json::{self, check_version};
use crate::import::{ReadError, Source, diagnosis};

pub(super) const MAGIC: &[u8] = b"glTF";

/// The document, its text, and the binary chunk if the file is a GLB that has one.
pub(super) fn open<'a>(source: &'a Source) -> Result<(Root, String, Option<&'a [u8]>), ReadError> {
    // Some exporters write names in a local code page, and some pad with zeros.
    let (text, binary) = if source.raw_bytes().starts_with(MAGIC) {
        let (json, binary) = split(source.raw_bytes())?;
        (String::from_utf8_lossy(json), binary)
    } else {
        (source.text(), None)
    };
    let text = text.trim_end_matches('\0');
    Ok((json::parse(text)?, text.into(), binary))
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ReadError> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| diagnosis::truncated("its header is incomplete"))?;
    check_version(&version.to_string())?;

    let mut chunks = Vec::new();
    let mut at = 12;
    while at + 8 <= length && chunks.len() < 2 {
        let chunk = word(at).and_then(|size| bytes.get(at + 8..)?.get(..size));
        let chunk = chunk.ok_or_else(|| match bytes.len() {
            present if present < length => diagnosis::truncated(format!("it has {present} of its {length} bytes")),
            _ => "a chunk is longer than the file".into(),
        })?;
        chunks.push((&bytes[at + 4..at + 8], chunk));
        at += 8 + chunk.len();
    }
    let of_kind = |wanted: &[u8]| chunks.iter().find(|(kind, _)| *kind == wanted).map(|&(_, chunk)| chunk);
    Ok((of_kind(b"JSON").ok_or("it has no JSON chunk")?, of_kind(b"BIN\0")))
}
