//! Reads the materials that instances bind, from the common profile of their effects.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};
use percent_encoding::percent_decode_str;

use super::document::Document;
use super::geometry::Primitive;
use super::xml::Element;
use crate::import::phong::{self, FLIP_V, SeparateMaps};
use crate::import::{ReadError, text};
use crate::model::raw::{ImageData, RawImage, RawModel};
use crate::model::{Code, Material, Texture, TextureWrap};

const LUMINANCE: Vec3 = Vec3::new(0.212671, 0.71516, 0.072169);

/// The indices of the materials and images that have been added to the model.
#[derive(Default)]
pub(super) struct Materials<'a> {
    /// By element, and the effect's names for the second set of texture coordinates.
    materials: HashMap<(usize, Vec<&'a str>), usize>,
    images: HashMap<&'a str, usize>,
}

impl<'a> Materials<'a> {
    /// The material that an instance gives to a primitive.
    pub fn bound_to(
        &mut self,
        document: &Document<'a>,
        instance: Element<'a>,
        primitive: &Primitive,
        raw: &mut RawModel,
    ) -> Result<Option<usize>, ReadError> {
        let bindings = || instance.subtree().filter(|element| element.tag() == "instance_material");
        let binding = bindings().find(|binding| binding.label(&["symbol"]) == primitive.material_symbol);
        // Some exporters bind nothing and use the material's id as the symbol, and some mistake the symbol.
        let by_id = document.get(primitive.material_symbol, &["material"]);
        let binding = binding.or_else(|| bindings().next().filter(|_| by_id.is_none()));
        let bound = binding.and_then(|binding| document.follow(binding, "target", &["material"]));
        let Some(element) = bound.or(by_id) else { return Ok(None) };

        let is_second_set = |input: &Element| {
            let set = input.count("input_set");
            set.is_some() && primitive.uv_sets.iter().position(|&number| Some(number) == set) == Some(1)
        };
        let inputs = binding.into_iter().flat_map(|binding| binding.children("bind_vertex_input"));
        let key = (element.index(), inputs.filter(is_second_set).map(|input| input.label(&["semantic"])).collect());
        if let Some(&index) = self.materials.get(&key) {
            return Ok(Some(index));
        }
        let name = element.label(&["name", "id"]);
        let effect = element.child("instance_effect").and_then(|effect| document.follow(effect, "url", &["effect"]));
        let mut material = Material { name: name.into(), double_sided: true, ..Material::default() };
        if let Some(effect) = effect {
            let is_shading = |element: &Element| ["phong", "blinn", "lambert", "constant"].contains(&element.tag());
            match effect.child("profile_COMMON").and_then(|profile| profile.subtree().find(is_shading)) {
                Some(shading) => {
                    let effect = Effect { document, effect, shading, second_set_names: &key.1 };
                    effect.apply(&mut material, &mut self.images, &mut raw.images)?;
                }
                None => document.warn(Code::UnsupportedFeature, "a material has no common profile, and is grey", name),
            }
        }
        self.materials.insert(key, raw.materials.len());
        raw.materials.push(material);
        Ok(Some(raw.materials.len() - 1))
    }
}

struct Effect<'d, 'a> {
    document: &'d Document<'a>,
    effect: Element<'a>,
    /// Its `<phong>`, `<lambert>` or the like.
    shading: Element<'a>,
    second_set_names: &'d [&'a str],
}

