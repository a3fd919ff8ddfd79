//! Reads FBX materials, Phong or physically based, and their textures.

use std::collections::HashMap;

use glam::Vec3;

use super::convert::vec4;
use super::texture_transform;
use crate::import::phong::{self, FLIP_V, SeparateMaps};
use crate::model::raw::{ImageData, Plane, PlaneSource, RawAsset, RawImage};
use crate::model::{Material, MaterialExtensions, Texture, TextureWrap};

/// Adds every material and texture file, under its index in the scene.
pub(super) fn read(scene: &ufbx::Scene, asset: &mut RawAsset) {
    let raw = &mut asset.model;
    raw.images.extend(scene.texture_files.iter().map(image));
    let mut uv_sets = HashMap::new();
    for mesh in &scene.meshes {
        for (place, set) in mesh.uv_sets.iter().enumerate().take(2) {
            uv_sets.entry(&*set.name).or_insert(place);
        }
    }
    for source in &scene.materials {
        let map = |map: &ufbx::MaterialMap| {
            texture(map.texture.as_deref().filter(|_| map.texture_enabled)?, &scene.metadata, &uv_sets)
        };
        let terms = extensions(source, &map, &mut raw.images);
        raw.materials.push(material(source, terms.transmission, &map, &mut raw.images));
        asset.material_extensions.push(terms);
    }
}

fn image(file: &ufbx::TextureFile) -> RawImage {
    let name =
        [&file.relative_filename, &file.absolute_filename, &file.filename].into_iter().find(|name| !name.is_empty());
    let data = if file.content.is_empty() { ImageData::External } else { ImageData::Encoded(file.content.to_vec()) };
    RawImage { name: name.map(ToString::to_string).unwrap_or_default(), data }
}

