//! Reads `VRMC_materials_mtoon`.

use super::material_extensions::Fields;
use super::textures::TextureInfo;
use crate::model::Toon;
use crate::model::gltf_names::{MTOON, MTOON_MAPS};

const UV_ANIMATION_SPEEDS: [&str; 3] =
    ["uvAnimationScrollXSpeedFactor", "uvAnimationScrollYSpeedFactor", "uvAnimationRotationSpeedFactor"];

/// The factors, if the material has the extension, and the references of its maps. What is not drawn is named in `undrawn`.
pub(super) fn read(fields: &mut Fields, undrawn: &mut Vec<&'static str>) -> (Option<Toon>, [Option<TextureInfo>; 5]) {
    if !fields.extensions.contains_key(MTOON) {
        return Default::default();
    }
    let maps: [Option<TextureInfo>; 5] = MTOON_MAPS.map(|key| fields.get(MTOON, key));
    let [_, shading_shift, ..] = &maps;
    let default = Toon::default();
    let toon = Toon {
        shade_color: fields.get(MTOON, "shadeColorFactor").unwrap_or(default.shade_color),
        shading_shift: fields.get(MTOON, "shadingShiftFactor").unwrap_or(default.shading_shift),
        shading_shift_scale: shading_shift.as_ref().and_then(|info| info.scale).unwrap_or(1.0),
        shading_toony: fields.get(MTOON, "shadingToonyFactor").unwrap_or(default.shading_toony),
        gi_equalization: fields.get(MTOON, "giEqualizationFactor").unwrap_or(default.gi_equalization),
        matcap_color: fields.get(MTOON, "matcapFactor").unwrap_or(default.matcap_color),
        rim_color: fields.get(MTOON, "parametricRimColorFactor").unwrap_or(default.rim_color),
        rim_fresnel_power: fields.get(MTOON, "parametricRimFresnelPowerFactor").unwrap_or(default.rim_fresnel_power),
        rim_lift: fields.get(MTOON, "parametricRimLiftFactor").unwrap_or(default.rim_lift),
        rim_lighting_mix: fields.get(MTOON, "rimLightingMixFactor").unwrap_or(default.rim_lighting_mix),
        outline_width_mode: fields.get(MTOON, "outlineWidthMode").unwrap_or_default(),
        outline_width: fields.get(MTOON, "outlineWidthFactor").unwrap_or(default.outline_width),
        outline_color: fields.get(MTOON, "outlineColorFactor").unwrap_or(default.outline_color),
        outline_lighting_mix: fields.get(MTOON, "outlineLightingMixFactor").unwrap_or(default.outline_lighting_mix),
        transparent_with_z_write: fields.get(MTOON, "transparentWithZWrite").unwrap_or_default(),
        render_queue_offset: fields.get::<f32>(MTOON, "renderQueueOffsetNumber").unwrap_or_default() as i32,
        ..default
    };
    if UV_ANIMATION_SPEEDS.into_iter().any(|key| fields.get::<f32>(MTOON, key).is_some_and(|speed| speed != 0.0)) {
        undrawn.push("MToon's UV animation");
    }
    (Some(toon), maps)
}
