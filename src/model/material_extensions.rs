//! The terms of a material beyond metallic-roughness, as glTF's extensions define them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Material, Texture, Toon};

/// How a texture is filtered where it is drawn smaller than it is: within a mipmap level, and between levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MinFilter {
    /// The nearest texel of the full image.
    Nearest,
    /// A blend of four texels of the full image.
    Linear,
    /// The nearest texel of the nearest level.
    NearestMipmapNearest,
    /// A blend of four texels of the nearest level.
    LinearMipmapNearest,
    /// A blend of the nearest texels of two levels.
    NearestMipmapLinear,
    /// Trilinear filtering.
    #[default]
    LinearMipmapLinear,
}

impl MinFilter {
    /// Each filter, with OpenGL's number for it, which glTF uses.
    const GL_CODES: [(Self, u32); 6] = [
        (Self::Nearest, 9728),
        (Self::Linear, 9729),
        (Self::NearestMipmapNearest, 9984),
        (Self::LinearMipmapNearest, 9985),
        (Self::NearestMipmapLinear, 9986),
        (Self::LinearMipmapLinear, 9987),
    ];

    /// The default for a number that names no filter.
    pub(crate) fn from_gl_code(code: u32) -> Self {
        Self::GL_CODES.into_iter().find(|entry| entry.1 == code).map_or_else(Self::default, |entry| entry.0)
    }

    pub(crate) fn gl_code(self) -> u32 {
        Self::GL_CODES[self as usize].1
    }
}

/// What a [`Material`] has no field for. Colours are linear, and each map multiplies its factor.
///
/// The default, which is glTF's, changes nothing:
///
/// ```
/// use rigview::model::MaterialExtensions;
///
/// let mut car_paint = MaterialExtensions::default();
/// car_paint.clearcoat = 1.0;
/// assert_eq!(car_paint.ior, 1.5);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MaterialExtensions {
    /// The index of refraction, 1 or more. Zero stands for an infinite one: `specular_color` is then the reflectance.
    pub ior: f32,
    /// The strength of a non-metal's reflection, from 0 to 1.
    pub specular: f32,
    /// Multiplies a non-metal's reflectance at normal incidence. It may exceed 1.
    pub specular_color: Vec3,
    /// In alpha.
    pub specular_map: Option<Texture>,
    /// sRGB colour.
    pub specular_color_map: Option<Texture>,
    /// The strength of a clear layer on top, from 0 to 1.
    pub clearcoat: f32,
    /// From 0 to 1.
    pub clearcoat_roughness: f32,
    /// Scales the slopes of the clearcoat's normal map.
    pub clearcoat_normal_scale: f32,
    /// In red.
    pub clearcoat_map: Option<Texture>,
    /// In green.
    pub clearcoat_roughness_map: Option<Texture>,
    /// In tangent space. Without one the clearcoat follows the vertices' normals.
    pub clearcoat_normal_map: Option<Texture>,
    /// The colour of cloth's fibres at grazing angles; black for none.
    pub sheen_color: Vec3,
    /// From 0 to 1.
    pub sheen_roughness: f32,
    /// sRGB colour.
    pub sheen_color_map: Option<Texture>,
    /// In alpha.
    pub sheen_roughness_map: Option<Texture>,
    /// The share of the light entering a non-metal that passes through it, from 0 to 1.
    pub transmission: f32,
    /// In red.
    pub transmission_map: Option<Texture>,
    /// Of the volume beneath the surface, in the mesh's own units. Zero for a thin wall.
    pub thickness: f32,
    /// In green.
    pub thickness_map: Option<Texture>,
    /// The metres of the volume that turn white light to `attenuation_color`. It may be infinite.
    pub attenuation_distance: f32,
    /// What is left of white light after `attenuation_distance`.
    pub attenuation_color: Vec3,
    /// Toon shading, which takes the place of all the terms above.
    pub toon: Option<Toon>,
    pub(crate) min_filters: [MinFilter; 19],
}

impl MaterialExtensions {
    /// The specular, specular colour, clearcoat, clearcoat roughness, clearcoat normal, sheen colour,
    /// sheen roughness, transmission and thickness maps, in that order. Later versions may add more at the end.
    pub fn maps(&self) -> impl Iterator<Item = Option<Texture>> + use<> {
        [
            self.specular_map,
            self.specular_color_map,
            self.clearcoat_map,
            self.clearcoat_roughness_map,
            self.clearcoat_normal_map,
            self.sheen_color_map,
            self.sheen_roughness_map,
            self.transmission_map,
            self.thickness_map,
        ]
        .into_iter()
    }

    /// The same maps, to change.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut Option<Texture>> {
        self.maps_and_toon_mut().0.into_iter()
    }

    /// The filter of each of [`Material::maps`], then of [`maps`](Self::maps), and then of [`Toon::maps`].
    pub fn min_filters(&self) -> &[MinFilter] {
        &self.min_filters
    }

    /// The same filters, to change.
    pub fn min_filters_mut(&mut self) -> &mut [MinFilter] {
        &mut self.min_filters
    }

    fn maps_and_toon_mut(&mut self) -> ([&mut Option<Texture>; 9], Option<&mut Toon>) {
        let maps = [
            &mut self.specular_map,
            &mut self.specular_color_map,
            &mut self.clearcoat_map,
            &mut self.clearcoat_roughness_map,
            &mut self.clearcoat_normal_map,
            &mut self.sheen_color_map,
            &mut self.sheen_roughness_map,
            &mut self.transmission_map,
            &mut self.thickness_map,
        ];
        (maps, self.toon.as_mut())
    }

    /// The material's maps, these and any of toon shading, in the order of `min_filters`.
    pub(crate) fn all_maps(&self, material: &Material) -> impl Iterator<Item = Option<Texture>> + use<> {
        material.maps().into_iter().chain(self.maps()).chain(self.toon.as_ref().map(Toon::maps).into_iter().flatten())
    }

    /// The same maps, to change.
    pub(crate) fn all_maps_mut<'a>(
        &'a mut self,
        material: &'a mut Material,
    ) -> impl Iterator<Item = &'a mut Option<Texture>> {
        let (own, toon) = self.maps_and_toon_mut();
        material.maps_mut().into_iter().chain(own).chain(toon.into_iter().flat_map(Toon::maps_mut))
    }

    /// The map whose coordinates a mesh's tangents follow; none if the material needs no tangents.
    pub(crate) fn tangent_space_map(&self, material: &Material) -> Option<Texture> {
        material.normal_map.or(self.clearcoat_normal_map)
    }
}

impl Default for MaterialExtensions {
    fn default() -> Self {
        Self {
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            specular_map: None,
            specular_color_map: None,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            clearcoat_map: None,
            clearcoat_roughness_map: None,
            clearcoat_normal_map: None,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            sheen_color_map: None,
            sheen_roughness_map: None,
            transmission: 0.0,
            transmission_map: None,
            thickness: 0.0,
            thickness_map: None,
            attenuation_distance: f32::INFINITY,
            attenuation_color: Vec3::ONE,
            toon: None,
            min_filters: Default::default(),
        }
    }
}
