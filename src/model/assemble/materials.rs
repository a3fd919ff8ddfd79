//! Decodes the images that materials use, and takes away the maps that have none.

use std::io::Cursor;

use image::{ImageFormat, ImageReader};
use rayon::prelude::*;

use super::packing;
use crate::model::raw::{ImageData, RawImage};
use crate::model::{AlphaMode, Code, Finding, Image, Material, Place, limits};

/// The images that are used and readable. The materials are renumbered to match.
pub(super) fn assemble(materials: &mut [Material], raw: Vec<RawImage>, findings: &mut Vec<Finding>) -> Vec<Image> {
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
    let results: Vec<_> =
        raw.into_par_iter().zip(needed).map(|(image, needed)| needed.then(|| decode(image))).collect();
    let mut decoded: Vec<Option<Image>> =
        results.into_iter().map(|result| result?.map_err(|finding| findings.push(*finding)).ok()?).collect();
    for (index, sources) in packed {
        let image = packing::pack(sources, &decoded);
        let has_it = |material: &&mut Material| material.base_color_map.is_some_and(|map| map.image == index);
        materials.iter_mut().filter(has_it).for_each(|material| material.alpha = packing::alpha_mode(&image));
        decoded[index] = Some(image);
    }

    let mut images = Vec::new();
    let new_index: Vec<Option<usize>> = (decoded.into_iter().zip(used))
        .map(|(image, used)| {
            images.push(image.filter(|_| used)?);
            Some(images.len() - 1)
        })
        .collect();
    for map in materials.iter_mut().flat_map(Material::maps_mut) {
        *map = map.and_then(|mut texture| {
            texture.image = new_index[texture.image]?;
            Some(texture)
        });
    }
    images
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

/// None for an image that has yet to be packed.
fn decode(RawImage { name, data }: RawImage) -> Result<Option<Image>, Box<Finding>> {
    let finding = |code, why: &str| Box::new(Finding::new(code, Place::default(), format!("texture {name:?} {why}")));
    let unreadable = |why: &str| finding(Code::UnreadableTexture, &format!("cannot be read: {why}"));
    let image = match data {
        ImageData::External => return Err(finding(Code::MissingTexture, "was not found")),
        ImageData::Encoded(bytes) => decode_bytes(&bytes).map_err(|error| unreadable(&error.to_string()))?,
        ImageData::Decoded(image) => image,
        ImageData::Packed(_) => return Ok(None),
    };
    let sides = 1..=limits::TEXTURE_SIDE;
    let whole = || image.rgba.len() == image.width as usize * image.height as usize * 4;
    if sides.contains(&image.width) && sides.contains(&image.height) && whole() {
        Ok(Some(image))
    } else {
        Err(unreadable(&format!("{}x{} is not a usable size", image.width, image.height)))
    }
}

fn decode_bytes(bytes: &[u8]) -> image::ImageResult<Image> {
    // Names lie about formats, so the bytes decide. TGA is the one format without a signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut allowed = image::Limits::default();
    allowed.max_image_width = Some(limits::TEXTURE_SIDE);
    allowed.max_image_height = Some(limits::TEXTURE_SIDE);
    allowed.max_alloc = Some(u64::from(limits::TEXTURE_SIDE).pow(2) * 8);
    reader.limits(allowed);
    let pixels = reader.decode()?.into_rgba8();
    Ok(Image { width: pixels.width(), height: pixels.height(), rgba: pixels.into_raw() })
}
