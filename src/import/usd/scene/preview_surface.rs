//! Reads a `UsdPreviewSurface` as a metallic-roughness material.

use glam::{Vec3, Vec4};

use super::material_maps::MaterialMaps;
use super::pixels::Remap;
use super::prim::Prim;
use super::primvars::{PrimvarNames, PrimvarReader};
use super::shader_inputs::{Input, shader_id, vector_input};
use super::textures::{Images, Sampler, primvar_name};
use crate::import::ReadError;
use crate::model::raw::RawImage;
use crate::model::{AlphaMode, Code, Material, MaterialExtensions, Texture};

/// What MaterialX's surfaces and Omniverse's MDL materials call the base colour, maps first.
const OTHER_BASE_COLORS: [&str; 5] =
    ["diffuse_texture", "base_color", "baseColor", "diffuse_color_constant", "diffuse_reflection_color"];

fn is_preview_surface(shader: &Prim) -> bool {
    shader_id(shader).starts_with("UsdPreviewSurface")
}

/// A material may have a surface for each renderer. A preview surface comes first.
pub(super) fn surface_shader<'a>(material: &Prim<'a>) -> Option<Prim<'a>> {
    let outputs = material.properties().filter(|name| name.starts_with("outputs:") && name.ends_with(":surface"));
    let shaders = outputs.filter_map(|name| match Input::follow(material, name)? {
        Input::Output(shader, _) => Some((name != "outputs:surface", shader)),
        Input::Attribute(..) => None,
    });
    shaders
        .min_by_key(|(is_for_one_renderer, shader)| (!is_preview_surface(shader), *is_for_one_renderer))
        .map(|best| best.1)
}

/// What gives an input of the surface its value.
enum Term {
    Constant(Vec4),
    Map(Sampler),
    Primvar(PrimvarReader),
}

/// A factor, and the map that multiplies it.
type Mapped<T> = (T, Option<Texture>);

pub(super) struct SurfaceReader<'a> {
    shader: &'a Prim<'a>,
    maps: MaterialMaps<'a>,
    primvars: PrimvarNames,
}

impl<'a> SurfaceReader<'a> {
    pub fn new(shader: &'a Prim<'a>, images: &'a mut Images, raw_images: &'a mut Vec<RawImage>) -> Self {
        let maps = MaterialMaps { shader, images, raw_images, uv_primvars: Vec::new() };
        Self { shader, maps, primvars: PrimvarNames::default() }
    }

    /// Those that the material needs, once it has been read.
    pub fn into_primvars(self) -> PrimvarNames {
        PrimvarNames { uvs: self.maps.uv_primvars, ..self.primvars }
    }

    /// Whether the surface gives the material a colour.
    pub fn read(&mut self, material: &mut Material, extensions: &mut MaterialExtensions) -> Result<bool, ReadError> {
        if !is_preview_surface(self.shader) {
            self.shader.warn(
                Code::UnsupportedFeature,
                "a material has no UsdPreviewSurface, and shows at most its base colour",
            );
            let Some(term) = OTHER_BASE_COLORS.into_iter().find_map(|name| self.term(name)) else { return Ok(false) };
            self.base_color(term, material)?;
            return Ok(true);
        }
        self.base_color(self.term("diffuseColor").unwrap_or(Term::Constant(Vec4::splat(0.18))), material)?;
        self.opacity(material)?;
        let mut emission = self.term("emissiveColor");
        if let Some(Term::Map(sampler)) = &mut emission {
            // Without its map, the whole surface would glow.
            sampler.fallback.get_or_insert(Vec4::ZERO);
        }
        (material.emissive, material.emissive_map) = self.color(emission, Vec3::ZERO)?;
        material.normal_map = self.normal_map()?;
        let (occlusion, occlusion_map) = self.scalar("occlusion", 1.0, 0)?;
        material.occlusion_map = occlusion_map.filter(|_| occlusion > 0.0);
        let is_specular = vector_input(self.shader, "useSpecularWorkflow").is_some_and(|flag| flag.x != 0.0);
        let (roughness, metallic) = (
            self.scalar("roughness", 0.5, 1)?,
            if is_specular { (0.0, None) } else { self.scalar("metallic", 0.0, 2)? },
        );
        (material.roughness, material.metallic) = (roughness.0, metallic.0);
        material.metallic_roughness_map = match (roughness.1, metallic.1) {
            (Some(a), Some(b)) if a == b => Some(a),
            (roughness, metallic) => self.maps.pack(&material.name, [None, roughness, metallic, None]),
        };
        if is_specular {
            extensions.ior = 0.0;
            (extensions.specular_color, extensions.specular_color_map) =
                self.color(self.term("specularColor"), Vec3::ZERO)?;
        } else {
            extensions.ior = vector_input(self.shader, "ior").map_or(extensions.ior, |ior| ior.x.max(1.0));
        }
        (extensions.clearcoat, extensions.clearcoat_map) = self.scalar("clearcoat", 0.0, 0)?;
        if extensions.clearcoat > 0.0 {
            (extensions.clearcoat_roughness, extensions.clearcoat_roughness_map) =
                self.scalar("clearcoatRoughness", 0.01, 1)?;
        }
        if self.term("displacement").is_some_and(|term| !matches!(term, Term::Constant(_))) {
            self.shader.warn(Code::UnsupportedFeature, "displacement maps are not used");
        }
        Ok(true)
    }

