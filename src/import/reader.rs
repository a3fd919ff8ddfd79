//! The trait that each format's reader implements.

use super::error::ReadError;
use super::source::Source;
use crate::model::raw::{RawAsset, RawModel};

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
