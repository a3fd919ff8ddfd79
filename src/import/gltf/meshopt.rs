//! Buffer views compressed by meshoptimizer.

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
            (Mode::Attributes, stride) if stride.is_multiple_of(4) => {
                let mut words = decode_vertices(bytes, count, stride / 4)?;
                self.unfilter(&mut words)?;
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

    fn unfilter(&self, words: &mut [u32]) -> Option<()> {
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

/// The safe decoder takes the stride from a type, so each stride that glTF allows needs one.
fn decode_vertices(bytes: &[u8], count: usize, words: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Vertex<const WORDS: usize>([u32; WORDS]);

    impl<const WORDS: usize> Default for Vertex<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }

    fn decode<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
        let vertices = ::meshopt::decode_vertex_buffer::<Vertex<WORDS>>(bytes, count).ok()?;
        Some(vertices.into_iter().flat_map(|vertex| vertex.0).collect())
    }

    macro_rules! by_stride {
        ($($words:literal)*) => {
            match words {
                $($words => decode::<$words>(bytes, count),)*
                _ => None,
            }
        };
    }
    by_stride!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36
        37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64)
}