    fn term(&self, name: &str) -> Option<Term> {
        let input = Input::of(self.shader, name)?;
        let Input::Output(source, output) = &input else {
            return input.vector().map(Term::Constant).or_else(|| Some(Term::Map(Sampler::plain(input.text()?))));
        };
        let id = shader_id(source);
        let is_any = |kinds: &[&str]| kinds.iter().any(|kind| id.starts_with(kind));
        let term = if is_any(&["UsdUVTexture", "image_", "tiledimage_"]) {
            Sampler::read(source, output).map(Term::Map)
        } else if is_any(&["UsdPrimvarReader", "geompropvalue_"]) {
            let fallback = vector_input(source, "fallback").map(Vec4::truncate);
            primvar_name(source).map(|name| Term::Primvar(PrimvarReader { name, fallback }))
        } else {
            source.warn(Code::UnsupportedFeature, "a shader is not evaluated");
            None
        };
        term.or_else(|| vector_input(source, "fallback").map(Term::Constant))
    }

    fn base_color(&mut self, term: Term, material: &mut Material) -> Result<(), ReadError> {
        let mut color = Vec3::ONE;
        if let Term::Primvar(reader) = term {
            self.primvars.color = Some(reader);
        } else {
            (color, material.base_color_map) = self.color(Some(term), color)?;
        }
        material.base_color = color.extend(1.0);
        Ok(())
    }

    fn opacity(&mut self, material: &mut Material) -> Result<(), ReadError> {
        let threshold = vector_input(self.shader, "opacityThreshold").map(|value| value.x).filter(|&value| value > 0.0);
        let mode = threshold.map_or(AlphaMode::Blend, AlphaMode::Mask);
        let mut sampler = match self.term("opacity") {
            Some(Term::Map(sampler)) => sampler,
            Some(Term::Primvar(reader)) => {
                (material.alpha, self.primvars.opacity) = (mode, Some(reader));
                return Ok(());
            }
            Some(Term::Constant(opacity)) if opacity.x < 1.0 => {
                (material.alpha, material.base_color.w) = (mode, opacity.x.max(0.0));
                return Ok(());
            }
            _ => return Ok(()),
        };
        if let Some((opacity, map)) = self.maps.fallback(&sampler)? {
            if material.base_color_map.is_none_or(|color| color.image != map.image) {
                let kind = "an opacity map is missing or unreadable, and its fallback is used";
                self.shader.stage.files.faults.warn(Code::MissingTexture, kind, &sampler.file);
            }
            if opacity.x < 1.0 {
                (material.alpha, material.base_color.w) = (mode, opacity.x.max(0.0));
            }
            return Ok(());
        }
        let is_own_alpha = sampler.channel == Some(3)
            && sampler.bias.w == 0.0
            && Some(self.maps.texture(&sampler)?) == material.base_color_map;
        if is_own_alpha && (threshold.is_some() || sampler.scale.w < 1.0) {
            (material.alpha, material.base_color.w) = (mode, sampler.scale.w);
            return Ok(());
        }
        // The pixels of a packed image decide whether it blends, so a threshold is worked into them.
        if let Some(threshold) = threshold {
            const STEEP: f32 = 1e4;
            (sampler.scale, sampler.bias) = (sampler.scale * STEEP, (sampler.bias - threshold) * STEEP + 1.0);
        }
        let opacity = if is_own_alpha {
            Some(self.maps.texture(&sampler)?)
        } else {
            self.maps.remapped(&sampler, sampler.scalar_remap())?
        };
        let color = material.base_color_map;
        (material.alpha, material.base_color_map) =
            (mode, self.maps.pack(&material.name, [color, color, color, opacity]));
        Ok(())
    }

