//! A model's images: the files that they came as, and their pixels once something asks for those.

mod decode;
mod ktx;
mod packing;
mod sources;

use std::sync::OnceLock;

pub(super) use packing::alpha_mode;
pub(super) use sources::ImageSources;

use super::Image;

#[derive(Debug)]
pub(super) struct Images {
    sources: ImageSources,
    /// For each of the model's images, its index among the sources.
    indices: Vec<usize>,
    pixels: OnceLock<Vec<Image>>,
}

impl Images {
    /// Each of `indices` must have been decoded once. Without `pixels`, they are decoded again when asked for.
    pub fn new(mut sources: ImageSources, indices: Vec<usize>, pixels: Option<Vec<Image>>) -> Self {
        if pixels.is_some() {
            sources.keep_only_files_of(&indices);
        }
        Self { sources, indices, pixels: pixels.map_or_else(OnceLock::new, OnceLock::from) }
    }

    pub fn pixels(&self) -> &[Image] {
        // Not through rayon: a worker that stole another caller's task meanwhile would deadlock here.
        let decode = |&index: &usize| self.sources.decode(index).expect("it was decoded when the model was assembled");
        self.pixels.get_or_init(|| self.indices.iter().map(decode).collect())
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = Option<&[u8]>> {
        self.indices.iter().map(|&index| self.sources.file(index))
    }
}
