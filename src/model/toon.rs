//! Toon shading, as VRM's `VRMC_materials_mtoon` defines it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Texture;

/// What an outline's width is measured in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OutlineWidthMode {
    /// There is no outline.
    #[default]
    None,
    /// Metres.
    WorldCoordinates,
    /// A share of the picture's height.
    ScreenCoordinates,
}

/// The terms of an MToon material. Colours are linear, and the default is MToon's own.
///
/// The lit colour, alpha, normal map and emission are those of the [`Material`](super::Material). Its other terms,
/// `unlit` among them, and the vertices' colours do not apply.
///
/// ```
/// use rigview::glam::Vec3;
/// use rigview::model::{MaterialExtensions, OutlineWidthMode, Toon};
///
/// let mut toon = Toon::default();
/// toon.shade_color = Vec3::new(0.8, 0.5, 0.5);
/// (toon.outline_width_mode, toon.outline_width) = (OutlineWidthMode::WorldCoordinates, 0.002);
/// let mut skin = MaterialExtensions::default();
/// skin.toon = Some(toon);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Toon {
    /// The colour of the side that is turned from a light.
    pub shade_color: Vec3,
    /// sRGB colour, which multiplies `shade_color`.
    pub shade_map: Option<Texture>,
    /// Added to the cosine of a light, so that a greater one lights more of the surface.
    pub shading_shift: f32,
    /// In red, which is added to `shading_shift`.
    pub shading_shift_map: Option<Texture>,
    /// Multiplies `shading_shift_map`.
    pub shading_shift_scale: f32,
    /// From 0 for a gradient all round to 1 for a hard edge between light and shade.
    pub shading_toony: f32,
    /// From 0 to 1, at which the environment lights all sides alike.
    pub gi_equalization: f32,
    /// Multiplies `matcap_map`.
    pub matcap_color: Vec3,
    /// sRGB colour, looked up by the normal as the camera sees it, and added to the rim light.
    pub matcap_map: Option<Texture>,
    /// Of the parametric rim light.
    pub rim_color: Vec3,
    /// The greater, the thinner the rim.
    pub rim_fresnel_power: f32,
    /// Moves the rim inwards.
    pub rim_lift: f32,
    /// sRGB colour, which multiplies the rim light and the matcap.
    pub rim_map: Option<Texture>,
    /// From 0, at which the rim glows by itself, to 1, at which the scene's light multiplies it.
    pub rim_lighting_mix: f32,
    /// The unit of `outline_width`.
    pub outline_width_mode: OutlineWidthMode,
    /// How far the outline stands out.
    pub outline_width: f32,
    /// In green, at each vertex, which multiplies `outline_width`.
    pub outline_width_map: Option<Texture>,
    /// The outline's colour.
    pub outline_color: Vec3,
    /// From 0, at which the outline has just its colour, to 1, at which the shaded surface multiplies it.
    pub outline_lighting_mix: f32,
    /// Puts a blended material under those without it, where they lie in one plane.
    pub transparent_with_z_write: bool,
    /// From -9 to 9. Of two blended materials in one plane, that with the greater one lies on top.
    pub render_queue_offset: i32,
}

impl Toon {
    /// The shade, shading shift, matcap, rim and outline width maps, in that order. Later versions may add more at the end.
    pub fn maps(&self) -> impl Iterator<Item = Option<Texture>> + use<> {
        [self.shade_map, self.shading_shift_map, self.matcap_map, self.rim_map, self.outline_width_map].into_iter()
    }

    /// The same maps, to change.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut Option<Texture>> {
        [
            &mut self.shade_map,
            &mut self.shading_shift_map,
            &mut self.matcap_map,
            &mut self.rim_map,
            &mut self.outline_width_map,
        ]
        .into_iter()
    }
}

impl Default for Toon {
    fn default() -> Self {
        Self {
            shade_color: Vec3::ZERO,
            shade_map: None,
            shading_shift: 0.0,
            shading_shift_map: None,
            shading_shift_scale: 1.0,
            shading_toony: 0.9,
            gi_equalization: 0.9,
            matcap_color: Vec3::ONE,
            matcap_map: None,
            rim_color: Vec3::ZERO,
            rim_fresnel_power: 5.0,
            rim_lift: 0.0,
            rim_map: None,
            rim_lighting_mix: 1.0,
            outline_width_mode: OutlineWidthMode::None,
            outline_width: 0.0,
            outline_width_map: None,
            outline_color: Vec3::ZERO,
            outline_lighting_mix: 1.0,
            transparent_with_z_write: false,
            render_queue_offset: 0,
        }
    }
}
