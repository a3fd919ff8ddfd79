//! Writes glTF materials, textures and images.

use std::borrow::Cow;

use glam::{Affine2, Vec2, Vec3};
use image::ImageFormat;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::document::Document;
use super::json::items;
use crate::export::{Cause, png};
use crate::model::gltf_names::{
    CLEARCOAT, EXTENSION_MAPS, IOR, MTOON, MTOON_MAPS, SHEEN, SPECULAR, TRANSMISSION, VOLUME,
};
use crate::model::{AlphaMode, Material, MaterialExtensions, MinFilter, Model, Texture, TextureWrap, Toon};

// OpenGL's numbers.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;
const REPEAT: u32 = 10497;

/// In the order of [`Material::maps`].
const CORE_MAP_PATHS: [&[&str]; 5] = [
    &["pbrMetallicRoughness", "baseColorTexture"],
    &["pbrMetallicRoughness", "metallicRoughnessTexture"],
    &["normalTexture"],
    &["occlusionTexture"],
    &["emissiveTexture"],
];

/// Adds the model's materials and images from these on, in order. Those materials use no earlier image.
pub(super) fn add(
    document: &mut Document,
    model: &Model,
    first_material: usize,
    first_image: usize,
) -> Result<(), Cause> {
    let first_in_document = items(&document.json["images"]).len();
    let files: Vec<_> = model.image_files().collect();
    let encode = |(index, file): (usize, Option<_>)| match file.map(|bytes| (bytes, image::guess_format(bytes))) {
        Some((bytes, Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)))) => Ok((Cow::from(bytes), format)),
        _ => png::encode(&model.images()[index]).map(|bytes| (bytes.into(), ImageFormat::Png)),
    };
    for encoded in files.into_par_iter().enumerate().skip(first_image).map(encode).collect::<Vec<_>>() {
        let (bytes, format) = encoded?;
        let view = document.view(&bytes, None);
        document.push("images", json!({ "bufferView": view, "mimeType": format.to_mime_type() }));
    }
    let materials = model.materials().iter().cloned().zip(model.material_extensions().iter().cloned());
    for (mut source, mut terms) in materials.skip(first_material) {
        terms
            .all_maps_mut(&mut source)
            .flatten()
            .for_each(|map| map.image = map.image - first_image + first_in_document);
        let mut material = factors(document, &source);
        add_extension_factors(&terms, &mut material);
        if let Some(toon) = &terms.toon {
            material["extensions"][MTOON] = toon_factors(toon);
        }
        add_maps(document, &source, &terms, &mut material);
        for extension in material["extensions"].as_object().into_iter().flat_map(|all| all.keys()) {
            document.push_once("extensionsUsed", extension.as_str().into());
        }
        document.push("materials", material);
    }
    Ok(())
}

fn factors(document: &mut Document, source: &Material) -> Value {
    let mut clamp = |factor: f32| {
        if !(0.0..=1.0).contains(&factor) {
            document.warn(format!("material {:?} has a factor outside 0 to 1, which is clamped", source.name));
        }
        factor.clamp(0.0, 1.0)
    };
    let strength = source.emissive.max_element().max(1.0);
    let mut material = json!({
        "name": source.name,
        "doubleSided": source.double_sided,
        "emissiveFactor": (source.emissive / Vec3::splat(strength)).to_array().map(&mut clamp),
        "pbrMetallicRoughness": {
            "baseColorFactor": source.base_color.to_array().map(&mut clamp),
            "metallicFactor": clamp(source.metallic),
            "roughnessFactor": clamp(source.roughness),
        },
    });
    if source.occlusion_map.is_some() {
        material["occlusionTexture"]["strength"] = clamp(source.occlusion_strength).into();
    }
    if source.normal_map.is_some() {
        material["normalTexture"]["scale"] = source.normal_scale.into();
    }
    match source.alpha {
        AlphaMode::Opaque => {}
        AlphaMode::Mask(cutoff) => {
            (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.max(0.0).into())
        }
        AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
    }
    if strength > 1.0 {
        document.add_extension(
            &mut material,
            "KHR_materials_emissive_strength",
            json!({ "emissiveStrength": strength }),
        );
    }
    if source.unlit {
        document.add_extension(&mut material, "KHR_materials_unlit", json!({}));
    }
    material
}

