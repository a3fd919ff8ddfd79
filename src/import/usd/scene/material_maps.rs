//! Makes the maps of one material from its texture shaders.

use glam::Vec3;

use super::pixels::Remap;
use super::prim::Prim;
use super::textures::{Images, Sampler, load_image};
use crate::import::ReadError;
use crate::model::raw::{ImageData, Plane, PlaneSource, RawImage};
use crate::model::{Code, Image, Texture};

const PLANES: [Plane; 4] = [Plane::Red, Plane::Green, Plane::Blue, Plane::Opacity];

pub(super) struct MaterialMaps<'a> {
    /// The material's surface, which findings name.
    pub shader: &'a Prim<'a>,
    pub images: &'a mut Images,
    pub raw_images: &'a mut Vec<RawImage>,
    /// The primvar of each set of coordinates that the maps so far use.
    pub uv_primvars: Vec<String>,
}

impl MaterialMaps<'_> {
    pub fn is_missing(&self, map: Texture) -> bool {
        self.raw_images[map.image].data == ImageData::External
    }

    pub fn texture(&mut self, sampler: &Sampler) -> Result<Texture, ReadError> {
        let sets = &mut self.uv_primvars;
        if sets.len() < 2 && !sets.contains(&sampler.primvar) {
            sets.push(sampler.primvar.clone());
        }
        let uv_set = sets.iter().position(|name| *name == sampler.primvar).unwrap_or_else(|| {
            self.shader.warn(Code::UnsupportedFeature, "a material uses more than two sets of texture coordinates");
            0
        });
        Ok(Texture { uv_set, ..self.images.texture(&self.shader.stage.files, sampler, self.raw_images)? })
    }

    /// None if the image is too large to change.
    pub fn remapped(&mut self, sampler: &Sampler, remap: Remap) -> Result<Option<Texture>, ReadError> {
        let texture = self.texture(sampler)?;
        let image = self.images.remapped(&self.shader.stage.files, texture.image, remap, self.raw_images)?;
        Ok(image.map(|image| Texture { image, ..texture }))
    }

    /// The sampler's fallback, if its image is missing or unreadable. The map stays, so that it is reported.
    pub fn fallback(&mut self, sampler: &Sampler) -> Result<Option<(Vec3, Texture)>, ReadError> {
        let Some(value) = sampler.fallback else { return Ok(None) };
        let texture = self.texture(sampler)?;
        let image = &mut self.raw_images[texture.image];
        load_image(&self.shader.stage.files, image)?;
        let value = sampler.channel.map_or(value.truncate(), |channel| Vec3::splat(value[channel]));
        Ok(Image::size_and_decoding_bytes(image).is_none().then_some((value, texture)))
    }

    /// One map with each channel taken from the same channel of another.
    pub fn pack(&mut self, name: &str, maps: [Option<Texture>; 4]) -> Option<Texture> {
        let first = maps.into_iter().flatten().next()?;
        if maps.iter().flatten().any(|map| (map.uv_set, map.transform) != (first.uv_set, first.transform)) {
            self.shader.warn(Code::UnsupportedFeature, "two maps that are combined differ in their coordinates");
        }
        let source =
            |channel: usize| Some(PlaneSource { image: maps[channel]?.image, plane: PLANES[channel], fallback: 1.0 });
        self.raw_images.push(RawImage { name: name.into(), data: ImageData::Packed([0, 1, 2, 3].map(source)) });
        Some(Texture { image: self.raw_images.len() - 1, ..first })
    }
}
