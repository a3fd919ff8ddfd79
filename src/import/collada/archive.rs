//! Reads the document and the images of a ZAE file, which is a ZIP archive.

use std::io::Read;

use flate2::read::DeflateDecoder;
use percent_encoding::percent_decode_str;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::xml;
use crate::import::{ReadError, text};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{ImageData, RawImage};

pub(super) struct Archive<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    /// Each entry's path, as [`normalized`] gives it.
    paths: Vec<String>,
    entries: Vec<(ZipArchiveEntryWayfinder, CompressionMethod)>,
    /// The folder of the document, with its last slash.
    folder: String,
    budget: &'a MemoryBudget,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], budget: &'a MemoryBudget) -> Result<Self, ReadError> {
        let fault = |error: rawzip::Error| format!("it is truncated, or no ZIP archive: {error}");
        let zip = ZipArchive::from_slice(bytes).map_err(fault)?;
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        for record in zip.entries() {
            let record = record.map_err(fault)?;
            paths.push(normalized(&String::from_utf8_lossy(record.file_path().as_ref())));
            entries.push((record.wayfinder(), record.compression_method()));
        }
        Ok(Self { zip, paths, entries, folder: String::new(), budget })
    }

    /// The file that the manifest names, or else the first `.dae`.
    pub fn document(&mut self) -> Result<Vec<u8>, ReadError> {
        let mut named = None;
        if let Some(index) = self.find("manifest.xml") {
            let manifest = self.read_text(index)?;
            let manifest = xml::decode(&manifest);
            let tree = xml::Tree::parse(&manifest).map_err(|error| format!("its manifest.xml: {error}"))?;
            let url = tree.root().find("dae_root").map_or("", xml::Element::text);
            named = self.find(url.split('#').next().unwrap_or(url));
        }
        let first = || self.paths.iter().position(|path| path.ends_with(".dae") && !path.starts_with("__macosx/"));
        let index = named.or_else(first).ok_or("the archive holds no .dae file")?;
        let path = &self.paths[index];
        self.folder = path[..path.rfind('/').map_or(0, |slash| slash + 1)].into();
        self.read_text(index)
    }

    /// Images that the archive lacks stay as they are.
    pub fn read_images(&self, images: &mut [RawImage]) -> Result<(), ReadError> {
        for image in images.iter_mut().filter(|image| image.data == ImageData::External) {
            if let Some(index) = self.find(&image.name) {
                image.data = ImageData::Encoded(self.read(index)?);
            }
        }
        Ok(())
    }

    /// The entry at that path from the document, or else one with that file name.
    fn find(&self, url: &str) -> Option<usize> {
        let file_name = |path: &str| path.rsplit('/').next().filter(|name| !name.is_empty()).map(String::from);
        [normalized(url), normalized(&percent_decode_str(url).decode_utf8_lossy())].into_iter().find_map(|wanted| {
            let exact = self.paths.iter().position(|path| path.strip_prefix(&self.folder) == Some(&wanted));
            let name = file_name(&wanted)?;
            exact.or_else(|| self.paths.iter().position(|path| file_name(path).as_ref() == Some(&name)))
        })
    }

    fn read_text(&self, index: usize) -> Result<Vec<u8>, ReadError> {
        let bytes = self.read(index)?;
        Ok(text::decode_bom(&bytes).unwrap_or(bytes))
    }

    fn read(&self, index: usize) -> Result<Vec<u8>, ReadError> {
        let fault = |cause: &dyn std::fmt::Display| format!("cannot unpack {}: {cause}", self.paths[index]);
        let (location, method) = self.entries[index];
        let entry = self.zip.get_entry(location).map_err(|error| fault(&error))?;
        let size = location.uncompressed_size_hint();
        self.budget.reserve(usize::try_from(size)?, 1)?;
        let unpacked: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => return Err(fault(&format_args!("it is compressed with {method}, and only Deflate is read")).into()),
        };
        let mut bytes = Vec::new();
        // Reading on to the end has the checksum tested.
        entry.verifying_reader(unpacked).take(size + 1).read_to_end(&mut bytes).map_err(|error| fault(&error))?;
        Ok(bytes)
    }
}

/// In lower case, with forward slashes.
fn normalized(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_lowercase()
}
