//! Turns the materials of formats older than glTF into metallic-roughness ones.

use glam::{Affine2, Vec2, Vec3};

use crate::model::raw::{ImageData, Plane, PlaneSource, RawImage};
use crate::model::{AlphaMode, Material, Texture};

/// Takes texture coordinates whose origin is an image's bottom left to its top left, and back.
pub(super) const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// The roughness whose highlight is as wide as Phong's with this exponent.
pub(super) fn roughness(exponent: f32, specular: Vec3) -> f32 {
    const MATTE: f32 = 0.9;
    if specular.max_element() > 0.0 && exponent > 0.0 { (2.0 / (exponent + 2.0)).powf(0.25).min(MATTE) } else { MATTE }
}

/// What these formats keep apart, and a [`Material`] keeps in the channels of its maps.
#[derive(Default)]
pub(super) struct SeparateMaps {
    pub opacity: Option<f32>,
    pub opacity_map: Option<Texture>,
    pub metallic_map: Option<Texture>,
    pub roughness_map: Option<Texture>,
    /// Whether white in `roughness_map` means smooth.
    pub is_glossiness: bool,
}

impl SeparateMaps {
    /// Works these into the material. Here a map takes the place of its factor, where glTF's multiplies it.
    pub fn apply(self, material: &mut Material, images: &mut Vec<RawImage>) {
        material.double_sided = true;
        // Exporters disagree on whether 0 or 1 is transparent, and nobody means a surface to be invisible.
        if let Some(opacity) = self.opacity.filter(|&opacity| opacity > 0.0 && opacity < 0.999) {
            material.base_color.w = opacity;
            material.alpha = AlphaMode::Blend;
        }
        let mut pack = |template: Texture, sources| {
            images.push(RawImage { name: material.name.clone(), data: ImageData::Packed(sources) });
            Some(Texture { image: images.len() - 1, ..template })
        };
        let source = |map: Option<Texture>, plane, fallback| Some(PlaneSource { image: map?.image, plane, fallback });

        if let Some(opacity) = self.opacity_map {
            let color = material.base_color_map;
            let [red, green, blue] = [Plane::Red, Plane::Green, Plane::Blue].map(|plane| source(color, plane, 1.0));
            let alpha = source(Some(opacity), Plane::Opacity, 1.0);
            material.base_color_map = pack(color.unwrap_or(opacity), [red, green, blue, alpha]);
            material.base_color.w = 1.0;
            material.alpha = AlphaMode::Blend;
        }
        if let Some(template) = self.roughness_map.or(self.metallic_map) {
            // Green and blue suit both grey images and one that is already packed as glTF's are.
            let plane = if self.is_glossiness { Plane::InverseGreen } else { Plane::Green };
            let roughness = source(self.roughness_map, plane, material.roughness);
            let metallic = source(self.metallic_map, Plane::Blue, material.metallic);
            material.metallic_roughness_map = pack(template, [None, roughness, metallic, None]);
            material.roughness = roughness.map_or(material.roughness, |_| 1.0);
            material.metallic = metallic.map_or(material.metallic, |_| 1.0);
        }
    }
}
