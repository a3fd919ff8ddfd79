//! Decodes glTF buffer views that meshoptimizer compressed.

use ::gltf::json::Index;
use ::gltf::json::buffer::{Buffer, View};
use bytemuck::{cast_slice, cast_slice_mut};
use serde::Deserialize;

use crate::import::ReadError;

/// The extension's object on a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Compressed {
    /// None if the view is not compressed.
    pub fn of(view: &View) -> Result<Option<Self>, ReadError> {
        let named = |name: &str| view.extensions.as_ref()?.others.get(name);
        let object = named("KHR_meshopt_compression").or_else(|| named("EXT_meshopt_compression"));
        Ok(object
            .map(Self::deserialize)
            .transpose()
            .map_err(|error| format!("its meshopt data is invalid: {error}"))?)
    }

    /// None if the bytes are damaged, or the mode, filter, stride and count do not go together.
    pub fn decode(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let count = self.count;
        Some(match (self.mode, self.byte_stride) {
            (Mode::Attributes, stride) => {
                let mut words = decode_vertices(bytes, count, stride)?;
                self.apply_filter(&mut words)?;
                cast_slice(&words).to_vec()
            }
            (Mode::Triangles, _) if !count.is_multiple_of(3) => return None,
            (Mode::Triangles, 2) => cast_slice(&::meshopt::decode_index_buffer::<u16>(bytes, count).ok()?).to_vec(),
            (Mode::Triangles, 4) => cast_slice(&::meshopt::decode_index_buffer::<u32>(bytes, count).ok()?).to_vec(),
            (Mode::Indices, 2) => cast_slice(&::meshopt::decode_index_sequence::<u16>(bytes, count).ok()?).to_vec(),
            (Mode::Indices, 4) => cast_slice(&::meshopt::decode_index_sequence::<u32>(bytes, count).ok()?).to_vec(),
            _ => return None,
        })
    }

    fn apply_filter(&self, words: &mut [u32]) -> Option<()> {
        match (self.filter, self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => ::meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
            (Filter::Octahedral, 8) => ::meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
            (Filter::Quaternion, 8) => ::meshopt::decode_filter_quat(cast_slice_mut(words)),
            (Filter::Exponential, _) => ::meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
            (Filter::Color, 4) => ::meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
            (Filter::Color, 8) => ::meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
            _ => return None,
        }
        Some(())
    }
}

/// The crate's safe decoder takes the stride from a type, and here it is known only at run time.
fn decode_vertices(bytes: &[u8], count: usize, stride: usize) -> Option<Vec<u32>> {
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return None;
    }
    let mut words = vec![0u32; count.checked_mul(stride / 4)?];
    // SAFETY: `words` has `count * stride` bytes, the stride is one that the decoder allows, and it reads
    // no more than `bytes.len()`, whatever they hold.
    let status = unsafe {
        ::meshopt::ffi::meshopt_decodeVertexBuffer(
            words.as_mut_ptr().cast(),
            count,
            stride,
            bytes.as_ptr(),
            bytes.len(),
        )
    };
    (status == 0).then_some(words)
}
