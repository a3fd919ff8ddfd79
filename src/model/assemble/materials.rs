//! Repairs materials, and keeps only the images that they use and that can be read.

use super::{Options, images};
use crate::model::images::{ImageSources, Images, alpha_mode};
use crate::model::raw::RawImage;
use crate::model::{AlphaMode, Code, Finding, Material, Place};

/// The images that are used and readable. The materials are renumbered to match.
pub(super) fn assemble(
    materials: &mut [Material],
    raw: Vec<RawImage>,
    options: &Options,
    findings: &mut Vec<Finding>,
) -> Images {
    materials.iter_mut().for_each(|material| repair(material, raw.len(), findings));
    let mut used: Vec<usize> = materials.iter().flat_map(Material::maps).flatten().map(|map| map.image).collect();
    used.sort_unstable();
    used.dedup();
    let mut sources = ImageSources::new(raw);
    images::fit(&mut sources, &mut used, options.budget.remaining(), findings);

    let mut readable = Vec::new();
    let mut pixels = (!options.defer_textures).then(Vec::new);
    images::decode_each(&sources, &used, findings, |index, image| {
        if sources.is_packed(index) {
            let is_base_color_of =
                |material: &&mut Material| material.base_color_map.is_some_and(|map| map.image == index);
            materials.iter_mut().filter(is_base_color_of).for_each(|material| material.alpha = alpha_mode(&image));
        }
        readable.push(index);
        if let Some(pixels) = &mut pixels {
            pixels.push(image);
        }
    });
    for map in materials.iter_mut().flat_map(Material::maps_mut) {
        *map = map.and_then(|mut texture| {
            texture.image = readable.binary_search(&texture.image).ok()?;
            Some(texture)
        });
    }
    Images::new(sources, readable, pixels)
}

fn repair(material: &mut Material, images: usize, findings: &mut Vec<Finding>) {
    let name = material.name.clone();
    let mut fault =
        |code, what| findings.push(Finding::new(code, Place::default(), format!("material {name:?} {what}")));
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
    let factors = [material.metallic, material.roughness, material.normal_scale, material.occlusion_strength, cutoff];
    if !(material.base_color.is_finite() && material.emissive.is_finite() && factors.into_iter().all(f32::is_finite)) {
        fault(Code::NotFinite, "has a factor that is not finite");
        *material = Material { name: name.clone(), base_color_map: material.base_color_map, ..Default::default() };
    }
    for map in material.maps_mut() {
        if map.take_if(|map| map.image >= images || map.uv_set > 1 || !map.transform.is_finite()).is_some() {
            fault(Code::InconsistentData, "has a map without an image or usable coordinates");
        }
    }
}
