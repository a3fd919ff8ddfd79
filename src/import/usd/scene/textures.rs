//! Reads texture shaders: their images, their coordinates, and what they do to each channel.

use std::collections::HashMap;

use glam::{Affine2, UVec2, Vec4, Vec4Swizzles};

use super::pixels::{self, Remap, UDIM};
use super::prim::Prim;
use super::shader_inputs::{Input, shader_id, text_input, vector_input};
use crate::import::ReadError;
use crate::import::phong::FLIP_V;
use crate::import::usd::layers::Files;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{Code, Image, Texture, TextureWrap};

const MAX_TRANSFORMS: usize = 16;

/// One output of a texture shader.
#[derive(Clone)]
pub(super) struct Sampler {
    pub file: String,
    /// The primvar of its coordinates; empty for the mesh's main ones.
    pub primvar: String,
    transform: Affine2,
    wrap: [TextureWrap; 2],
    /// None for the colour.
    pub channel: Option<usize>,
    pub scale: Vec4,
    pub bias: Vec4,
    /// None if the file does not say.
    pub is_srgb: Option<bool>,
    /// What it gives without its image, after the scale and bias. None if the file does not say.
    pub fallback: Option<Vec4>,
}

impl Sampler {
    pub fn plain(file: String) -> Self {
        Self {
            file,
            primvar: String::new(),
            transform: Affine2::IDENTITY,
            wrap: Default::default(),
            channel: None,
            scale: Vec4::ONE,
            bias: Vec4::ZERO,
            is_srgb: None,
            fallback: None,
        }
    }

    /// None if the shader names no file.
    pub fn read(shader: &Prim, output: &str) -> Option<Self> {
        let wrap = |names: [&str; 2]| match names.into_iter().find_map(|name| text_input(shader, name)).as_deref() {
            Some("clamp" | "black" | "constant") => TextureWrap::Clamp,
            Some("mirror") => TextureWrap::Mirror,
            _ => TextureWrap::Repeat,
        };
        let mut sampler = Self {
            wrap: [["wrapS", "uaddressmode"], ["wrapT", "vaddressmode"]].map(wrap),
            channel: ["r", "g", "b", "a"].iter().position(|&name| name == output),
            scale: vector_input(shader, "scale").unwrap_or(Vec4::ONE),
            bias: vector_input(shader, "bias").unwrap_or_default(),
            is_srgb: text_input(shader, "sourceColorSpace")
                .filter(|space| space != "auto")
                .map(|space| space == "sRGB"),
            ..Self::plain(text_input(shader, "file")?)
        };
        sampler.fallback = vector_input(shader, "fallback").map(|value| value * sampler.scale + sampler.bias);
        let mut input = Input::of(shader, "st").or_else(|| Input::of(shader, "texcoord"));
        for _ in 0..MAX_TRANSFORMS {
            let Some(Input::Output(source, _)) = input else { break };
            let id = shader_id(&source);
            if id != "UsdTransform2d" {
                sampler.primvar = primvar_name(&source).unwrap_or_else(|| {
                    if !id.starts_with("texcoord") && !id.starts_with("UsdPrimvarReader") {
                        source
                            .warn(Code::UnsupportedFeature, "a shader that makes texture coordinates is not evaluated");
                    }
                    String::new()
                });
                break;
            }
            let value = |name, default| vector_input(&source, name).unwrap_or(default);
            let (scale, translation) = (value("scale", Vec4::ONE).xy(), value("translation", Vec4::ZERO).xy());
            sampler.transform *=
                Affine2::from_scale_angle_translation(scale, value("rotation", Vec4::ZERO).x.to_radians(), translation);
            input = Input::of(&source, "in");
        }
        Some(sampler)
    }

    /// Puts its one value in every channel.
    pub fn scalar_remap(&self) -> Remap {
        let Self { scale, bias, channel, .. } = *self;
        Remap { is_srgb: self.is_srgb == Some(true), scale, bias, channels: [channel.unwrap_or(0); 4], to_srgb: false }
    }
}

/// The primvar that a shader reads.
pub(super) fn primvar_name(shader: &Prim) -> Option<String> {
    text_input(shader, "varname").or_else(|| text_input(shader, "geomprop"))
}

/// Reads the bytes of an image that was left for the importer to find.
pub(super) fn load_image(files: &Files, image: &mut RawImage) -> Result<(), ReadError> {
    if image.data == ImageData::External {
        *image = files.read_image(&image.name)?;
    }
    Ok(())
}

/// The indices of the images that have been added to the model.
#[derive(Default)]
pub(super) struct Images {
    /// By file, each with its columns and rows of UDIM tiles.
    plain: HashMap<String, (usize, UVec2)>,
    remapped: HashMap<(usize, String), Option<usize>>,
}

impl Images {
    /// With the first set of coordinates.
    pub fn texture(
        &mut self,
        files: &Files,
        sampler: &Sampler,
        images: &mut Vec<RawImage>,
    ) -> Result<Texture, ReadError> {
        let file = &sampler.file;
        if !self.plain.contains_key(file) {
            let (image, grid) =
                if file.contains(UDIM) { pixels::join_tiles(files, file)? } else { (files.image(file)?, UVec2::ONE) };
            self.plain.insert(file.clone(), (images.len(), grid));
            images.push(image);
        }
        let (image, grid) = self.plain[file];
        let transform = FLIP_V * Affine2::from_scale(grid.as_vec2().recip()) * sampler.transform * FLIP_V;
        Ok(Texture { image, uv_set: 0, transform, wrap: sampler.wrap, nearest: false })
    }

    /// The index of a copy of an image, with its texels changed. If it cannot be read, that of the image itself.
    /// None if it is too large for the budget, since the image as it is would give the wrong values.
    pub fn remapped(
        &mut self,
        files: &Files,
        image: usize,
        remap: Remap,
        images: &mut Vec<RawImage>,
    ) -> Result<Option<usize>, ReadError> {
        let key = (image, format!("{remap:?}"));
        if let Some(&known) = self.remapped.get(&key) {
            return Ok(known);
        }
        load_image(files, &mut images[image])?;
        let name = images[image].name.clone();
        let mut index = Some(image);
        if Image::size_and_decoding_bytes(&images[image]).is_some_and(|(_, bytes)| bytes > files.budget.remaining()) {
            files.faults.warn(Code::UnreadableTexture, "a texture's pixels do not fit the memory budget", &name);
            index = None;
        } else if let Some(mut pixels) = pixels::copy(files, &images[image])? {
            remap.apply(&mut pixels);
            index = Some(images.len());
            images.push(RawImage { name, data: ImageData::Decoded(pixels) });
        } else if images[image].data != ImageData::External {
            files.faults.warn(Code::SkippedData, "a texture's scale and bias cannot be applied", &name);
        }
        self.remapped.insert(key, index);
        Ok(index)
    }
}
