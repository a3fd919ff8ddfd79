//! The environment on the device, as `shaders/environment.glsl` reads it.

use glam::{UVec2, Vec3, Vec4};
use half::f16;

use super::albedo_table::ALBEDO_TABLE;
use crate::gpu::{Image, Result, Uploader};
use crate::render::shader_interface::{ALBEDO_TABLE_SIDE, ALBEDO_TILE, TILE_COUNT, TILE_HEIGHT};
use crate::scene::Environment;
use crate::scene::environment::Panorama;

pub struct EnvironmentMaps {
    /// What they were made of. Without one, only the table of albedos is filled.
    source: Option<Environment>,
    /// With mip levels, for mirrors and the background.
    pub panorama: Image,
    /// The rough reflections, the irradiance and the table of albedos.
    pub atlas: Image,
}

impl EnvironmentMaps {
    /// Makes sure that `slot` holds the maps of this environment.
    pub fn fit(slot: &mut Option<Self>, uploader: &Uploader, environment: Option<&Environment>) -> Result<()> {
        if slot.as_ref().is_none_or(|old| !old.is_of(environment)) {
            *slot = None;
            *slot = Some(Self::new(uploader, environment)?);
        }
        Ok(())
    }

    pub fn is_of(&self, environment: Option<&Environment>) -> bool {
        self.source.as_ref() == environment
    }

    pub fn new(uploader: &Uploader, environment: Option<&Environment>) -> Result<Self> {
        let atlas_size = UVec2::new(2, TILE_COUNT) * TILE_HEIGHT;
        let (mut atlas, mut levels, mut size) = (Vec::new(), vec![vec![[f16::ZERO; 4]]], UVec2::ONE);
        if let Some(prefiltered) = environment.map(Environment::prefiltered) {
            for blurred in prefiltered.reflections.iter().chain([&prefiltered.irradiance]) {
                atlas.extend(half_floats(&Panorama::from_uvs(TILE_HEIGHT, |uv| blurred.sample(uv))));
            }
            levels = prefiltered.levels.iter().map(half_floats).collect();
            size = prefiltered.levels[0].size();
        }
        atlas.resize(atlas_size.element_product() as usize, [f16::ZERO; 4]);
        let rows = atlas.chunks_mut(atlas_size.x as usize).skip((ALBEDO_TILE * TILE_HEIGHT) as usize);
        for (row, entries) in rows.zip(ALBEDO_TABLE.chunks(ALBEDO_TABLE_SIDE as usize)) {
            row.iter_mut().zip(entries).for_each(|(texel, entry)| *texel = half_float(Vec3::extend(*entry, 1.0)));
        }
        Ok(Self {
            source: environment.cloned(),
            panorama: uploader.half_float_texture(size, &levels)?,
            atlas: uploader.half_float_texture(atlas_size, &[atlas])?,
        })
    }
}

fn half_floats(panorama: &Panorama) -> Vec<[f16; 4]> {
    panorama.pixels.iter().copied().map(half_float).collect()
}

fn half_float(pixel: Vec4) -> [f16; 4] {
    pixel.min(Vec4::splat(f16::MAX.into())).to_array().map(f16::from_f32)
}
