//! Reads what Assimp ignores of a 3MF archive: its unit, and whether its meshes lie in several parts.

use quick_xml::events::Event;

use crate::import::zip::Zip;

/// The unit is an attribute of the first element.
const HEAD_BYTES: u64 = 64 << 10;

/// In metres; none if the file states none.
pub(super) fn unit(bytes: &[u8]) -> Option<f32> {
    let zip = Zip::open(bytes).ok()?;
    // The other parts lie in folders below the root part.
    let root_part = model_parts(&zip).min_by_key(|&part| zip.paths[part].len())?;
    let head = zip.read_start(root_part, HEAD_BYTES).ok()?;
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
    Zip::open(bytes).is_ok_and(|zip| model_parts(&zip).count() > 1)
}

fn model_parts(zip: &Zip<&[u8]>) -> impl Iterator<Item = usize> {
    (0..zip.paths.len()).filter(|&entry| zip.paths[entry].ends_with(".model"))
}
