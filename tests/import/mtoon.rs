//! MToon materials, of VRM 1.0 and of VRM 0.x.

use rigview::export::{self, GlbOptions};
use rigview::glam::{Vec2, Vec3, Vec4};
use rigview::model::{AlphaMode, Code, Model, OutlineWidthMode, Toon};
use serde_json::{Value, json};

use crate::support::document::{Document, data_uri};
use crate::support::*;

/// Texture `n` is one pixel whose red is `n`.
fn textured() -> Document {
    let mut arm = arm::gltf();
    arm.set_texture("");
    arm.json["images"] = (0..6).map(|red| json!({ "uri": data_uri(&png(&[[red, 0, 0, 255]])) })).collect();
    arm.json["textures"] = (0..6).map(|source| json!({ "source": source })).collect();
    arm
}

fn version_1(mtoon: Value) -> Document {
    let mut arm = textured();
    arm.json["materials"][0]["extensions"] = json!({ "VRMC_materials_mtoon": mtoon });
    arm.json["extensionsRequired"] = json!(["VRMC_materials_mtoon"]);
    arm
}

fn version_0(properties: &[Value]) -> Document {
    let mut arm = textured();
    arm.json["materials"] = vec![arm.json["materials"][0].clone(); properties.len()].into();
    arm.json["extensions"] = json!({ "VRM": { "materialProperties": properties } });
    arm
}

fn toon(model: &Model) -> &Toon {
    model.material_extensions()[0].toon.as_ref().unwrap()
}

fn textures(model: &Model) -> Vec<Option<u8>> {
    toon(model).maps().map(|map| Some(model.images()[map?.image].rgba[0])).collect()
}

fn messages(model: &Model, code: Code) -> Vec<&str> {
    model.findings().iter().filter(|finding| finding.code == code).map(|finding| finding.message.as_str()).collect()
}

#[track_caller]
fn assert_survives_export(model: &Model) {
    let scratch = Scratch::new();
    let path = scratch.path().join("saved.glb");
    export::glb(&path, model, GlbOptions::default()).unwrap();
    let saved = rigview::import::load(path).unwrap();
    assert_eq!((saved.materials(), saved.material_extensions()), (model.materials(), model.material_extensions()));
}

#[test]
fn every_term_of_version_1_arrives() {
    let model = version_1(json!({
        "specVersion": "1.0", "transparentWithZWrite": true, "renderQueueOffsetNumber": 3,
        "shadeColorFactor": [0.1, 0.2, 0.3], "shadeMultiplyTexture": { "index": 5 },
        "shadingShiftFactor": -0.25, "shadingShiftTexture": { "index": 4, "scale": 2 }, "shadingToonyFactor": 0.5,
        "giEqualizationFactor": 0.75, "matcapFactor": [0, 1, 0], "matcapTexture": { "index": 3 },
        "parametricRimColorFactor": [1, 0, 0], "parametricRimFresnelPowerFactor": 3, "parametricRimLiftFactor": 0.125,
        "rimMultiplyTexture": { "index": 2 }, "rimLightingMixFactor": 0.375,
        "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.01, "outlineColorFactor": [0, 0, 1],
        "outlineWidthMultiplyTexture": { "index": 1 }, "outlineLightingMixFactor": 0.625,
    }))
    .load();
    let toon = toon(&model);
    assert_eq!((toon.transparent_with_z_write, toon.render_queue_offset), (true, 3));
    assert_eq!((toon.shade_color, toon.shading_toony, toon.gi_equalization), (Vec3::new(0.1, 0.2, 0.3), 0.5, 0.75));
    assert_eq!((toon.shading_shift, toon.shading_shift_scale), (-0.25, 2.0));
    assert_eq!([toon.rim_color, toon.matcap_color, toon.outline_color], Vec3::AXES);
    assert_eq!((toon.rim_fresnel_power, toon.rim_lift, toon.rim_lighting_mix), (3.0, 0.125, 0.375));
    assert_eq!((toon.outline_width_mode, toon.outline_width), (OutlineWidthMode::ScreenCoordinates, 0.01));
    assert_eq!((toon.outline_lighting_mix, textures(&model)), (0.625, [5, 4, 3, 2, 1].map(Some).into()));
    assert_eq!(codes(&model), []);
    assert_survives_export(&model);
}

#[test]
fn faulty_terms_and_uv_animation_are_named() {
    let model = version_1(json!({
        "shadingToonyFactor": 7, "outlineWidthMode": "thick", "shadeMultiplyTexture": { "index": 99 },
        "uvAnimationScrollYSpeedFactor": 0.5,
    }))
    .load();
    let mut expected = Toon::default();
    expected.shading_toony = 1.0;
    assert_eq!(toon(&model), &expected);
    for named in ["shading toony", "outlineWidthMode", "without an image", "UV animation"] {
        assert!(model.findings().iter().any(|finding| finding.message.contains(named)), "{named}");
    }
}

