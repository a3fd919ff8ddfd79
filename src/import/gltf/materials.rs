//! Reads glTF materials, their textures and their images.

use ::gltf::json::texture::{Info, MagFilter, WrappingMode};
use ::gltf::json::{self, Index, Root, material};
use glam::{Affine2, Vec2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::{Buffers, data_uri};
use super::lookup::known;
use crate::import::ReadError;
use crate::model::raw::{ImageData, RawImage, RawModel};
use crate::model::{AlphaMode, Material, Texture, TextureWrap};

/// Which `TEXCOORD_n` become a mesh's two sets of texture coordinates.
pub(super) type UvSets = [u32; 2];

/// Adds the materials and images, and returns the coordinates that each material uses.
pub(super) fn read(buffers: &Buffers, raw: &mut RawModel) -> Result<Vec<UvSets>, ReadError> {
    for (index, source) in buffers.root.images.iter().enumerate() {
        raw.images.push(image(source, index, buffers)?);
    }
    raw.materials = buffers.root.materials.iter().map(|source| material(source, buffers.root)).collect();
    Ok(raw.materials.iter_mut().map(renumber_uv_sets).collect())
}

fn image(source: &json::Image, index: usize, buffers: &Buffers) -> Result<RawImage, ReadError> {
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

fn material(source: &json::Material, root: &Root) -> Material {
    let map = |info: &Option<Info>| {
        let info = info.as_ref()?;
        let transform = info.extensions.as_ref().and_then(|all| all.texture_transform.clone());
        texture(root, info.index, info.tex_coord, transform)
    };
    let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.clone().unwrap_or_default());
    let strength = extensions.emissive_strength.map_or(1.0, |extension| extension.emissive_strength.0);
    let (normal, occlusion) = (source.normal_texture.as_ref(), source.occlusion_texture.as_ref());
    let mut material = Material {
        name: source.name.clone().unwrap_or_default(),
        base_color: Vec4::from(pbr.base_color_factor.0),
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        emissive: Vec3::from(source.emissive_factor.0) * strength,
        normal_scale: normal.map_or(1.0, |info| info.scale),
        occlusion_strength: occlusion.map_or(1.0, |info| info.strength.0),
        alpha: match known(&source.alpha_mode) {
            Some(material::AlphaMode::Mask) => AlphaMode::Mask(source.alpha_cutoff.unwrap_or_default().0),
            Some(material::AlphaMode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        base_color_map: map(&pbr.base_color_texture),
        metallic_roughness_map: map(&pbr.metallic_roughness_texture),
        normal_map: normal.and_then(|info| {
            texture(
                root,
                info.index,
                info.tex_coord,
                info.extensions.as_ref().and_then(|all| transform_in(&all.others)),
            )
        }),
        occlusion_map: occlusion.and_then(|info| {
            texture(
                root,
                info.index,
                info.tex_coord,
                info.extensions.as_ref().and_then(|all| transform_in(&all.others)),
            )
        }),
        emissive_map: map(&source.emissive_texture),
    };
    if let Some(glossy) = extensions.pbr_specular_glossiness {
        // With a map, the factor is only the upper bound of a glossiness that is mostly lower.
        let glossiness =
            glossy.glossiness_factor.0 * if glossy.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
        material.base_color = Vec4::from(glossy.diffuse_factor.0);
        material.base_color_map = map(&glossy.diffuse_texture);
        (material.metallic, material.roughness, material.metallic_roughness_map) = (0.0, 1.0 - glossiness, None);
    }
    material
}

type TextureTransform = json::extensions::texture::TextureTransform;

/// The `gltf` crate parses this extension on all maps but two.
fn transform_in(extensions: &serde_json::Map<String, Value>) -> Option<TextureTransform> {
    TextureTransform::deserialize(extensions.get("KHR_texture_transform")?).ok()
}

fn texture(
    root: &Root,
    index: Index<json::Texture>,
    uv_set: u32,
    transform: Option<TextureTransform>,
) -> Option<Texture> {
    let Some(source) = root.get(index) else {
        // Assembly reports a map whose image does not exist.
        return Some(Texture { image: usize::MAX, ..Texture::default() });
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
    let TextureTransform { offset, rotation, scale, tex_coord, .. } = transform.unwrap_or_default();
    Some(Texture {
        image: image_in("EXT_texture_webp").or(plain).or_else(|| image_in("KHR_texture_basisu"))?,
        uv_set: tex_coord.unwrap_or(uv_set) as usize,
        // The angle is anticlockwise in an image, where V points down.
        transform: Affine2::from_scale_angle_translation(Vec2::from(scale.0), -rotation.0, Vec2::from(offset.0)),
        wrap,
        nearest: sampler.mag_filter.as_ref().and_then(known) == Some(MagFilter::Nearest),
    })
}

/// A mesh keeps two sets of coordinates, so a material that uses later ones has those take their place.
fn renumber_uv_sets(material: &mut Material) -> UvSets {
    let used: Vec<usize> = material.maps().into_iter().flatten().map(|map| map.uv_set).collect();
    if used.iter().all(|&set| set < 2) {
        return [0, 1];
    }
    let sets = [used[0], used.iter().copied().find(|&set| set != used[0]).unwrap_or(0)];
    for map in material.maps_mut().into_iter().flatten() {
        map.uv_set = sets.iter().position(|&set| set == map.uv_set).unwrap_or(map.uv_set.max(2));
    }
    sets.map(|set| set as u32)
}
