//! Reads the document and the images of a ZAE file, which is a ZIP archive.

use super::xml;
use crate::import::faults::Faults;
use crate::import::written_paths::join;
use crate::import::zip::Zip;
use crate::import::{ReadError, text};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{ImageData, RawModel};

pub(super) struct Archive<'a> {
    zip: Zip<&'a [u8]>,
    document_path: String,
    budget: &'a MemoryBudget,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], budget: &'a MemoryBudget) -> Result<Self, ReadError> {
        Ok(Self { zip: Zip::open(bytes)?, document_path: String::new(), budget })
    }

    /// The file that the manifest names, or else the first `.dae`.
    pub fn document(&mut self) -> Result<Vec<u8>, ReadError> {
        let mut named = None;
        if let Some(index) = self.zip.find("manifest.xml") {
            let manifest = self.read_text(index)?;
            let manifest = xml::decode(&manifest);
            let tree = xml::Tree::parse(&manifest).map_err(|error| format!("its manifest.xml: {error}"))?;
            let url = tree.root().find("dae_root").map_or("", xml::Element::text);
            named = self.zip.find(url.split('#').next().unwrap_or(url));
        }
        let first = || self.zip.paths.iter().position(|path| path.ends_with(".dae") && !path.starts_with("__macosx/"));
        let index = named.or_else(first).ok_or("the archive holds no .dae file")?;
        self.document_path.clone_from(&self.zip.names[index]);
        self.read_text(index)
    }

    /// Images that the archive lacks stay as they are.
    pub fn read_images(&self, raw: &mut RawModel) -> Result<(), ReadError> {
        let faults = Faults::default();
        for image in raw.images.iter_mut().filter(|image| image.data == ImageData::External) {
            let path = join(&self.document_path, &image.name);
            let Some(index) = self.zip.find(&path) else { continue };
            if self.zip.entry_at(&path).is_none() {
                faults.warn_moved(&image.name, &self.zip.names[index]);
            }
            image.data = ImageData::Encoded(self.zip.read(index, self.budget)?);
        }
        raw.findings.extend(faults.take_findings());
        Ok(())
    }

    fn read_text(&self, index: usize) -> Result<Vec<u8>, ReadError> {
        let bytes = self.zip.read(index, self.budget)?;
        Ok(text::decode_bom(&bytes).unwrap_or(bytes))
    }
}
