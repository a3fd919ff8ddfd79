//! Reads the `KHR_materials_*` extensions that add terms to a material.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::textures::TextureInfo;
use crate::model::MaterialExtensions;
use crate::model::gltf_names::{CLEARCOAT, EXTENSION_MAPS, IOR, SHEEN, SPECULAR, TRANSMISSION, VOLUME};

/// The factors, and the references of the maps.
pub(super) fn read(fields: &mut Fields) -> (MaterialExtensions, [Option<TextureInfo>; 9]) {
    let maps: [Option<TextureInfo>; 9] = EXTENSION_MAPS.map(|(extension, key)| fields.get(extension, key));
    let [_, _, _, _, clearcoat_normal, ..] = &maps;
    let default = MaterialExtensions::default();
    let terms = MaterialExtensions {
        ior: fields.get(IOR, "ior").unwrap_or(default.ior),
        specular: fields.get(SPECULAR, "specularFactor").unwrap_or(default.specular),
        specular_color: fields.get::<Vec3>(SPECULAR, "specularColorFactor").unwrap_or(default.specular_color),
        clearcoat: fields.get(CLEARCOAT, "clearcoatFactor").unwrap_or(default.clearcoat),
        clearcoat_roughness: fields.get(CLEARCOAT, "clearcoatRoughnessFactor").unwrap_or(default.clearcoat_roughness),
        clearcoat_normal_scale: clearcoat_normal.as_ref().and_then(|info| info.scale).unwrap_or(1.0),
        sheen_color: fields.get(SHEEN, "sheenColorFactor").unwrap_or(default.sheen_color),
        sheen_roughness: fields.get(SHEEN, "sheenRoughnessFactor").unwrap_or(default.sheen_roughness),
        transmission: fields.get(TRANSMISSION, "transmissionFactor").unwrap_or(default.transmission),
        thickness: fields.get(VOLUME, "thicknessFactor").unwrap_or(default.thickness),
        attenuation_distance: fields.get(VOLUME, "attenuationDistance").unwrap_or(default.attenuation_distance),
        attenuation_color: fields.get(VOLUME, "attenuationColor").unwrap_or(default.attenuation_color),
        ..default
    };
    (terms, maps)
}

/// A material's extensions. A field of the wrong type keeps its default, and is named in `faulty`.
pub(super) struct Fields<'a> {
    pub extensions: &'a Map<String, Value>,
    pub faulty: Vec<&'static str>,
}

impl Fields<'_> {
    /// Null counts as absent: it is what JavaScript writes for an infinite distance.
    pub fn get<T: DeserializeOwned>(&mut self, extension: &str, key: &'static str) -> Option<T> {
        let value = self.extensions.get(extension)?.get(key).filter(|value| !value.is_null())?;
        T::deserialize(value).inspect_err(|_| self.faulty.push(key)).ok()
    }
}
