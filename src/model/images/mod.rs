//! A model's images: the files that they came as, and their pixels once something asks for those.

mod decode;
mod ktx;
mod packing;
mod sources;

use std::sync::{Arc, OnceLock};

pub(super) use packing::alpha_mode;
pub(super) use sources::ImageSources;

use super::Image;

#[derive(Debug)]
pub(super) struct Images {
    origin: Origin,
    pixels: OnceLock<Vec<Image>>,
}

#[derive(Debug)]
enum Origin {
    /// With the index there of each of the model's images.
    Sources(ImageSources, Vec<usize>),
    /// Those of several models, end to end.
    Joined(Vec<Arc<Images>>),
}

impl Images {
    /// Each of `indices` must have been decoded once. Without `pixels`, they are decoded again when asked for.
    pub fn new(mut sources: ImageSources, indices: Vec<usize>, pixels: Option<Vec<Image>>) -> Self {
        if pixels.is_some() {
            sources.keep_only_files_of(&indices);
        }
        Self { origin: Origin::Sources(sources, indices), pixels: pixels.map_or_else(OnceLock::new, OnceLock::from) }
    }

    pub fn join(mut parts: Vec<Arc<Self>>) -> Arc<Self> {
        parts.retain(|part| !part.files().is_empty());
        match &parts[..] {
            [only] => only.clone(),
            _ => Arc::new(Self { origin: Origin::Joined(parts), pixels: OnceLock::new() }),
        }
    }

    pub fn pixels(&self) -> &[Image] {
        // Not through rayon: a worker that stole another caller's task meanwhile would deadlock here.
        self.pixels.get_or_init(|| match &self.origin {
            Origin::Sources(sources, indices) => {
                let decode =
                    |&index: &usize| sources.decode(index).expect("it was decoded when the model was assembled");
                indices.iter().map(decode).collect()
            }
            Origin::Joined(parts) => parts.iter().flat_map(|part| part.pixels()).cloned().collect(),
        })
    }

    pub fn files(&self) -> Vec<Option<&[u8]>> {
        match &self.origin {
            Origin::Sources(sources, indices) => indices.iter().map(|&index| sources.file(index)).collect(),
            Origin::Joined(parts) => parts.iter().flat_map(|part| part.files()).collect(),
        }
    }
}
