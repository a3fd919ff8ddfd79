//! Repairs materials, and keeps only the images that they use and that can be read.

use std::collections::BTreeMap;

use glam::Vec3;

use super::images;
use super::options::AssemblyOptions;
use crate::model::images::{ImageSources, Images, alpha_mode};
use crate::model::raw::RawImage;
use crate::model::{AlphaMode, Code, Finding, Material, MaterialExtensions, Place, Toon};

/// A model's materials, each with its extensions.
pub(super) struct Materials {
    pub core: Vec<Material>,
    pub extensions: Vec<MaterialExtensions>,
}

impl Materials {
    /// Gives default extensions to the materials that have none.
    pub fn new(core: Vec<Material>, mut extensions: Vec<MaterialExtensions>, findings: &mut Vec<Finding>) -> Self {
        if extensions.len() > core.len() {
            let message = format!("it has {} materials and extensions for {}", core.len(), extensions.len());
            findings.push(Finding::new(Code::InconsistentData, Place::default(), message));
        }
        extensions.resize(core.len(), MaterialExtensions::default());
        Self { core, extensions }
    }

    pub fn push_default(&mut self) {
        self.core.push(Material::default());
        self.extensions.push(MaterialExtensions::default());
    }

    /// The images that are used and readable. The materials are renumbered to match.
    pub fn assemble(
        &mut self,
        raw: Vec<RawImage>,
        glossiness_factors: &BTreeMap<usize, f32>,
        options: &AssemblyOptions,
        findings: &mut Vec<Finding>,
    ) -> Images {
        self.pairs().for_each(|(material, extensions)| repair(material, extensions, raw.len(), findings));
        let mut sources = ImageSources::new(raw);
        self.convert_glossiness(glossiness_factors, &mut sources, findings);
        let maps = self.pairs().flat_map(|(material, extensions)| extensions.all_maps(material));
        let mut used: Vec<usize> = maps.flatten().map(|map| map.image).collect();
        used.sort_unstable();
        used.dedup();
        images::fit(&mut sources, &mut used, options.budget.remaining(), findings);

        let mut readable = Vec::new();
        let mut pixels = (!options.defer_textures).then(Vec::new);
        images::decode_each(&sources, &used, findings, |index, image| {
            if sources.is_packed(index) {
                let is_base_color_of =
                    |material: &&mut Material| material.base_color_map.is_some_and(|map| map.image == index);
                self.core.iter_mut().filter(is_base_color_of).for_each(|material| material.alpha = alpha_mode(&image));
            }
            readable.push(index);
            if let Some(pixels) = &mut pixels {
                pixels.push(image);
            }
        });
        for map in self.pairs().flat_map(|(material, extensions)| extensions.all_maps_mut(material)) {
            *map = map.and_then(|mut texture| {
                texture.image = readable.binary_search(&texture.image).ok()?;
                Some(texture)
            });
        }
        Images::new(sources, readable, pixels)
    }

    fn pairs(&mut self) -> impl Iterator<Item = (&mut Material, &mut MaterialExtensions)> {
        self.core.iter_mut().zip(&mut self.extensions)
    }

    /// Replaces each map of glossiness with one of roughness, which has the factor worked in.
    fn convert_glossiness(
        &mut self,
        factors: &BTreeMap<usize, f32>,
        sources: &mut ImageSources,
        findings: &mut Vec<Finding>,
    ) {
        for (&index, &factor) in factors {
            let Some(material) = self.core.get_mut(index).filter(|_| factor.is_finite()) else {
                let message = format!("material {index} does not exist, or its glossiness is not finite");
                findings.push(Finding::new(Code::InconsistentData, Place::default(), message));
                continue;
            };
            material.roughness = 1.0 - factor;
            if let Some(map) = &mut material.metallic_roughness_map {
                map.image = sources.add_roughness_from_glossiness(map.image, factor);
                material.roughness = 1.0;
            }
        }
    }
}

fn repair(material: &mut Material, extensions: &mut MaterialExtensions, images: usize, findings: &mut Vec<Finding>) {
    let name = material.name.clone();
    let mut fault =
        |code, what: &str| findings.push(Finding::new(code, Place::default(), format!("material {name:?} {what}")));
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
    let factors = [material.metallic, material.roughness, material.normal_scale, material.occlusion_strength, cutoff];
    if !(material.base_color.is_finite() && material.emissive.is_finite() && factors.into_iter().all(f32::is_finite)) {
        fault(Code::NotFinite, "has a factor that is not finite");
        *material = Material { name: name.clone(), base_color_map: material.base_color_map, ..Default::default() };
    }
    repair_extensions(extensions, &mut fault);
    for map in extensions.all_maps_mut(material) {
        if map.take_if(|map| map.image >= images || map.uv_set > 1 || !map.transform.is_finite()).is_some() {
            fault(Code::InconsistentData, "has a map without an image or usable coordinates");
        }
    }
}