fn material(
    source: &ufbx::Material,
    transmission: f32,
    map: &impl Fn(&ufbx::MaterialMap) -> Option<Texture>,
    images: &mut Vec<RawImage>,
) -> Material {
    let (pbr, fbx, default) = (&source.pbr, &source.fbx, Material::default());
    let is_physical = source.features.pbr.enabled;
    let phong_roughness = || {
        let specular = color(&fbx.specular_color).unwrap_or_default() * number(&fbx.specular_factor).unwrap_or(1.0);
        phong::roughness(number(&fbx.specular_exponent).unwrap_or(0.0), specular)
    };
    // A map takes the place of its colour.
    let tint = |source| map(source).map(|_| Vec3::ONE).or_else(|| color(source));
    let base_color = tint(&pbr.base_color)
        .map(|color| color * number(&pbr.base_factor).filter(|&factor| factor > 0.0).unwrap_or(1.0));
    let mut material = Material {
        name: source.element.name.to_string(),
        base_color: base_color.map_or(default.base_color, |color| color.extend(1.0)),
        metallic: number(&pbr.metalness).filter(|_| is_physical).unwrap_or(0.0),
        roughness: number(&pbr.roughness).filter(|_| is_physical).unwrap_or_else(phong_roughness),
        emissive: tint(&pbr.emission_color).unwrap_or_default() * number(&pbr.emission_factor).unwrap_or(1.0),
        unlit: source.features.unlit.enabled,
        base_color_map: map(&pbr.base_color),
        normal_map: map(&pbr.normal_map),
        occlusion_map: map(&pbr.ambient_occlusion),
        emissive_map: map(&pbr.emission_color),
        ..default
    };
    // In glTF the base colour also tints what passes through.
    if let Some(tint) = color(&pbr.transmission_color)
        && material.base_color_map.is_none()
        && map(&pbr.transmission_factor).is_none()
    {
        material.base_color = material.base_color.lerp(tint.extend(1.0), transmission.clamp(0.0, 1.0));
    }
    let roughness_map = map(&pbr.roughness);
    let separate = SeparateMaps {
        opacity: number(&pbr.opacity)
            .filter(|_| is_physical)
            .or_else(|| phong_opacity(source).filter(|_| transmission == 0.0)),
        opacity_map: [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(map),
        metallic_map: map(&pbr.metalness),
        roughness_map: roughness_map.or_else(|| map(&pbr.glossiness)),
        is_glossiness: roughness_map.is_none() || !is_physical,
    };
    separate.apply(&mut material, images);
    material
}

/// The coat, sheen, transmission and index of refraction of a physically based material. Phong has none of them.
fn extensions(
    source: &ufbx::Material,
    map: &impl Fn(&ufbx::MaterialMap) -> Option<Texture>,
    images: &mut Vec<RawImage>,
) -> MaterialExtensions {
    let (pbr, features, mut terms) = (&source.pbr, &source.features, MaterialExtensions::default());
    if !features.pbr.enabled {
        return terms;
    }
    // A map takes the place of its factor.
    let term = |source| (map(source).map(|_| 1.0).or_else(|| number(source)).unwrap_or(0.0), map(source));
    if features.ior.enabled {
        terms.ior = number(&pbr.specular_ior).filter(|&ior| ior >= 1.0).unwrap_or(terms.ior);
    }
    if features.transmission.enabled {
        (terms.transmission, terms.transmission_map) = term(&pbr.transmission_factor);
    }
    if features.coat.enabled && term(&pbr.coat_factor).0 > 0.0 {
        (terms.clearcoat, terms.clearcoat_map) = term(&pbr.coat_factor);
        (terms.clearcoat_roughness, terms.clearcoat_roughness_map) = term(&pbr.coat_roughness);
        if let Some(glossiness) = number(&pbr.coat_glossiness) {
            terms.clearcoat_roughness = 1.0 - glossiness;
        }
        terms.clearcoat_normal_map = map(&pbr.coat_normal);
    }
    let sheen = number(&pbr.sheen_factor).unwrap_or(1.0);
    if features.sheen.enabled && sheen > 0.0 {
        terms.sheen_color_map = map(&pbr.sheen_color);
        let tint = terms.sheen_color_map.map(|_| Vec3::ONE).or_else(|| color(&pbr.sheen_color));
        terms.sheen_color = tint.unwrap_or_default() * sheen;
        (terms.sheen_roughness, terms.sheen_roughness_map) = term(&pbr.sheen_roughness);
        if let Some(roughness) = &mut terms.sheen_roughness_map {
            let alpha = PlaneSource { image: roughness.image, plane: Plane::Green, fallback: 0.5 };
            let data = ImageData::Packed([None, None, None, Some(alpha)]);
            images.push(RawImage { name: source.element.name.to_string(), data });
            roughness.image = images.len() - 1;
        }
    }
    terms
}

/// Maya varies the colour of transparency and others its factor. Most also write the result.
fn phong_opacity(source: &ufbx::Material) -> Option<f32> {
    let stated = source.element.props.props.iter().find(|prop| prop.name == "Opacity");
    stated.map(|prop| prop.value_vec4.x as f32).or_else(|| {
        let transparency = color(&source.fbx.transparency_color).map_or(1.0, |color| color.element_sum() / 3.0);
        Some(1.0 - number(&source.fbx.transparency_factor)? * transparency)
    })
}

fn number(map: &ufbx::MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

fn color(map: &ufbx::MaterialMap) -> Option<Vec3> {
    let value = vec4(map.value_vec4);
    map.has_value.then(|| if map.value_components == 1 { Vec3::splat(value.x) } else { value.truncate() })
}

/// Of a layered texture or a shader graph, the first file.
fn texture(source: &ufbx::Texture, metadata: &ufbx::Metadata, uv_sets: &HashMap<&str, usize>) -> Option<Texture> {
    let file = source.file_textures.iter().find(|file| file.has_file)?;
    Some(Texture {
        image: file.file_index as usize,
        uv_set: uv_sets.get(&*file.uv_set).copied().unwrap_or(0),
        transform: FLIP_V * texture_transform::read(file, metadata) * FLIP_V,
        wrap: [file.wrap_u, file.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => TextureWrap::Repeat,
            ufbx::WrapMode::Clamp => TextureWrap::Clamp,
        }),
        nearest: false,
    })
}
