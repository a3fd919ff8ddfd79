//! Reads glTF images, and the textures and samplers through which materials use them.

use ::gltf::json::texture::{MagFilter, WrappingMode};
use ::gltf::json::{self, Index, Root};
use glam::{Affine2, Vec2};
use serde::Deserialize;

use super::buffers::{Buffers, data_uri};
use super::lookup::known;
use crate::import::ReadError;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{MinFilter, Texture, TextureWrap};

/// The extensions that give a texture an image in another format, in the order of preference.
pub(super) const IMAGE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

pub(super) fn image(source: &json::Image, index: usize, buffers: &Buffers) -> Result<RawImage, ReadError> {
    let bytes = match (&source.uri, source.buffer_view) {
        (_, Some(view)) => {
            let (bytes, _) = buffers.view(view)?;
            buffers.reserve(bytes.len(), 1)?;
            bytes.to_vec()
        }
        (Some(uri), None) => match data_uri(uri) {
            // A damaged image is reported when it fails to decode.
            Some(bytes) => bytes.unwrap_or_default(),
            None => return Ok(RawImage { name: uri.clone(), data: ImageData::External }),
        },
        (None, None) => Vec::new(),
    };
    Ok(RawImage {
        name: source.name.clone().unwrap_or_else(|| format!("image {index}")),
        data: ImageData::Encoded(bytes),
    })
}

/// A material's reference to a texture. The `gltf` crate has three types for these, and this serves for all.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureInfo {
    index: Index<json::Texture>,
    #[serde(default)]
    tex_coord: u32,
    /// Of a normal map or a shading shift map.
    pub scale: Option<f32>,
    #[serde(default)]
    extensions: serde_json::Value,
}

impl TextureInfo {
    /// From any of the `gltf` crate's types.
    pub fn of(info: &Option<impl serde::Serialize>) -> Option<Self> {
        Self::deserialize(serde_json::to_value(info.as_ref()?).ok()?).ok()
    }

    /// None if the texture has no image in a known format.
    pub fn read(&self, root: &Root) -> Option<(Texture, MinFilter)> {
        let Some(source) = root.get(self.index) else {
            // Assembly reports a map whose image does not exist.
            return Some((Texture { image: usize::MAX, ..Texture::default() }, MinFilter::default()));
        };
        let image_in =
            |name: &str| source.extensions.as_ref()?.others.get(name)?["source"].as_u64().map(|index| index as usize);
        let plain = Some(source.source.value()).filter(|&index| index != u32::MAX as usize);
        let sampler = source.sampler.and_then(|sampler| root.get(sampler)).cloned().unwrap_or_default();
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match known(&mode) {
            Some(WrappingMode::ClampToEdge) => TextureWrap::Clamp,
            Some(WrappingMode::MirroredRepeat) => TextureWrap::Mirror,
            _ => TextureWrap::Repeat,
        });
        let json::extensions::texture::TextureTransform { offset, rotation, scale, tex_coord, .. } =
            Deserialize::deserialize(&self.extensions["KHR_texture_transform"]).unwrap_or_default();
        let texture = Texture {
            image: IMAGE_EXTENSIONS.into_iter().find_map(image_in).or(plain)?,
            uv_set: tex_coord.unwrap_or(self.tex_coord) as usize,
            // The angle is anticlockwise in an image, where V points down.
            transform: Affine2::from_scale_angle_translation(Vec2::from(scale.0), -rotation.0, Vec2::from(offset.0)),
            wrap,
            nearest: sampler.mag_filter.as_ref().and_then(known) == Some(MagFilter::Nearest),
        };
        let min_filter = sampler.min_filter.as_ref().and_then(known);
        Some((texture, min_filter.map(|filter| MinFilter::from_gl_code(filter.as_gl_enum())).unwrap_or_default()))
    }
}