/// Writes the factors that differ from glTF's defaults, so that a plain material has no extension.
fn add_extension_factors(terms: &MaterialExtensions, material: &mut Value) {
    let factors = |terms: &MaterialExtensions| {
        [
            (IOR, "ior", json!(terms.ior)),
            (SPECULAR, "specularFactor", json!(terms.specular)),
            (SPECULAR, "specularColorFactor", json!(terms.specular_color)),
            (CLEARCOAT, "clearcoatFactor", json!(terms.clearcoat)),
            (CLEARCOAT, "clearcoatRoughnessFactor", json!(terms.clearcoat_roughness)),
            (SHEEN, "sheenColorFactor", json!(terms.sheen_color)),
            (SHEEN, "sheenRoughnessFactor", json!(terms.sheen_roughness)),
            (TRANSMISSION, "transmissionFactor", json!(terms.transmission)),
            (VOLUME, "thicknessFactor", json!(terms.thickness)),
            (VOLUME, "attenuationDistance", json!(terms.attenuation_distance)),
            (VOLUME, "attenuationColor", json!(terms.attenuation_color)),
        ]
    };
    for ((extension, key, value), (.., default)) in factors(terms).into_iter().zip(factors(&Default::default())) {
        if value != default {
            material["extensions"][extension][key] = value;
        }
    }
    if terms.clearcoat_normal_map.is_some() {
        material["extensions"][CLEARCOAT]["clearcoatNormalTexture"]["scale"] = terms.clearcoat_normal_scale.into();
    }
}

fn toon_factors(toon: &Toon) -> Value {
    let mut factors = json!({
        "specVersion": "1.0",
        "transparentWithZWrite": toon.transparent_with_z_write,
        "renderQueueOffsetNumber": toon.render_queue_offset.clamp(-9, 9),
        "shadeColorFactor": toon.shade_color,
        "shadingShiftFactor": toon.shading_shift,
        "shadingToonyFactor": toon.shading_toony,
        "giEqualizationFactor": toon.gi_equalization,
        "matcapFactor": toon.matcap_color,
        "parametricRimColorFactor": toon.rim_color,
        "parametricRimFresnelPowerFactor": toon.rim_fresnel_power,
        "parametricRimLiftFactor": toon.rim_lift,
        "rimLightingMixFactor": toon.rim_lighting_mix,
        "outlineWidthMode": toon.outline_width_mode,
        "outlineWidthFactor": toon.outline_width,
        "outlineColorFactor": toon.outline_color,
        "outlineLightingMixFactor": toon.outline_lighting_mix,
    });
    if toon.shading_shift_map.is_some() {
        factors["shadingShiftTexture"]["scale"] = toon.shading_shift_scale.into();
    }
    factors
}

/// Where each map goes in a material, in the order of [`MaterialExtensions::all_maps`].
fn map_paths() -> impl Iterator<Item = Vec<&'static str>> {
    let of_extensions = EXTENSION_MAPS.into_iter().chain(MTOON_MAPS.map(|key| (MTOON, key)));
    let of_extensions = of_extensions.map(|(extension, key)| vec!["extensions", extension, key]);
    CORE_MAP_PATHS.into_iter().map(<[_]>::to_vec).chain(of_extensions)
}

fn add_maps(document: &mut Document, source: &Material, terms: &MaterialExtensions, material: &mut Value) {
    for ((map, json_path), min_filter) in terms.all_maps(source).zip(map_paths()).zip(terms.min_filters) {
        let Some(map) = map else { continue };
        let info = json_path.into_iter().fold(&mut *material, |owner, key| &mut owner[key]);
        (info["index"], info["texCoord"]) = (texture(document, &map, min_filter).into(), map.uv_set.into());
        if map.transform != Affine2::IDENTITY {
            let transform = transform(document, &source.name, map.transform);
            document.add_extension(info, "KHR_texture_transform", transform);
        }
    }
}

fn texture(document: &mut Document, map: &Texture, min_filter: MinFilter) -> usize {
    let [wrap_s, wrap_t] = map.wrap.map(|wrap| match wrap {
        TextureWrap::Repeat => REPEAT,
        TextureWrap::Mirror => MIRRORED_REPEAT,
        TextureWrap::Clamp => CLAMP_TO_EDGE,
    });
    let mut sampler = json!({ "wrapS": wrap_s, "wrapT": wrap_t });
    if map.nearest {
        sampler["magFilter"] = NEAREST.into();
    }
    if min_filter != MinFilter::default() {
        sampler["minFilter"] = min_filter.gl_code().into();
    }
    let sampler = document.push_once("samplers", sampler);
    document.push_once("textures", json!({ "source": map.image, "sampler": sampler }))
}

fn transform(document: &mut Document, material: &str, transform: Affine2) -> Value {
    let (u, v) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
    let along = u.try_normalize().unwrap_or_else(|| (-v.perp()).normalize_or(Vec2::X));
    if along.dot(v).abs() > 1e-4 * v.length() {
        document.warn(format!("material {material:?} shears a texture, which glTF cannot"));
    }
    // glTF's angle is anticlockwise in an image, where V points down.
    json!({ "offset": transform.translation, "rotation": -along.to_angle(), "scale": [along.dot(u), along.perp_dot(v)] })
}
