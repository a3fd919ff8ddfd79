//! Chooses the reader of a file: a custom one, an exact one or Assimp.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bvh::Bvh;
use super::collada::Collada;
use super::fbx::Fbx;
use super::gltf::Gltf;
use super::usd::Usd;
use super::{Cause, Reader, Source};
use crate::model::raw::{GltfDocument, RawAsset};
use crate::paths;

/// The readers that come before Assimp.
const EXACT_READERS: [&dyn Reader; 5] = [&Gltf, &Fbx, &Bvh, &Collada, &Usd];

#[derive(Clone, Default)]
pub(super) struct Readers {
    /// In the order in which they are tried.
    pub custom: Vec<Arc<dyn Reader>>,
    pub assimp_only: bool,
    #[cfg_attr(not(feature = "assimp"), allow(dead_code))]
    pub child_program: Option<PathBuf>,
}

impl Readers {
    pub fn know_extension_of(&self, path: &Path) -> bool {
        let (extension, assimp) = (paths::extension(path), self.assimp());
        let mut built_in = EXACT_READERS.into_iter().chain(assimp.as_deref());
        self.custom_for(&extension).is_some() || built_in.any(|reader| takes(reader, &extension))
    }

    /// Whether the path is one for the built-in reader of BVH, which can do without a [`Source`].
    pub fn may_stream_bvh(&self, path: &Path) -> bool {
        paths::extension(path) == "bvh" && !self.assimp_only && self.custom_for("bvh").is_none()
    }

    pub fn read(&self, source: &Source) -> Result<RawAsset, Cause> {
        let extension = source.extension();
        if let Some(reader) = self.custom_for(&extension).or_else(|| self.exact_for(source)) {
            return read_with(reader, source);
        }
        let mut asset = read_with(&*self.assimp().ok_or(Cause::UnknownFormat)?, source)?;
        if Gltf::has_signature(source.bytes()) || takes(&Gltf, &extension) {
            // An empty document lets an export say what it loses.
            asset.document = Some(GltfDocument::default());
        }
        Ok(asset)
    }

    fn custom_for(&self, extension: &str) -> Option<&dyn Reader> {
        self.custom.iter().map(|reader| &**reader as &dyn Reader).find(|&reader| takes(reader, extension))
    }

    /// A signature outweighs the extension.
    fn exact_for(&self, source: &Source) -> Option<&dyn Reader> {
        match source.bytes() {
            // Assimp is built without its reader of USD.
            bytes if Usd::has_signature(bytes) => Some(&Usd),
            _ if self.assimp_only => None,
            bytes if Gltf::has_signature(bytes) => Some(&Gltf),
            bytes if Fbx::has_signature(bytes) => Some(&Fbx),
            bytes if Bvh::has_signature(bytes) => Some(&Bvh),
            bytes if Collada::has_signature(bytes) => Some(&Collada),
            _ => EXACT_READERS.into_iter().find(|&reader| takes(reader, &source.extension())),
        }
    }

    #[cfg(feature = "assimp")]
    fn assimp(&self) -> Option<Box<dyn Reader>> {
        Some(Box::new(super::assimp::Assimp { child_program: self.child_program.clone() }))
    }

    #[cfg(not(feature = "assimp"))]
    fn assimp(&self) -> Option<Box<dyn Reader>> {
        None
    }
}

fn takes(reader: &dyn Reader, extension: &str) -> bool {
    reader.extensions().contains(&extension)
}

fn read_with(reader: &dyn Reader, source: &Source) -> Result<RawAsset, Cause> {
    reader.read_asset(source).map_err(|error| error.downcast().map_or_else(Cause::Malformed, |cause| *cause))
}
