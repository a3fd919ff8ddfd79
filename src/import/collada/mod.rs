//! The reader of Collada 1.4 and 1.5, plain or zipped.

mod archive;
mod arrays;
mod bake;
mod clips;
mod curves;
mod document;
mod geometry;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod skins;
mod targets;
mod transforms;
mod xml;

use memchr::memmem;

use super::{ReadError, Reader, Source};
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawModel;
use archive::Archive;
use document::Document;
use nodes::Hierarchy;

pub(super) struct Collada;

impl Collada {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.trim_ascii_start().starts_with(b"<")
            && memmem::find(&bytes[..bytes.len().min(1024)], b"<COLLADA").is_some()
    }
}

impl Reader for Collada {
    fn extensions(&self) -> &[&str] {
        &["dae", "zae"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        let budget = MemoryBudget::new(source.raw_bytes().len());
        if source.extension() != "zae" || Self::has_signature(source.bytes()) {
            return read(source.text_bytes(), &budget);
        }
        let mut archive = Archive::open(source.raw_bytes(), &budget)?;
        let mut raw = read(&archive.document()?, &budget)?;
        archive.read_images(&mut raw.images)?;
        Ok(raw)
    }
}

fn read(bytes: &[u8], budget: &MemoryBudget) -> Result<RawModel, ReadError> {
    let text = xml::decode(bytes);
    budget.reserve(memchr::memchr_iter(b'<', bytes).count(), xml::ELEMENT_BYTES)?;
    let tree = xml::Tree::parse(&text)?;
    let document = Document::new(&tree, budget)?;
    let mut raw = RawModel::default();
    let hierarchy = Hierarchy::read(&document, &mut raw.nodes)?;
    let morphs = meshes::read(&document, &hierarchy, &mut raw)?;
    raw.clips = clips::read(&document, &hierarchy, &morphs)?;
    if raw.meshes.is_empty() && raw.clips.is_empty() && !hierarchy.has_joints() {
        let cause = document.into_findings().first().map(|finding| format!(" ({})", finding.message));
        return Err(format!("it holds no triangles, joints or clips{}", cause.unwrap_or_default()).into());
    }
    raw.findings = document.into_findings();
    Ok(raw)
}
