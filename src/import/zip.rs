//! Finds and unpacks the files of a ZIP archive, within the memory budget.

use std::io::Read;

use flate2::read::DeflateDecoder;
use percent_encoding::percent_decode_str;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::ReadError;
use crate::model::memory::MemoryBudget;

pub(super) struct Zip<Bytes: AsRef<[u8]>> {
    zip: ZipSliceArchive<Bytes>,
    /// Each entry's path, as [`normalized`] gives it.
    pub paths: Vec<String>,
    entries: Vec<(ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl<Bytes: AsRef<[u8]>> Zip<Bytes> {
    pub fn open(bytes: Bytes) -> Result<Self, ReadError> {
        let fault = |error: rawzip::Error| format!("it is truncated, or no ZIP archive: {error}");
        let zip = ZipArchive::from_slice(bytes).map_err(fault)?;
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        for record in zip.entries() {
            let record = record.map_err(fault)?;
            paths.push(normalized(&String::from_utf8_lossy(record.file_path().as_ref())));
            entries.push((record.wayfinder(), record.compression_method()));
        }
        Ok(Self { zip, paths, entries })
    }

    /// The entry at that path from `folder`, which has its last slash, or else one with that file name.
    pub fn find(&self, folder: &str, url: &str) -> Option<usize> {
        let file_name = |path: &str| path.rsplit('/').next().filter(|name| !name.is_empty()).map(String::from);
        [normalized(url), normalized(&percent_decode_str(url).decode_utf8_lossy())].into_iter().find_map(|wanted| {
            let exact = self.paths.iter().position(|path| path.strip_prefix(folder) == Some(&wanted));
            let name = file_name(&wanted)?;
            exact.or_else(|| self.paths.iter().position(|path| file_name(path).as_ref() == Some(&name)))
        })
    }

    pub fn read(&self, index: usize, budget: &MemoryBudget) -> Result<Vec<u8>, ReadError> {
        let fault = |cause: &dyn std::fmt::Display| format!("cannot unpack {}: {cause}", self.paths[index]);
        let (location, method) = self.entries[index];
        let entry = self.zip.get_entry(location).map_err(|error| fault(&error))?;
        let size = location.uncompressed_size_hint();
        budget.reserve(usize::try_from(size)?, 1)?;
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
