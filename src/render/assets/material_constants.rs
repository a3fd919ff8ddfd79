//! A material's factors, as `shaders/material.glsl` reads them.

use glam::{Vec3, Vec4};

use crate::lod::{OPAQUE_ALPHA, SHADOW_ALPHA};
use crate::model::{AlphaMode, Material, MaterialExtensions, OutlineWidthMode, Texture};
use crate::render::shader_interface::{MAP_KINDS, MaterialConstants};

/// An alpha of 1 can come out of interpolation a little lower, and must still pass a cut-off of 1.
const CUTOFF_SLACK: f32 = 0.9999;

/// By kind, as `shaders/constants.glsl` numbers them.
pub type Maps = [Option<Texture>; MAP_KINDS as usize];

pub fn constants(material: &Material, extensions: &MaterialExtensions, maps: &Maps) -> MaterialConstants {
    let (cutoff, shadow_cutoff) = match material.alpha {
        AlphaMode::Opaque => (0.0, 0.0),
        AlphaMode::Mask(cutoff) => (cutoff * CUTOFF_SLACK, cutoff * CUTOFF_SLACK),
        AlphaMode::Blend => (OPAQUE_ALPHA, SHADOW_ALPHA),
    };
    let ior = extensions.ior;
    let toon = extensions.toon.clone().unwrap_or_default();
    let outline_width_in = |mode| if toon.outline_width_mode == mode { toon.outline_width } else { 0.0 };
    MaterialConstants {
        base_color: material.base_color,
        emissive: material.emissive,
        cutoff,
        metallic: material.metallic.clamp(0.0, 1.0),
        roughness: material.roughness.clamp(0.0, 1.0),
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        reflectance: ((ior - 1.0) / (ior + 1.0)).powi(2) * extensions.specular_color,
        specular: extensions.specular,
        sheen: extensions.sheen_color,
        sheen_roughness: extensions.sheen_roughness,
        clearcoat: extensions.clearcoat,
        clearcoat_roughness: extensions.clearcoat_roughness,
        clearcoat_normal_scale: extensions.clearcoat_normal_scale,
        shadow_cutoff,
        absorption: -extensions.attenuation_color.max(Vec3::splat(1e-6)).ln()
            / extensions.attenuation_distance.max(1e-12),
        thickness: extensions.thickness,
        uv_rows: maps.map(|map| uv_rows(&map.unwrap_or_default())),
        transmission: extensions.transmission,
        // An index of 0 stands for an infinite one.
        inverse_ior: if ior == 0.0 { 0.0 } else { ior.max(1.0).recip() },
        shading_shift: toon.shading_shift,
        shading_shift_scale: toon.shading_shift_scale,
        rim_power: toon.rim_fresnel_power,
        rim_lift: toon.rim_lift,
        outline_metres: outline_width_in(OutlineWidthMode::WorldCoordinates),
        outline_screen_share: outline_width_in(OutlineWidthMode::ScreenCoordinates),
        shade_color: toon.shade_color,
        shading_toony: toon.shading_toony,
        matcap_color: toon.matcap_color,
        gi_equalization: toon.gi_equalization,
        rim_color: toon.rim_color,
        rim_lighting_mix: toon.rim_lighting_mix,
        outline_color: toon.outline_color,
        outline_lighting_mix: toon.outline_lighting_mix,
    }
}

fn uv_rows(map: &Texture) -> [Vec4; 3] {
    let row = |index| {
        let [u, v] = map.transform.matrix2.row(index).into();
        if map.uv_set == 0 { Vec4::new(u, v, 0.0, 0.0) } else { Vec4::new(0.0, 0.0, u, v) }
    };
    [row(0), row(1), map.transform.translation.extend(0.0).extend(0.0)]
}
