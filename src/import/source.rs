//! The file that a reader is given, and its access to the files that it names.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::{ReadError, describe};
use super::faults::Faults;
use super::file_finder::{FileFinder, Found};
use super::{diagnosis, text};
use crate::model::raw::{ImageData, RawImage};
use crate::model::{Finding, limits};
use crate::paths;

/// A file that is being read, and the way to the files that it names.
pub struct Source<'a> {
    path: &'a Path,
    raw_bytes: Cow<'a, [u8]>,
    /// The bytes as UTF-8, if they begin with a byte-order mark. Made when first asked for.
    decoded: OnceCell<Option<Vec<u8>>>,
    /// Whether `decoded` is text.
    is_text: OnceCell<bool>,
    /// None for a file in memory.
    finder: Option<FileFinder>,
    files_read: RefCell<Vec<PathBuf>>,
    /// For each missing image that one of another name stands in for, that one.
    substitutes: RefCell<BTreeMap<String, String>>,
    /// The first file that was not read because the source is confined.
    refused: OnceCell<PathBuf>,
}

impl<'a> Source<'a> {
    pub(super) fn open(path: &'a Path) -> io::Result<Self> {
        let source = Self::new(path, read_file(path)?.into(), Some(FileFinder::beside_file(path)));
        source.note_read(path.into());
        Ok(source)
    }

    /// A folder has no bytes of its own, only neighbours: the files in it.
    pub(super) fn folder(path: &'a Path) -> Self {
        Self::new(path, Cow::default(), Some(FileFinder::in_folder(path)))
    }

    pub(super) fn in_memory(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self::new(path, bytes.into(), None)
    }

    fn new(path: &'a Path, raw_bytes: Cow<'a, [u8]>, finder: Option<FileFinder>) -> Self {
        Self {
            path,
            raw_bytes,
            decoded: OnceCell::new(),
            is_text: OnceCell::new(),
            finder,
            files_read: RefCell::default(),
            substitutes: RefCell::default(),
            refused: OnceCell::new(),
        }
    }

    /// With `yes`, no neighbour outside the file's folder is read.
    pub(super) fn confined(mut self, yes: bool) -> Self {
        if let Some(finder) = &mut self.finder {
            finder.confined = yes;
        }
        self
    }

    pub(super) fn is_confined(&self) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.confined)
    }

    /// The first file that the model named outside its folder, if the source is confined.
    pub(super) fn refused(&self) -> Option<PathBuf> {
        self.refused.get().cloned()
    }

    /// The neighbours read so far that lie outside the file's folder, with links followed.
    pub(super) fn outside_files(&self) -> BTreeSet<PathBuf> {
        let files = self.files_read.borrow();
        let neighbours = files.iter().filter(|path| *path != self.path);
        neighbours.filter_map(|path| self.finder.as_ref()?.outside(path)).collect()
    }

    /// One finding for the images read so far in place of others, if there are any.
    pub(super) fn substitutions(&self) -> Vec<Finding> {
        let faults = Faults::default();
        for (written, used) in self.substitutes.borrow().iter() {
            faults.warn_substituted(written, used);
        }
        faults.take_findings()
    }

    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        self.path
    }

    /// Its contents exactly as they are stored, for a binary format.
    pub fn raw_bytes(&self) -> &[u8] {
        &self.raw_bytes
    }

    /// Its contents as text, for a text format. A byte-order mark chooses UTF-8 or UTF-16, and is removed.
    /// What cannot be decoded is replaced.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.text_bytes())
    }

    /// Its contents, for a format that may be text or binary. Text that began with a byte-order mark has
    /// become UTF-8 without one.
    ///
    /// Binary data is left as it is, even if it begins like a mark. It is told from text by its control codes
    /// and malformed characters.
    pub fn bytes(&self) -> &[u8] {
        match self.decoded() {
            Some(decoded) if *self.is_text.get_or_init(|| text::is_text(decoded)) => decoded,
            _ => &self.raw_bytes,
        }
    }

    /// As [`text`](Self::text), for a parser that takes bytes and so needs nothing replaced.
    pub(super) fn text_bytes(&self) -> &[u8] {
        self.decoded().unwrap_or(&self.raw_bytes)
    }

    fn decoded(&self) -> Option<&[u8]> {
        self.decoded.get_or_init(|| text::decode_bom(&self.raw_bytes)).as_deref()
    }

    /// The bytes of a file that this one names, whatever its letter case or kind of slashes.
    pub fn read_neighbour(&self, name: &str) -> Result<Vec<u8>, ReadError> {
        let Some(found) = self.find_neighbour(name) else {
            let why = if name.contains("://") { "is not on this machine, and is never fetched" } else { "is missing" };
            return Err(format!("it needs {name}, which {why}").into());
        };
        let bytes = self.read(found.path).map_err(|error| format!("it needs {name}: {}", describe(&error)))?;
        match diagnosis::placeholder(&bytes) {
            Some(what) => Err(format!("it needs {name}, which is {what}").into()),
            None => Ok(bytes),
        }
    }

    pub(super) fn find_neighbour(&self, name: &str) -> Option<Found> {
        self.finder.as_ref()?.find(name)
    }

    /// Reads the images that lie in files of their own. Those that are not found stay as they are.
    pub(super) fn read_images(&self, images: &mut [RawImage]) {
        for image in images.iter_mut().filter(|image| image.data == ImageData::External) {
            let Some(found) = self.finder.as_ref().and_then(|finder| finder.find_image(&image.name)) else { continue };
            let Ok(bytes) = self.read(found.path) else { continue };
            image.data = ImageData::Encoded(bytes);
            if !found.has_written_name {
                self.substitutes.borrow_mut().insert(image.name.clone(), found.from_folder);
            }
        }
    }

    /// In lower case; empty if there is none.
    pub(super) fn extension(&self) -> String {
        paths::extension(self.path)
    }

    #[cfg(feature = "assimp")]
    pub(super) fn is_in_memory(&self) -> bool {
        self.finder.is_none()
    }

    pub(super) fn note_read(&self, path: PathBuf) {
        self.files_read.borrow_mut().push(path);
    }

    /// The size of this file and of all that have been read for it, each counted once.
    pub(super) fn bytes_read(&self) -> usize {
        let files = self.files_read.borrow();
        let others: BTreeSet<_> = files.iter().filter(|&path| path != self.path).collect();
        let sizes = others.into_iter().filter_map(|path| fs::metadata(path).ok()).map(|metadata| metadata.len());
        self.raw_bytes.len() + sizes.sum::<u64>() as usize
    }

    /// Every file that has been read, in order and each once.
    pub(super) fn into_files(self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.files_read.into_inner().into_iter().filter(|path| seen.insert(path.clone())).collect()
    }

    fn read(&self, path: PathBuf) -> io::Result<Vec<u8>> {
        if self.is_confined()
            && let Some(target) = self.finder.as_ref().and_then(|finder| finder.outside(&path))
        {
            self.refused.get_or_init(|| target);
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is outside the model's folder"));
        }
        let bytes = read_file(&path)?;
        self.note_read(path);
        Ok(bytes)
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device might never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limits::FILE_BYTES {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), limits::FILE_BYTES >> 20);
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it has {size} MiB, and the limit is {limit}"),
        ));
    }
    fs::read(path)
}
