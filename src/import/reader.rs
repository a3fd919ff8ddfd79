//! What a format's reader must do, and what it is given.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::describe;
use super::nearby::Nearby;
use super::{ReadError, damage, text};
use crate::model::limits;
use crate::model::raw::{ImageData, RawAsset, RawImage, RawModel};

/// Reads one format. Add yours with [`Importer::with_reader`](super::Importer::with_reader).
///
/// A reader only translates. Checking indices and weights, making normals, finding and decoding
/// textures and flattening the hierarchy are done for it. See `examples/custom_reader.rs`.
pub trait Reader: Send + Sync {
    /// The file extensions that it reads, in lower case and without the dot.
    fn extensions(&self) -> &[&str];

    /// What the file holds, in metres with Y up, and with the origin of textures at their top left.
    fn read(&self, source: &Source) -> Result<RawModel, ReadError>;

    /// What [`read`](Self::read) gives, and the data that a [`RawModel`] has no field for.
    ///
    /// The importer calls only this. A reader that overrides it can let `read` return its
    /// [`RawAsset::model`].
    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        self.read(source).map(RawAsset::from)
    }
}

/// A file that is being read, and the way to the files that it names.
pub struct Source<'a> {
    path: &'a Path,
    bytes: Cow<'a, [u8]>,
    /// None for a file in memory.
    nearby: Option<Nearby>,
    files_read: RefCell<Vec<PathBuf>>,
}

impl<'a> Source<'a> {
    pub(super) fn open(path: &'a Path) -> io::Result<Self> {
        let bytes = text::without_mark(read_file(path)?.into());
        Ok(Self { path, bytes, nearby: Some(Nearby::file(path)), files_read: vec![path.into()].into() })
    }

    /// A folder has no bytes of its own, only neighbours: the files in it.
    pub(super) fn folder(path: &'a Path) -> Self {
        Self { nearby: Some(Nearby::folder(path)), ..Self::in_memory(path, &[]) }
    }

    pub(super) fn in_memory(path: &'a Path, bytes: &'a [u8]) -> Self {
        Self { path, bytes: text::without_mark(bytes.into()), nearby: None, files_read: RefCell::default() }
    }

    /// The file, as it was named.
    pub fn path(&self) -> &Path {
        self.path
    }

    /// Its contents. Text that began with a byte-order mark has become UTF-8 without one.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its contents as text. What is not UTF-8 is replaced.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// The bytes of a file that this one names, whatever its letter case or kind of slashes.
    pub fn read_neighbour(&self, name: &str) -> Result<Vec<u8>, ReadError> {
        let Some(path) = self.find_neighbour(name) else {
            let why = if name.contains("://") { "is not on this machine, and is never fetched" } else { "is missing" };
            return Err(format!("it needs {name}, which {why}").into());
        };
        let bytes = self.read(path).map_err(|error| format!("it needs {name}: {}", describe(&error)))?;
        match damage::stand_in(&bytes) {
            Some(what) => Err(format!("it needs {name}, which is {what}").into()),
            None => Ok(bytes),
        }
    }

    pub(super) fn find_neighbour(&self, name: &str) -> Option<PathBuf> {
        self.nearby.as_ref()?.find(name)
    }

    /// Reads the images that lie in files of their own. Those that are not found stay as they are.
    pub(super) fn read_images(&self, images: &mut [RawImage]) {
        for image in images.iter_mut().filter(|image| image.data == ImageData::External) {
            let path = self.nearby.as_ref().and_then(|nearby| nearby.find_image(&image.name));
            if let Some(bytes) = path.and_then(|path| self.read(path).ok()) {
                image.data = ImageData::Encoded(bytes);
            }
        }
    }

    /// In lower case; empty if there is none.
    pub(super) fn extension(&self) -> String {
        extension(self.path)
    }

    #[cfg(feature = "assimp")]
    pub(super) fn is_in_memory(&self) -> bool {
        self.nearby.is_none()
    }

    pub(super) fn note_read(&self, path: PathBuf) {
        self.files_read.borrow_mut().push(path);
    }

    /// Every file that has been read, in order and each once.
    pub(super) fn into_files(self) -> Vec<PathBuf> {
        let mut seen = std::collections::HashSet::new();
        self.files_read.into_inner().into_iter().filter(|path| seen.insert(path.clone())).collect()
    }

    fn read(&self, path: PathBuf) -> io::Result<Vec<u8>> {
        let bytes = read_file(&path)?;
        self.note_read(path);
        Ok(bytes)
    }
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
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
