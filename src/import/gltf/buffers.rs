//! Loads and decompresses the bytes behind glTF buffer views, when they are first needed.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use ::gltf::json::buffer::{Buffer, View};
use ::gltf::json::{Index, Root};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::lookup::get;
use super::meshopt::Compressed;
use crate::import::{ReadError, Source};
use crate::model::memory::MemoryBudget;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A document with its data.
pub(super) struct Buffers<'a> {
    pub root: &'a Root,
    source: &'a Source<'a>,
    binary_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
    pub budget: MemoryBudget,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, source: &'a Source<'a>, binary_chunk: Option<&'a [u8]>) -> Self {
        Self {
            root,
            source,
            binary_chunk,
            buffers: vec![OnceCell::new(); root.buffers.len()],
            decompressed: vec![OnceCell::new(); root.buffer_views.len()],
            budget: MemoryBudget::new(source.raw_bytes().len()),
        }
    }

    /// Counts `count` items of `size` bytes against the memory budget.
    pub fn reserve(&self, count: usize, size: usize) -> Result<(), ReadError> {
        Ok(self.budget.reserve(count, size)?)
    }

    /// The view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<View>) -> Result<(&[u8], Option<usize>), ReadError> {
        let view = get(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        let Some(compressed) = Compressed::of(view)? else {
            return Ok((self.range(view.buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0)?, stride));
        };
        let bytes = get_or_try_init(&self.decompressed[index.value()], || {
            let bytes = self.range(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
            self.reserve(compressed.count, compressed.byte_stride)?;
            Ok(compressed.decode(bytes).ok_or_else(|| format!("the meshopt data of buffer view {index} is damaged"))?)
        })?;
        Ok((bytes, stride))
    }

    /// Each buffer that a view needs, and the contents of each compressed view. What cannot be read is left out.
    pub fn into_contents(self) -> (Vec<Vec<u8>>, BTreeMap<usize, Vec<u8>>) {
        let mut unreadable = HashSet::new();
        for (index, view) in (0..).zip(&self.root.buffer_views) {
            if !unreadable.contains(&view.buffer.value()) && self.view(Index::new(index)).is_err() {
                unreadable.insert(view.buffer.value());
            }
        }
        let mut binary_chunk = self.binary_chunk;
        let contents = |(buffer, loaded): (&Buffer, OnceCell<Vec<u8>>)| match buffer.uri {
            Some(_) => loaded.into_inner().unwrap_or_default(),
            None => binary_chunk.take().unwrap_or_default().to_vec(),
        };
        let views = self.decompressed.into_iter().enumerate();
        let views = views.filter_map(|(index, bytes)| Some((index, bytes.into_inner()?)));
        (self.root.buffers.iter().zip(self.buffers).map(contents).collect(), views.collect())
    }

    fn range(&self, index: Index<Buffer>, offset: u64, length: u64) -> Result<&[u8], ReadError> {
        let buffer = get(&self.root.buffers, index, "buffer")?;
        let bytes = match &buffer.uri {
            Some(uri) => get_or_try_init(&self.buffers[index.value()], || self.load(uri))?,
            None => self.binary_chunk.ok_or("a buffer has no URI, and there is no binary chunk")?,
        };
        let range = || bytes.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?);
        Ok(range().ok_or_else(|| match (bytes.len() as u64, buffer.byte_length.0) {
            (present, declared) if present < declared => {
                let file = buffer.uri.clone().filter(|uri| !uri.starts_with("data:"));
                let name = file.unwrap_or_else(|| format!("buffer {index}"));
                format!("{name} is truncated: it has {present} of its {declared} bytes")
            }
            _ => format!("a buffer view reaches past the end of buffer {index}"),
        })?)
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>, ReadError> {
        data_uri(uri)
            .unwrap_or_else(|| self.source.read_neighbour(uri).inspect(|bytes| self.budget.add_file(bytes.len())))
    }
}

/// The bytes of a `data:` URI; none if it is of another kind.
pub(super) fn data_uri(uri: &str) -> Option<Result<Vec<u8>, ReadError>> {
    let (header, payload) = uri.strip_prefix("data:")?.split_once(',')?;
    let mut bytes: Vec<u8> = Cow::from(percent_decode_str(payload)).into();
    if !header.ends_with("base64") {
        return Some(Ok(bytes));
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace());
    Some(BASE64.decode(bytes).map_err(|error| format!("a data URI is not valid base64: {error}").into()))
}

fn get_or_try_init<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, ReadError>) -> Result<&T, ReadError> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