/// Brings each factor into the range that glTF allows it.
fn repair_extensions(terms: &mut MaterialExtensions, fault: &mut impl FnMut(Code, &str)) {
    let default = MaterialExtensions::default();
    let mut number = |value: &mut f32, name: &str, [min, max]: [f32; 2], default: f32| {
        if (min..=max).contains(value) {
            return;
        }
        let (code, repaired) =
            if value.is_finite() { (Code::SkippedData, value.clamp(min, max)) } else { (Code::NotFinite, default) };
        fault(code, &format!("has {value} for its {name}, and is shown with {repaired}"));
        *value = repaired;
    };
    let (unit, not_negative) = ([0.0, 1.0], [0.0, f32::MAX]);
    if terms.ior != 0.0 {
        number(&mut terms.ior, "index of refraction", [1.0, f32::MAX], default.ior);
    }
    number(&mut terms.specular, "specular", unit, default.specular);
    number(&mut terms.clearcoat, "clearcoat", unit, default.clearcoat);
    number(&mut terms.clearcoat_roughness, "clearcoat roughness", unit, default.clearcoat_roughness);
    number(&mut terms.clearcoat_normal_scale, "clearcoat normal scale", [f32::MIN, f32::MAX], 1.0);
    number(&mut terms.sheen_roughness, "sheen roughness", unit, default.sheen_roughness);
    number(&mut terms.transmission, "transmission", unit, default.transmission);
    number(&mut terms.thickness, "thickness", not_negative, default.thickness);
    if let Some(toon) = &mut terms.toon {
        repair_toon(toon, &mut number);
    }
    let mut color = |color: &mut Vec3, name: &str, range, default: Vec3| {
        color.as_mut().iter_mut().for_each(|channel| number(channel, name, range, default.x));
    };
    color(&mut terms.specular_color, "specular colour", not_negative, default.specular_color);
    color(&mut terms.sheen_color, "sheen colour", unit, default.sheen_color);
    color(&mut terms.attenuation_color, "attenuation colour", unit, default.attenuation_color);
    let distance = terms.attenuation_distance;
    if distance.is_nan() || distance <= 0.0 {
        fault(Code::SkippedData, &format!("has {distance} for its attenuation distance, and is shown with no limit"));
        terms.attenuation_distance = default.attenuation_distance;
    }
}

/// `number` takes a factor, its name, its range and its default.
fn repair_toon(toon: &mut Toon, number: &mut impl FnMut(&mut f32, &str, [f32; 2], f32)) {
    let default = Toon::default();
    let (unit, not_negative, any) = ([0.0, 1.0], [0.0, f32::MAX], [f32::MIN, f32::MAX]);
    number(&mut toon.shading_shift, "shading shift", any, default.shading_shift);
    number(&mut toon.shading_shift_scale, "shading shift scale", any, default.shading_shift_scale);
    number(&mut toon.shading_toony, "shading toony", unit, default.shading_toony);
    number(&mut toon.gi_equalization, "GI equalisation", unit, default.gi_equalization);
    number(&mut toon.rim_fresnel_power, "rim Fresnel power", not_negative, default.rim_fresnel_power);
    number(&mut toon.rim_lift, "rim lift", any, default.rim_lift);
    number(&mut toon.rim_lighting_mix, "rim lighting mix", unit, default.rim_lighting_mix);
    number(&mut toon.outline_width, "outline width", not_negative, default.outline_width);
    number(&mut toon.outline_lighting_mix, "outline lighting mix", unit, default.outline_lighting_mix);
    for (color, name, range, default) in [
        (&mut toon.shade_color, "shade colour", unit, default.shade_color),
        (&mut toon.matcap_color, "matcap colour", not_negative, default.matcap_color),
        (&mut toon.rim_color, "rim colour", not_negative, default.rim_color),
        (&mut toon.outline_color, "outline colour", unit, default.outline_color),
    ] {
        color.as_mut().iter_mut().for_each(|channel| number(channel, name, range, default.x));
    }
}