    fn color(&mut self, term: Option<Term>, default: Vec3) -> Result<Mapped<Vec3>, ReadError> {
        let sampler = match self.unless_primvar(term) {
            Some(Term::Map(sampler)) => sampler,
            Some(Term::Constant(color)) => return Ok((color.truncate(), None)),
            _ => return Ok((default, None)),
        };
        if let Some((color, map)) = self.maps.fallback(&sampler)? {
            return Ok((color, Some(map)));
        }
        let Sampler { scale, bias, channel, .. } = sampler;
        let is_srgb = sampler.is_srgb.unwrap_or(true);
        if is_srgb && channel.is_none() && bias.truncate() == Vec3::ZERO {
            return Ok((scale.truncate(), Some(self.maps.texture(&sampler)?)));
        }
        let channels = channel.map_or([0, 1, 2, 3], |channel| [channel, channel, channel, 3]);
        let map = self.maps.remapped(&sampler, Remap { is_srgb, scale, bias, channels, to_srgb: true })?;
        Ok((if map.is_some() { Vec3::ONE } else { default }, map))
    }

    /// The map has its value in the channel `wanted`.
    fn scalar(&mut self, name: &str, default: f32, wanted: usize) -> Result<Mapped<f32>, ReadError> {
        let sampler = match self.unless_primvar(self.term(name)) {
            Some(Term::Map(sampler)) => sampler,
            Some(Term::Constant(value)) => return Ok((value.x.clamp(0.0, 1.0), None)),
            _ => return Ok((default, None)),
        };
        if let Some((value, map)) = self.maps.fallback(&sampler)? {
            return Ok((value.x.clamp(0.0, 1.0), Some(map)));
        }
        let channel = sampler.channel.unwrap_or(0);
        let scale = sampler.scale[channel];
        let is_plain = sampler.bias[channel] == 0.0 && (0.0..=1.0).contains(&scale) && sampler.is_srgb != Some(true);
        if is_plain && channel == wanted {
            return Ok((scale, Some(self.maps.texture(&sampler)?)));
        }
        let map = self.maps.remapped(&sampler, sampler.scalar_remap())?;
        let is_missing = map.is_none_or(|map| self.maps.is_missing(map));
        Ok((if is_missing { default } else { 1.0 }, map))
    }

    fn normal_map(&mut self) -> Result<Option<Texture>, ReadError> {
        let Some(Term::Map(sampler)) = self.unless_primvar(self.term("normal")) else { return Ok(None) };
        let range = (sampler.scale.truncate(), sampler.bias.truncate());
        // Many files leave out the scale and bias that the usual encoding needs.
        if range == (Vec3::splat(2.0), Vec3::NEG_ONE) || range == (Vec3::ONE, Vec3::ZERO) {
            return self.maps.texture(&sampler).map(Some);
        }
        let (scale, bias) = (sampler.scale / 2.0, sampler.bias / 2.0 + 0.5);
        self.maps.remapped(&sampler, Remap { is_srgb: false, scale, bias, channels: [0, 1, 2, 3], to_srgb: false })
    }

    fn unless_primvar(&self, term: Option<Term>) -> Option<Term> {
        if let Some(Term::Primvar(_)) = term {
            self.shader.warn(Code::UnsupportedFeature, "primvars drive only the base colour and the opacity");
        }
        term
    }
}
