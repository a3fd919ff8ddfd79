//! Reads glTF materials.

use std::collections::BTreeMap;

use ::gltf::json::{self, Root, material};
use glam::{Vec3, Vec4};

use super::buffers::Buffers;
use super::lookup::known;
use super::material_extensions::{self, Fields};
use super::mtoon;
use super::mtoon_migration::Migration;
use super::textures::{self, TextureInfo};
use crate::import::ReadError;
use crate::model::raw::RawAsset;
use crate::model::{AlphaMode, Code, Finding, Material, MaterialExtensions, Place};

/// The vertex attributes that a material needs.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    /// Which `TEXCOORD_n` become a mesh's two sets of texture coordinates.
    pub uv_sets: [u32; 2],
    pub tangents: bool,
}

impl Default for Needs {
    fn default() -> Self {
        Self { uv_sets: [0, 1], tangents: false }
    }
}

/// Adds the materials and images, and returns what each material needs.
pub(super) fn read(buffers: &Buffers, asset: &mut RawAsset) -> Result<Vec<Needs>, ReadError> {
    for (index, source) in buffers.root.images.iter().enumerate() {
        asset.model.images.push(textures::image(source, index, buffers)?);
    }
    let mut needs = Vec::new();
    let migration = Migration::new(buffers.root);
    let mut materials_by_undrawn: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, source) in buffers.root.materials.iter().enumerate() {
        buffers.reserve(1, size_of::<(Material, MaterialExtensions)>())?;
        let mut undrawn = Vec::new();
        let migrated = migration.material(index, source, &mut undrawn);
        needs.push(add(migrated.as_ref().unwrap_or(source), buffers.root, asset, &mut undrawn));
        undrawn.into_iter().for_each(|term| materials_by_undrawn.entry(term).or_default().push(index));
    }
    for (term, materials) in materials_by_undrawn {
        let name = &asset.model.materials[materials[0]].name;
        let message = match materials.len() - 1 {
            0 => format!("material {name:?} is drawn without {term}"),
            more => format!("material {name:?} and {more} more are drawn without {term}"),
        };
        asset.model.findings.push(Finding::new(Code::UnsupportedFeature, Place::default(), message));
    }
    Ok(needs)
}

fn add(source: &json::Material, root: &Root, asset: &mut RawAsset, undrawn: &mut Vec<&'static str>) -> Needs {
    let index = asset.model.materials.len();
    let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.clone().unwrap_or_default());
    let mut material = factors(source, &extensions);
    let mut maps = [
        TextureInfo::of(&pbr.base_color_texture),
        TextureInfo::of(&pbr.metallic_roughness_texture),
        TextureInfo::of(&source.normal_texture),
        TextureInfo::of(&source.occlusion_texture),
        TextureInfo::of(&source.emissive_texture),
    ];
    let mut fields = Fields { extensions: &extensions.others, faulty: Vec::new() };
    let (mut terms, mut more_maps) = material_extensions::read(&mut fields);
    let toon_maps;
    (terms.toon, toon_maps) = mtoon::read(&mut fields, undrawn);
    let faulty = fields.faulty;
    if !faulty.is_empty() {
        let message =
            format!("material {index} has the wrong kind of value, which is ignored, for {}", faulty.join(", "));
        asset.model.findings.push(Finding::new(Code::SkippedData, Place::default(), message));
    }

    // With an infinite index of refraction, a non-metal reflects exactly its specular colour.
    if let Some(glossy) = &extensions.pbr_specular_glossiness {
        let ([base_color, roughness, ..], [specular, specular_color, ..]) = (&mut maps, &mut more_maps);
        (material.base_color, material.metallic) = (Vec4::from(glossy.diffuse_factor.0), 0.0);
        (terms.ior, terms.specular, terms.specular_color) = (0.0, 1.0, Vec3::from(glossy.specular_factor.0));
        *base_color = TextureInfo::of(&glossy.diffuse_texture);
        *roughness = TextureInfo::of(&glossy.specular_glossiness_texture);
        (*specular, *specular_color) = (None, roughness.clone());
        asset.glossiness_factors.insert(index, glossy.glossiness_factor.0);
    }

    let read: Vec<_> = maps.iter().chain(&more_maps).chain(&toon_maps).map(|info| info.as_ref()?.read(root)).collect();
    terms.min_filters = std::array::from_fn(|map| read[map].map(|(_, filter)| filter).unwrap_or_default());
    for (map, read) in terms.all_maps_mut(&mut material).zip(read) {
        *map = read.map(|(texture, _)| texture);
    }
    let uv_sets = renumber_uv_sets(&mut material, &mut terms);
    let tangents = terms.tangent_space_map(&material).is_some();
    asset.model.materials.push(material);
    asset.material_extensions.push(terms);
    Needs { uv_sets, tangents }
}

fn factors(source: &json::Material, extensions: &json::extensions::material::Material) -> Material {
    let pbr = &source.pbr_metallic_roughness;
    let strength = extensions.emissive_strength.as_ref().map_or(1.0, |extension| extension.emissive_strength.0);
    Material {
        name: source.name.clone().unwrap_or_default(),
        base_color: Vec4::from(pbr.base_color_factor.0),
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        emissive: Vec3::from(source.emissive_factor.0) * strength,
        normal_scale: source.normal_texture.as_ref().map_or(1.0, |info| info.scale),
        occlusion_strength: source.occlusion_texture.as_ref().map_or(1.0, |info| info.strength.0),
        alpha: match known(&source.alpha_mode) {
            Some(material::AlphaMode::Mask) => AlphaMode::Mask(source.alpha_cutoff.unwrap_or_default().0),
            Some(material::AlphaMode::Blend) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        ..Material::default()
    }
}

/// A mesh keeps two sets of coordinates, so a material that uses later ones has those take their place.
fn renumber_uv_sets(material: &mut Material, terms: &mut MaterialExtensions) -> [u32; 2] {
    let used: Vec<usize> = terms.all_maps(material).flatten().map(|map| map.uv_set).collect();
    if used.iter().all(|&set| set < 2) {
        return [0, 1];
    }
    let sets = [used[0], used.iter().copied().find(|&set| set != used[0]).unwrap_or(0)];
    for map in terms.all_maps_mut(material).flatten() {
        map.uv_set = sets.iter().position(|&set| set == map.uv_set).unwrap_or(map.uv_set.max(2));
    }
    sets.map(|set| set as u32)
}