impl<'a> Effect<'_, 'a> {
    fn apply(
        &self,
        material: &mut Material,
        image_indices: &mut HashMap<&'a str, usize>,
        images: &mut Vec<RawImage>,
    ) -> Result<(), ReadError> {
        let mut map = |term: Option<Element<'a>>| {
            let texture = term.and_then(|term| term.child("texture"));
            texture.map(|texture| self.texture(texture, image_indices, images)).transpose()
        };
        material.unlit = self.shading.tag() == "constant" && self.shading.child("emission").is_some();
        let base = if material.unlit { "emission" } else { "diffuse" };
        material.base_color_map = map(self.shading.child(base))?;
        material.base_color = self.color(base).map_or(material.base_color, |color| color.with_w(1.0));
        if !material.unlit {
            material.emissive_map = map(self.shading.child("emission"))?;
            material.emissive = self.color("emission").unwrap_or_default().truncate();
        }
        material.normal_map = map(self.effect.find("bump"))?;
        let specular = self.color("specular").unwrap_or_default().truncate();
        material.roughness = phong::roughness(self.number("shininess").unwrap_or(10.0), specular);
        let opacity_map = map(self.shading.child("transparent"))?;
        SeparateMaps { opacity: Some(self.opacity()), opacity_map, ..SeparateMaps::default() }.apply(material, images);
        Ok(())
    }

    fn opacity(&self) -> f32 {
        let (color, factor) =
            (self.color("transparent").unwrap_or(Vec4::W), self.number("transparency").unwrap_or(1.0));
        let luminance = color.truncate().dot(LUMINANCE);
        match self.shading.child("transparent").and_then(|term| term.attribute("opaque")) {
            Some("RGB_ZERO") => 1.0 - factor * luminance,
            Some("RGB_ONE") => factor * luminance,
            Some("A_ZERO") => 1.0 - factor * color.w,
            _ => factor * color.w,
        }
    }

    fn parameter(&self, sid: &str) -> Option<Element<'a>> {
        self.effect.subtree().find(|element| element.tag() == "newparam" && element.attribute("sid") == Some(sid))
    }

    /// The numbers of a term, which holds them or names a parameter that does.
    fn values(&self, term: &str) -> Option<Vec<f32>> {
        let term = self.shading.child(term)?;
        let holder = term.child("param").and_then(|param| self.parameter(param.attribute("ref")?)).unwrap_or(term);
        let value = holder.all_children().find(|child| child.tag() == "color" || child.tag().starts_with("float"))?;
        let numbers = value.numbers().inspect_err(|_| {
            self.document.warn(Code::InconsistentData, "a material has a value that is not a number", value.text());
        });
        numbers.ok()
    }

    fn number(&self, term: &str) -> Option<f32> {
        self.values(term)?.first().copied()
    }

    /// White where there is a map, which takes the place of the colour.
    fn color(&self, term: &str) -> Option<Vec4> {
        if self.shading.child(term)?.child("texture").is_some() {
            return Some(Vec4::ONE);
        }
        match self.values(term)?[..] {
            [red, green, blue] => Some(Vec4::new(red, green, blue, 1.0)),
            [red, green, blue, alpha, ..] => Some(Vec4::new(red, green, blue, alpha)),
            _ => None,
        }
    }

    fn texture(
        &self,
        texture: Element<'a>,
        image_indices: &mut HashMap<&'a str, usize>,
        images: &mut Vec<RawImage>,
    ) -> Result<Texture, ReadError> {
        // A texture names a sampler, which names a surface or an image. Some exporters name the image at once.
        let mut id = texture.label(&["texture"]);
        let sampler = self.parameter(id);
        if let Some(sampler) = sampler {
            let surface = sampler.find("source").map(Element::text);
            let image = self.parameter(surface.unwrap_or(id)).and_then(|surface| surface.find("init_from"));
            let instanced = sampler.find("instance_image").and_then(|instance| instance.attribute("url"));
            id = image.map(Element::text).or(instanced).or(surface).unwrap_or(id);
        }
        if !image_indices.contains_key(id) {
            image_indices.insert(id, images.len());
            images.push(image(self.document, id)?);
        }

        // Maya's settings are in an extra of the texture.
        let setting = |tag| texture.find(tag).map(Element::text);
        let is_on = |tag| setting(tag).map(|value| value == "1" || value.eq_ignore_ascii_case("true"));
        let wrap =
            [["wrap_s", "wrapU", "mirrorU"], ["wrap_t", "wrapV", "mirrorV"]].map(|[mode, wraps, mirrors]| {
                match (is_on(wraps), sampler.and_then(|sampler| sampler.find(mode)).map(Element::text)) {
                    (Some(false), _) | (None, Some("CLAMP" | "BORDER")) => TextureWrap::Clamp,
                    (None, Some("MIRROR")) => TextureWrap::Mirror,
                    _ if is_on(mirrors) == Some(true) => TextureWrap::Mirror,
                    _ => TextureWrap::Repeat,
                }
            });
        let number = |tag, default| setting(tag).and_then(text::number).unwrap_or(default);
        let repeat = Vec2::new(number("repeatU", 1.0), number("repeatV", 1.0));
        let offset = Vec2::new(number("offsetU", 0.0), number("offsetV", 0.0));
        let centre = Affine2::from_translation(Vec2::splat(0.5));
        let turn = centre * Affine2::from_angle(number("rotateUV", 0.0)) * centre.inverse();
        Ok(Texture {
            image: image_indices[id],
            uv_set: usize::from(self.second_set_names.contains(&texture.label(&["texcoord"]))),
            transform: FLIP_V * Affine2::from_scale_angle_translation(repeat, 0.0, offset) * turn * FLIP_V,
            wrap,
            nearest: sampler.and_then(|sampler| sampler.find("magfilter")).map(Element::text) == Some("NEAREST"),
        })
    }
}

/// An id that names no `<image>` is taken for a file's name.
fn image(document: &Document, id: &str) -> Result<RawImage, ReadError> {
    let element = document.get(id, &["image"]);
    let part = |tags: [&str; 2]| tags.into_iter().find_map(|tag| element?.find(tag));
    let Some(hex) = part(["hex", "data"]) else {
        let path = part(["ref", "init_from"]).map(Element::text).filter(|path| !path.is_empty()).unwrap_or(id);
        let name = percent_decode_str(path).decode_utf8().unwrap_or(path.into()).into_owned();
        return Ok(RawImage { name, data: ImageData::External });
    };
    let digits = hex.text().chars().filter(|digit| !digit.is_ascii_whitespace()).map(|digit| digit.to_digit(16));
    let digits: Option<Vec<u8>> = digits.map(|digit| digit.map(|digit| digit as u8)).collect();
    let digits = digits.ok_or_else(|| hex.error("holds more than hexadecimal digits"))?;
    let bytes = digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect();
    Ok(RawImage { name: id.into(), data: ImageData::Encoded(bytes) })
}
