//! The exact reader for USD: text, binary and packaged, through `openusd`.
//!
//! `layers` finds and checks the files, `openusd` composes them into a stage, and `scene` turns that into a model.

#[cfg(feature = "usd")]
mod layers;
#[cfg(feature = "usd")]
mod scene;

use super::{ReadError, Reader, Source};
use crate::model::raw::{RawAsset, RawModel};

pub(super) struct Usd;

impl Usd {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PXR-USDC") || bytes.trim_ascii_start().starts_with(b"#usda ") || is_package(bytes)
    }
}

/// Whether it is a ZIP archive whose first file is a layer.
fn is_package(bytes: &[u8]) -> bool {
    let Some((&[b'P', b'K', 3, 4, .., low, high, _, _], rest)) = bytes.split_first_chunk::<30>() else { return false };
    let name = rest.get(..u16::from_le_bytes([low, high]).into()).unwrap_or_default();
    [&b".usd"[..], b".usda", b".usdc"].iter().any(|extension| name.ends_with(extension))
}

impl Reader for Usd {
    fn extensions(&self) -> &[&str] {
        &["usd", "usda", "usdc", "usdz"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        Ok(self.read_asset(source)?.model)
    }

    #[cfg(feature = "usd")]
    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        let name = source.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = source.raw_bytes().to_vec();
        layers::on_worker(source, move |neighbours| scene::read(layers::Files::new(name, bytes, neighbours)?))
    }

    #[cfg(not(feature = "usd"))]
    fn read_asset(&self, _: &Source) -> Result<RawAsset, ReadError> {
        Err("it is a USD file, and this build of rigview lacks the `usd` feature".into())
    }
}
