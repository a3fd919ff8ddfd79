//! Reads what Assimp ignores of a 3MF archive: its unit, and whether its meshes lie in several parts.

use std::io::Read;

use flate2::read::DeflateDecoder;
use quick_xml::events::Event;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

/// The unit is an attribute of the first element.
const HEAD_BYTES: u64 = 64 << 10;

/// In metres; none if the file states none.
pub(super) fn unit(bytes: &[u8]) -> Option<f32> {
    let archive = ZipArchive::from_slice(bytes).ok()?;
    let parts = archive.entries().map_while(Result::ok).filter(is_model_part);
    // The other parts lie in folders below the root part.
    let root_part = parts.min_by_key(|part| part.file_path().as_ref().len())?;
    let entry = archive.get_entry(root_part.wayfinder()).ok()?;
    let mut head = Vec::new();
    match root_part.compression_method() {
        CompressionMethod::STORE => entry.data().take(HEAD_BYTES).read_to_end(&mut head).ok()?,
        _ => DeflateDecoder::new(entry.data()).take(HEAD_BYTES).read_to_end(&mut head).ok()?,
    };
    let mut reader = quick_xml::Reader::from_reader(&head[..]);
    let model = loop {
        match reader.read_event().ok()? {
            Event::Start(element) => break element,
            Event::Eof => return None,
            _ => {}
        }
    };
    match &*model.try_get_attribute("unit").ok()??.value {
        b"micron" => Some(1e-6),
        b"millimeter" => Some(0.001),
        b"centimeter" => Some(0.01),
        b"inch" => Some(0.0254),
        b"foot" => Some(0.3048),
        b"meter" => Some(1.0),
        _ => None,
    }
}

/// Whether meshes may lie outside the root part, which is all that Assimp reads.
pub(super) fn has_several_parts(bytes: &[u8]) -> bool {
    let Ok(archive) = ZipArchive::from_slice(bytes) else { return false };
    archive.entries().map_while(Result::ok).filter(is_model_part).count() > 1
}

fn is_model_part(entry: &ZipFileHeaderRecord) -> bool {
    entry.file_path().as_ref().to_ascii_lowercase().ends_with(b".model")
}
