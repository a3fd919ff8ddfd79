//! Reads the document and the images of a ZAE file, which is a ZIP archive.

use super::xml;
use crate::import::written_paths::join;
use crate::import::zip::Zip;
use crate::import::{ReadError, text};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{ImageData, RawImage};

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
    pub fn read_images(&self, images: &mut [RawImage]) -> Result<(), ReadError> {
        for image in images.iter_mut().filter(|image| image.data == ImageData::External) {
            if let Some(index) = self.zip.find(&join(&self.document_path, &image.name)) {
                image.data = ImageData::Encoded(self.zip.read(index, self.budget)?);
            }
        }
        Ok(())
    }

    fn read_text(&self, index: usize) -> Result<Vec<u8>, ReadError> {
        let bytes = self.zip.read(index, self.budget)?;
        Ok(text::decode_bom(&bytes).unwrap_or(bytes))
    }
}
