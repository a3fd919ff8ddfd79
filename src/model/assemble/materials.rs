//! Repairs materials, and keeps only the images that they use and that can be read.

use rayon::prelude::*;

use super::{images, packing};
use crate::model::raw::{ImageData, RawImage};
use crate::model::{AlphaMode, Code, Finding, Image, Material, Place};

/// The images that are used and readable, and the file of each that has one. The materials are renumbered to match.
pub(super) fn assemble(
    materials: &mut [Material],
    raw: Vec<RawImage>,
    findings: &mut Vec<Finding>,
) -> (Vec<Image>, Vec<Option<Vec<u8>>>) {
    materials.iter_mut().for_each(|material| repair(material, raw.len(), findings));
    let mut used = vec![false; raw.len()];
    materials.iter().flat_map(Material::maps).flatten().for_each(|map| used[map.image] = true);

    let packed: Vec<_> = (raw.iter().enumerate())
        .filter_map(|(index, image)| match image.data {
            ImageData::Packed(sources) if used[index] => Some((index, sources)),
            _ => None,
        })
        .collect();
    let mut needed = used.clone();
    for source in packed.iter().flat_map(|(_, sources)| sources).flatten() {
        if let Some(needed) = needed.get_mut(source.image) {
            *needed = true;
        }
    }
    let file = |(image, &used): (&RawImage, &bool)| match &image.data {
        ImageData::Encoded(bytes) if used => Some(bytes.clone()),
        _ => None,
    };
    let raw_files: Vec<_> = raw.iter().zip(&used).map(file).collect();
    let results: Vec<_> =
        raw.into_par_iter().zip(needed).map(|(image, needed)| needed.then(|| images::decode(image))).collect();
    let mut decoded: Vec<Option<Image>> = vec![None; results.len()];
    for (image, result) in decoded.iter_mut().zip(results) {
        match result {
            Some(Ok(pixels)) => *image = pixels,
            Some(Err(finding)) => findings.push(*finding),
            None => {}
        }
    }
    for (index, sources) in packed {
        let image = packing::pack(sources, &decoded);
        let is_base_color_of = |material: &&mut Material| material.base_color_map.is_some_and(|map| map.image == index);
        materials.iter_mut().filter(is_base_color_of).for_each(|material| material.alpha = packing::alpha_mode(&image));
        decoded[index] = Some(image);
    }

    let (mut images, mut files) = (Vec::new(), Vec::new());
    let mut new_index = vec![None; decoded.len()];
    for (index, (image, file)) in decoded.into_iter().zip(raw_files).enumerate() {
        if let Some(image) = image.filter(|_| used[index]) {
            new_index[index] = Some(images.len());
            images.push(image);
            files.push(file);
        }
    }
    for map in materials.iter_mut().flat_map(Material::maps_mut) {
        *map = map.and_then(|mut texture| {
            texture.image = new_index[texture.image]?;
            Some(texture)
        });
    }
    (images, files)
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
