//! Finds and unpacks the files of a ZIP archive, within the memory budget.

use std::io::Read;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use super::ReadError;
use super::written_paths::spellings;
use crate::model::memory::MemoryBudget;

pub(super) struct Zip<Bytes: AsRef<[u8]>> {
    zip: ZipSliceArchive<Bytes>,
    /// Each entry's path, as [`normalized`] gives it.
    pub names: Vec<String>,
    /// The same in lower case.
    pub paths: Vec<String>,
    entries: Vec<(ZipArchiveEntryWayfinder, CompressionMethod)>,
}

impl<Bytes: AsRef<[u8]>> Zip<Bytes> {
    pub fn open(bytes: Bytes) -> Result<Self, ReadError> {
        let fault = |error: rawzip::Error| format!("it is truncated, or no ZIP archive: {error}");
        let zip = ZipArchive::from_slice(bytes).map_err(fault)?;
        let (mut names, mut entries) = (Vec::new(), Vec::new());
        for record in zip.entries() {
            let record = record.map_err(fault)?;
            names.push(normalized(&String::from_utf8_lossy(record.file_path().as_ref())));
            entries.push((record.wayfinder(), record.compression_method()));
        }
        let paths = names.iter().map(|name| name.to_lowercase()).collect();
        Ok(Self { zip, names, paths, entries })
    }

    /// As [`entry_at`](Self::entry_at), or else an entry with that file name.
    pub fn find(&self, url: &str) -> Option<usize> {
        let file_name = |path: &str| path.rsplit('/').next().filter(|name| !name.is_empty()).map(String::from);
        self.entry_at(url).or_else(|| {
            spellings(url).into_iter().find_map(|wanted| {
                let name = file_name(&wanted.to_lowercase())?;
                self.paths.iter().position(|path| file_name(path).as_ref() == Some(&name))
            })
        })
    }

    /// The entry at that path. Letter case decides only between entries that differ in nothing else.
    pub fn entry_at(&self, url: &str) -> Option<usize> {
        spellings(url).iter().map(|spelling| normalized(spelling)).find_map(|wanted| {
            let path = wanted.to_lowercase();
            let entries = (0..self.paths.len()).filter(|&index| self.paths[index] == path);
            entries.min_by_key(|&index| self.names[index] != wanted)
        })
    }

    pub fn read(&self, index: usize, budget: &MemoryBudget) -> Result<Vec<u8>, ReadError> {
        let size = self.entries[index].0.uncompressed_size_hint();
        budget.reserve(usize::try_from(size)?, 1)?;
        // Reading on to the end has the checksum tested.
        self.read_start(index, size + 1)
    }

    /// At most `length` bytes of an entry.
    pub fn read_start(&self, index: usize, length: u64) -> Result<Vec<u8>, ReadError> {
        let fault = |cause: &dyn std::fmt::Display| format!("cannot unpack {}: {cause}", self.names[index]);
        let (location, method) = self.entries[index];
        let entry = self.zip.get_entry(location).map_err(|error| fault(&error))?;
        let unpacked: Box<dyn Read> = match method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => return Err(fault(&format_args!("it is compressed with {method}, and only Deflate is read")).into()),
        };
        let mut bytes = Vec::new();
        entry.verifying_reader(unpacked).take(length).read_to_end(&mut bytes).map_err(|error| fault(&error))?;
        Ok(bytes)
    }
}

/// With forward slashes.
fn normalized(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").into()
}