#[test]
fn version_0_is_migrated() {
    let model = version_0(&[json!({
        "shader": "VRM/MToon",
        "floatProperties": {
            "_BlendMode": 1, "_Cutoff": 0.25, "_CullMode": 0, "_ShadeShift": -0.5, "_ShadeToony": 0.5, "_BumpScale": 2,
            "_IndirectLightIntensity": 0.25, "_RimFresnelPower": 3, "_RimLift": 0.5, "_RimLightingMix": 1,
            "_OutlineWidthMode": 1, "_OutlineWidth": 50, "_OutlineColorMode": 1, "_OutlineLightingMix": 0.75,
        },
        "vectorProperties": {
            "_Color": [0.5, 1, 0, 0.5], "_ShadeColor": [0, 0.5, 1, 1], "_EmissionColor": [2, 0.5, 0, 1],
            "_RimColor": [1, 0, 0, 1], "_OutlineColor": [0, 0, 1, 1], "_MainTex": [0.25, 0.125, 2, 0.5],
        },
        "textureProperties": { "_MainTex": 5, "_BumpMap": 4, "_SphereAdd": 3.0, "_RimTexture": 2, "_OutlineWidthTexture": 1 },
    })])
    .load();
    let (material, toon) = (&model.materials()[0], toon(&model));
    assert!(material.base_color.abs_diff_eq(Vec4::new(0.214, 1.0, 0.0, 0.5), 1e-3));
    assert!(toon.shade_color.abs_diff_eq(Vec3::new(0.0, 0.214, 1.0), 1e-3));
    assert_eq!((material.alpha, material.double_sided), (AlphaMode::Mask(0.25), true));
    assert_eq!((material.emissive, material.normal_scale), (Vec3::new(2.0, 0.5, 0.0), 2.0));
    // The light ramps up between the cosines -0.5 and 0.25.
    assert_eq!((toon.shading_shift, toon.shading_toony, toon.gi_equalization), (0.125, 0.625, 0.75));
    assert_eq!((toon.rim_color, toon.rim_fresnel_power, toon.rim_lift), (Vec3::X, 3.0, 0.5));
    assert_eq!((toon.outline_width_mode, toon.outline_width), (OutlineWidthMode::WorldCoordinates, 0.5));
    assert_eq!((toon.outline_color, toon.outline_lighting_mix), (Vec3::Z, 0.75));
    assert_eq!(textures(&model), [Some(5), None, Some(3), Some(2), Some(1)]);
    // Unity's V points up: the bottom left corner goes to its offset.
    let corner = |map: Option<rigview::model::Texture>| map.unwrap().transform.transform_point2(Vec2::Y);
    assert_eq!([material.base_color_map, toon.rim_map].map(corner), [Vec2::new(0.25, 0.875); 2]);
    assert_eq!(corner(toon.matcap_map), Vec2::Y);
    assert_eq!(messages(&model, Code::UnsupportedFeature), [""; 0]);
    assert_survives_export(&model);
}

#[test]
fn version_0_keeps_its_render_order_and_names_what_is_lost() {
    let blended = |queue: u32| {
        let floats = json!({ "_UvAnimRotation": 1, "_OutlineWidthMode": 2, "_OutlineWidth": 1 });
        json!({ "shader": "VRM/MToon", "keywordMap": { "_ALPHABLEND_ON": true }, "renderQueue": queue, "floatProperties": floats })
    };
    let others = ["VRM/UnlitCutout", "VRM_USE_GLTFSHADER", "Custom/Fur"].map(|shader| json!({ "shader": shader }));
    let model = version_0(&[&[blended(3500), blended(3000)], &others[..], &[json!(7)]].concat()).load();
    let offsets = model.material_extensions().iter().map(|terms| Some(terms.toon.as_ref()?.render_queue_offset));
    assert_eq!(offsets.take(5).collect::<Vec<_>>(), [Some(0), Some(-1), None, None, None]);
    let modes = model.materials().iter().map(|material| (material.alpha, material.unlit)).skip(1).take(3);
    assert!(modes.eq([(AlphaMode::Blend, true), (AlphaMode::Mask(0.5), true), (AlphaMode::Opaque, false)]));
    assert_eq!((toon(&model).outline_width, toon(&model).outline_lighting_mix), (0.005, 0.0));
    assert_eq!(
        messages(&model, Code::UnsupportedFeature),
        [
            "material \"\" and 1 more are drawn without MToon's UV animation",
            "material \"\" is drawn without a Unity shader that VRM does not define"
        ]
    );
}
