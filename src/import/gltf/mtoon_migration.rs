//! Turns the `materialProperties` of VRM 0.x, which are Unity's, into the glTF materials that VRM 1.0 has in their place.

use std::collections::BTreeSet;

use ::gltf::json::{Material, Root};
use serde_json::{Value, json};

use crate::math::linear_from_srgb;
use crate::model::gltf_names::MTOON;

const MTOON_SHADER: &str = "VRM/MToon";
/// Shaders for which the glTF material says all.
const GLTF_SHADERS: [&str; 3] = ["VRM_USE_GLTFSHADER", "Standard", "UniGLTF/UniUnlit"];

/// MToon's `_BlendMode`, in the order of its numbers.
#[derive(Clone, Copy, PartialEq)]
enum BlendMode {
    Opaque,
    Cutout,
    Transparent,
    TransparentWithZWrite,
}

/// A document's `materialProperties`, one for each material; empty unless it is a VRM 0.x.
pub(super) struct Migration<'a> {
    properties: &'a [Value],
    /// The render queues in use, of the two kinds of blended material.
    transparent_queues: Vec<i64>,
    z_write_queues: Vec<i64>,
}

impl<'a> Migration<'a> {
    pub fn new(root: &'a Root) -> Self {
        let vrm = root.extensions.as_ref().and_then(|all| all.others.get("VRM"));
        let properties = vrm.and_then(|vrm| vrm["materialProperties"].as_array()).map_or(&[][..], Vec::as_slice);
        let queues = |mode| {
            let of_mode = properties.iter().map(Properties).filter(|own| own.blend_mode() == Some(mode));
            Vec::from_iter(of_mode.map(Properties::render_queue).collect::<BTreeSet<_>>())
        };
        Self {
            properties,
            transparent_queues: queues(BlendMode::Transparent),
            z_write_queues: queues(BlendMode::TransparentWithZWrite),
        }
    }

    /// What takes the place of the material at this index; none if it stands as it is. What is lost is named in `undrawn`.
    pub fn material(&self, index: usize, source: &Material, undrawn: &mut Vec<&'static str>) -> Option<Material> {
        let properties = Properties(self.properties.get(index)?);
        let shader = properties.shader();
        if source.extensions.as_ref().is_some_and(|all| all.others.contains_key(MTOON)) {
            return None;
        }
        let mut material = serde_json::to_value(source).ok()?;
        if shader == MTOON_SHADER {
            properties.write_base(&mut material);
            properties.write_normal_and_emission(&mut material);
            let mut mtoon = properties.mtoon();
            mtoon["renderQueueOffsetNumber"] = self.render_queue_offset(properties).into();
            material["extensions"] = json!({ "KHR_materials_unlit": {}, MTOON: mtoon });
            undrawn.extend(properties.without_equivalent());
        } else if shader.starts_with("VRM/Unlit") {
            properties.write_base(&mut material);
            material["extensions"] = json!({ "KHR_materials_unlit": {} });
        } else {
            if !shader.is_empty() && !GLTF_SHADERS.contains(&shader) {
                undrawn.push("a Unity shader that VRM does not define");
            }
            return None;
        }
        serde_json::from_value(material).inspect_err(|_| undrawn.push("a damaged entry of materialProperties")).ok()
    }

    /// Keeps the order of the queues: up to 0 without a depth write, and from 0 with one.
    fn render_queue_offset(&self, properties: Properties) -> i64 {
        let rank = |queues: &[i64]| queues.partition_point(|&queue| queue < properties.render_queue()) as i64;
        match properties.blend_mode() {
            Some(BlendMode::Transparent) => {
                (rank(&self.transparent_queues) + 1 - self.transparent_queues.len() as i64).max(-9)
            }
            Some(BlendMode::TransparentWithZWrite) => rank(&self.z_write_queues).min(9),
            _ => 0,
        }
    }
}

/// One material's entry. What it lacks has the default of MToon 0.x, or stays as the glTF material has it.
#[derive(Clone, Copy)]
struct Properties<'a>(&'a Value);

