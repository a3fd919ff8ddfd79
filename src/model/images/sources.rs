//! The raw images of a model, the size at which each is decoded, and the memory that this takes.

use std::collections::HashMap;

use glam::UVec2;

use super::{decode, packing};
use crate::model::raw::{ImageData, Plane, PlaneSource, RawImage};
use crate::model::{Code, Finding, Image, Place};

/// An image whose longer side is under this saves too little to be worth shrinking.
const MIN_SHRUNK_SIDE: u32 = 1024;

#[derive(Debug)]
pub(in crate::model) struct ImageSources {
    raw: Vec<RawImage>,
    /// The packed images that hold roughness made from glossiness, each with its factor.
    glossiness_factors: HashMap<usize, f32>,
    /// The same images, by their source and the bits of their factor.
    roughness_images: HashMap<(usize, u32), usize>,
    /// What the sides of large images are divided by.
    pub divisor: u32,
}

impl ImageSources {
    pub fn new(raw: Vec<RawImage>) -> Self {
        Self { raw, glossiness_factors: HashMap::new(), roughness_images: HashMap::new(), divisor: 1 }
    }

    /// The index of a metallic-roughness image for a glossiness of `factor` times the alpha of `image`.
    pub fn add_roughness_from_glossiness(&mut self, image: usize, factor: f32) -> usize {
        *self.roughness_images.entry((image, factor.to_bits())).or_insert_with(|| {
            let green = PlaneSource { image, plane: Plane::Opacity, fallback: 1.0 };
            let data = ImageData::Packed([None, Some(green), None, None]);
            self.glossiness_factors.insert(self.raw.len(), factor);
            self.raw.push(RawImage { name: self.raw[image].name.clone(), data });
            self.raw.len() - 1
        })
    }

    pub fn name(&self, index: usize) -> &str {
        &self.raw[index].name
    }

    pub fn is_packed(&self, index: usize) -> bool {
        matches!(self.raw[index].data, ImageData::Packed(_))
    }

    /// The bytes of the image's file, if it came as one.
    pub fn file(&self, index: usize) -> Option<&[u8]> {
        if let ImageData::Encoded(bytes) = &self.raw[index].data { Some(bytes) } else { None }
    }

    /// Frees all but the files of these images, whose indices are sorted.
    pub fn keep_only_files_of(&mut self, indices: &[usize]) {
        for index in 0..self.raw.len() {
            if self.file(index).is_none() || indices.binary_search(&index).is_err() {
                self.raw[index].data = ImageData::External;
            }
        }
    }

    /// The most memory that decoding the image takes at one time, by its header.
    pub fn decoding_bytes(&self, index: usize) -> usize {
        let headers = self.parts(index).into_iter().filter_map(|part| decode::header(&self.raw[part]));
        let packed_bytes = if self.is_packed(index) { self.pixel_bytes(index) } else { 0 };
        headers.map(|header| header.decoding_bytes).sum::<usize>() + packed_bytes
    }

    /// The memory that the decoded image takes, by its header.
    pub fn pixel_bytes(&self, index: usize) -> usize {
        let headers = self.parts(index).into_iter().filter_map(|part| decode::header(&self.raw[part]));
        let sizes = headers.map(|header| self.shrunk(header.size));
        sizes.map(|size| size.x as usize * size.y as usize * 4).max().unwrap_or(0)
    }

    /// None if the image cannot be read.
    pub fn decode(&self, index: usize) -> Option<Image> {
        self.decode_with_findings(index, &mut Vec::new())
    }

    /// As [`decode`](Self::decode), with a finding for each file that cannot be read.
    pub fn decode_with_findings(&self, index: usize, findings: &mut Vec<Finding>) -> Option<Image> {
        let ImageData::Packed(planes) = self.raw[index].data else { return self.decode_part(index, findings) };
        let parts = self.parts(index).into_iter();
        let mut decoded: Vec<_> = parts.filter_map(|part| Some((part, self.decode_part(part, findings)?))).collect();
        Some(match self.glossiness_factors.get(&index) {
            Some(&factor) => packing::roughness_from_glossiness(decoded.pop().map(|(_, image)| image), factor),
            None => packing::pack(planes, &decoded),
        })
    }

    /// The image itself or, if it is packed, each image that gives it a plane.
    fn parts(&self, index: usize) -> Vec<usize> {
        let ImageData::Packed(planes) = &self.raw[index].data else { return vec![index] };
        let mut parts: Vec<usize> = planes.iter().flatten().map(|&PlaneSource { image, .. }| image).collect();
        parts.retain(|&part| part < self.raw.len() && !self.is_packed(part));
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    fn decode_part(&self, index: usize, findings: &mut Vec<Finding>) -> Option<Image> {
        let image = &self.raw[index];
        let (code, why) = match decode::pixels(image) {
            Ok(Some(pixels)) => {
                let size = self.shrunk(UVec2::new(pixels.width, pixels.height));
                return Some(decode::shrink(pixels, size));
            }
            Ok(None) => (Code::MissingTexture, "was not found".into()),
            Err(why) => (Code::UnreadableTexture, format!("cannot be read: {why}")),
        };
        findings.push(Finding::new(code, Place::default(), format!("texture {:?} {why}", image.name)));
        None
    }

    fn shrunk(&self, size: UVec2) -> UVec2 {
        if size.max_element() < MIN_SHRUNK_SIDE { size } else { (size / self.divisor).max(UVec2::ONE) }
    }
}