impl<'a> Properties<'a> {
    fn shader(self) -> &'a str {
        self.0["shader"].as_str().unwrap_or_default()
    }

    fn render_queue(self) -> i64 {
        self.0["renderQueue"].as_f64().unwrap_or_default() as i64
    }

    fn float(self, name: &str) -> Option<f32> {
        Some(self.0["floatProperties"][name].as_f64()? as f32)
    }

    fn vector<const N: usize>(self, name: &str) -> Option<[f32; N]> {
        let numbers = self.0["vectorProperties"][name].as_array()?.iter().map_while(Value::as_f64);
        numbers.map(|number| number as f32).take(N).collect::<Vec<_>>().try_into().ok()
    }

    /// Unity keeps colours in sRGB.
    fn color(self, name: &str, default: [f32; 3]) -> [f32; 3] {
        self.vector(name).unwrap_or(default).map(linear_from_srgb)
    }

    fn texture_index(self, name: &str) -> Option<u32> {
        self.0["textureProperties"][name].as_f64().filter(|&index| index >= 0.0).map(|index| index as u32)
    }

    /// Every map follows the main texture's offset and scale, whose V points up.
    fn texture(self, name: &str) -> Option<Value> {
        let [offset_u, offset_v, scale_u, scale_v] = self.vector("_MainTex").unwrap_or([0.0, 0.0, 1.0, 1.0]);
        let transform = json!({ "offset": [offset_u, 1.0 - offset_v - scale_v], "scale": [scale_u, scale_v] });
        Some(json!({ "index": self.texture_index(name)?, "extensions": { "KHR_texture_transform": transform } }))
    }

    fn blend_mode(self) -> Option<BlendMode> {
        use BlendMode::*;
        let has_keyword = |name: &str| self.0["keywordMap"][name] == true;
        match (self.shader(), self.float("_BlendMode")) {
            ("VRM/UnlitTexture", _) => Some(Opaque),
            ("VRM/UnlitCutout", _) => Some(Cutout),
            ("VRM/UnlitTransparent", _) => Some(Transparent),
            ("VRM/UnlitTransparentZWrite", _) => Some(TransparentWithZWrite),
            (_, Some(mode)) => [Opaque, Cutout, Transparent, TransparentWithZWrite].get(mode as usize).copied(),
            _ if has_keyword("_ALPHABLEND_ON") && self.float("_ZWrite") == Some(1.0) => Some(TransparentWithZWrite),
            _ if has_keyword("_ALPHABLEND_ON") => Some(Transparent),
            _ => has_keyword("_ALPHATEST_ON").then_some(Cutout),
        }
    }

    fn write_base(self, material: &mut Value) {
        if let Some([red, green, blue, alpha]) = self.vector("_Color") {
            let [red, green, blue] = [red, green, blue].map(linear_from_srgb);
            material["pbrMetallicRoughness"]["baseColorFactor"] = json!([red, green, blue, alpha]);
        }
        if let Some(texture) = self.texture("_MainTex") {
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        }
        if let Some(mode) = self.blend_mode() {
            material["alphaCutoff"] = self.float("_Cutoff").unwrap_or(0.5).into();
            material["alphaMode"] = match mode {
                BlendMode::Opaque => "OPAQUE",
                BlendMode::Cutout => "MASK",
                BlendMode::Transparent | BlendMode::TransparentWithZWrite => "BLEND",
            }
            .into();
        }
        // The modes are off, front and back.
        if let Some(mode) = self.float("_CullMode") {
            material["doubleSided"] = (mode != 2.0).into();
        }
    }

    fn write_normal_and_emission(self, material: &mut Value) {
        if let Some(mut texture) = self.texture("_BumpMap") {
            texture["scale"] = self.float("_BumpScale").unwrap_or(1.0).into();
            material["normalTexture"] = texture;
        }
        // Being of high range, this colour is linear already.
        if let Some(color) = self.vector::<3>("_EmissionColor") {
            material["emissiveFactor"] = json!(color);
        }
        if let Some(texture) = self.texture("_EmissionMap") {
            material["emissiveTexture"] = texture;
        }
    }

    fn mtoon(self) -> Value {
        let float = |name, default| self.float(name).unwrap_or(default);
        // Version 0.x gives the cosine at which the light begins, and 1.0 the middle and the width of its ramp.
        let start = float("_ShadeShift", 0.0);
        let end = 1.0 + (start - 1.0) * float("_ShadeToony", 0.9);
        // Widths were in centimetres, or in hundredths of half the screen's height.
        let (width_mode, width_unit) = match float("_OutlineWidthMode", 0.0) {
            1.0 => ("worldCoordinates", 0.01),
            2.0 => ("screenCoordinates", 0.005),
            _ => ("none", 0.0),
        };
        let is_outline_lit = float("_OutlineColorMode", 0.0) == 1.0;
        json!({
            "transparentWithZWrite": self.blend_mode() == Some(BlendMode::TransparentWithZWrite),
            "shadeColorFactor": self.color("_ShadeColor", [0.97, 0.81, 0.86]),
            // Many avatars lack a shade texture, which the stronger ambient light of 0.x hid.
            "shadeMultiplyTexture": self.texture("_ShadeTexture").or_else(|| self.texture("_MainTex")),
            "shadingShiftFactor": (-0.5 * (start + end)).clamp(-1.0, 1.0),
            "shadingToonyFactor": (1.0 - 0.5 * (end - start)).clamp(0.0, 1.0),
            "giEqualizationFactor": (1.0 - float("_IndirectLightIntensity", 0.1)).clamp(0.0, 1.0),
            "matcapTexture": self.texture_index("_SphereAdd").map(|index| json!({ "index": index })),
            "parametricRimColorFactor": self.color("_RimColor", [0.0; 3]),
            "parametricRimFresnelPowerFactor": float("_RimFresnelPower", 1.0),
            "parametricRimLiftFactor": float("_RimLift", 0.0),
            "rimMultiplyTexture": self.texture("_RimTexture"),
            // The mix now governs the matcap too, which must not begin to glow in the dark.
            "rimLightingMixFactor": 1.0,
            "outlineWidthMode": width_mode,
            "outlineWidthFactor": float("_OutlineWidth", 0.5) * width_unit,
            "outlineWidthMultiplyTexture": self.texture("_OutlineWidthTexture"),
            "outlineColorFactor": self.color("_OutlineColor", [0.0; 3]),
            "outlineLightingMixFactor": if is_outline_lit { float("_OutlineLightingMix", 1.0) } else { 0.0 },
            "uvAnimationScrollXSpeedFactor": float("_UvAnimScrollX", 0.0),
            "uvAnimationScrollYSpeedFactor": -float("_UvAnimScrollY", 0.0),
            "uvAnimationRotationSpeedFactor": float("_UvAnimRotation", 0.0) * std::f32::consts::TAU,
        })
    }

    /// The terms in use that version 1.0 has dropped.
    fn without_equivalent(self) -> impl Iterator<Item = &'static str> {
        let differs = |name, default| self.float(name).is_some_and(|value| value != default);
        let has_texture = |name| self.texture_index(name).is_some();
        let has_rim = self.color("_RimColor", [0.0; 3]) != [0.0; 3];
        [
            (has_texture("_ShadingGradeTexture"), "MToon 0.x's shading grade"),
            (has_texture("_ReceiveShadowTexture") || differs("_ReceiveShadowRate", 1.0), "MToon 0.x's shadow rate"),
            (differs("_LightColorAttenuation", 0.0), "MToon 0.x's light colour attenuation"),
            (has_rim && self.float("_RimLightingMix") != Some(1.0), "MToon 0.x's unlit rim"),
            (self.float("_CullMode") == Some(1.0), "MToon 0.x's culling of front faces"),
        ]
        .into_iter()
        .filter_map(|(is_used, name)| is_used.then_some(name))
    }
}
