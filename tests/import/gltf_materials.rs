//! The glTF reader's materials.

use std::f32::consts::FRAC_PI_2;

use image::ImageFormat;
use rigview::glam::{Vec2, Vec3, Vec4};
use rigview::import::Importer;
use rigview::model::{AlphaMode, Code, Material, MaterialExtensions, MinFilter, Texture, TextureWrap};
use serde_json::json;

use crate::support::document::{Document, data_uri};
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];

fn textured() -> Document {
    let mut arm = arm::gltf();
    arm.set_texture(&data_uri(&png(&[RED])));
    arm
}

#[test]
fn every_factor_and_map_arrives() {
    let mut arm = textured();
    arm.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
    arm.json["textures"][0]["sampler"] = 0.into();
    arm.json["materials"][0] = json!({
        "name": "all",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.5, "roughnessFactor": 0.25,
            "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 0, "scale": 2 },
        "occlusionTexture": { "index": 0, "strength": 0.75, "texCoord": 1 },
        "emissiveTexture": { "index": 0 }, "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true,
        "extensions": { "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } },
    });
    let map = Texture { wrap: [TextureWrap::Clamp, TextureWrap::Mirror], nearest: true, ..Texture::default() };
    let expected = Material {
        name: "all".into(),
        base_color: Vec4::new(0.1, 0.2, 0.3, 0.4),
        metallic: 0.5,
        roughness: 0.25,
        emissive: Vec3::new(4.0, 2.0, 0.0),
        normal_scale: 2.0,
        occlusion_strength: 0.75,
        alpha: AlphaMode::Mask(0.3),
        double_sided: true,
        unlit: true,
        base_color_map: Some(map),
        metallic_roughness_map: Some(map),
        normal_map: Some(map),
        occlusion_map: Some(Texture { uv_set: 1, ..map }),
        emissive_map: Some(map),
    };
    let model = arm.load();
    assert_eq!(model.materials(), [expected]);
    assert_eq!(model.images()[0].rgba, RED);
}

#[test]
fn a_texture_transform_scales_then_rotates_then_translates() {
    let mut arm = textured();
    let transform = json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1 });
    let info = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    arm.json["materials"][0] = json!({ "normalTexture": info, "occlusionTexture": info, "emissiveTexture": info });
    let model = arm.load();
    for map in &model.materials()[0].maps()[2..] {
        let map = map.unwrap();
        assert!(map.transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(0.25, 0.5), 1e-6));
        assert_eq!(map.uv_set, 1);
    }
}

#[test]
fn a_webp_image_is_read_from_its_view() {
    let mut arm = textured();
    let view = arm.view(&picture(ImageFormat::WebP, &[[1, 2, 3, 255]]));
    let image = arm.push("images", json!({ "bufferView": view, "mimeType": "image/webp" }));
    arm.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": image } } });
    assert_eq!(arm.load().images()[0].rgba, [1, 2, 3, 255]);
}

#[test]
fn a_third_set_of_coordinates_is_used() {
    let mut arm = textured();
    arm.set_attribute("TEXCOORD_0", &[[0f32, 0.0]; 3]);
    arm.set_attribute("TEXCOORD_2", &[[0.5f32, 0.75]; 3]);
    arm.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    let model = arm.load();
    let set = model.materials()[0].base_color_map.unwrap().uv_set;
    assert_eq!(model.meshes()[0].vertices.uvs[set][0], Vec2::new(0.5, 0.75));
}

#[test]
fn specular_glossiness_becomes_a_non_metal_that_reflects_its_specular_colour() {
    let mut arm = textured();
    let glossy = json!({
        "diffuseFactor": [0, 1, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75,
        "diffuseTexture": { "index": 0 },
    });
    arm.json["materials"][0] = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
    let model = arm.load();
    let (material, terms) = (&model.materials()[0], &model.material_extensions()[0]);
    assert_eq!(
        (material.base_color, material.metallic, material.roughness),
        (Vec4::new(0.0, 1.0, 0.0, 1.0), 0.0, 0.25)
    );
    assert!(material.base_color_map.is_some());
    assert_eq!((terms.ior, terms.specular, terms.specular_color), (0.0, 1.0, Vec3::new(1.0, 0.75, 0.25)));
}

#[test]
fn a_glossiness_map_times_its_factor_becomes_roughness() {
    let mut arm = arm::gltf();
    let pixels = [[9, 8, 7, 255], [9, 8, 7, 100], [9, 8, 7, 0]];
    arm.set_texture(&data_uri(&png(&pixels)));
    let glossy = json!({ "glossinessFactor": 0.8, "specularGlossinessTexture": { "index": 0 } });
    arm.json["materials"][0] = json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
    for deferred in [false, true] {
        let model = Importer::default().defer_textures(deferred).load_bytes("a.gltf", arm.text().as_bytes()).unwrap();
        let pixels_of = |map: Option<Texture>| model.images()[map.unwrap().image].rgba.as_chunks::<4>().0;
        let material = &model.materials()[0];
        let roughness: Vec<u8> = pixels_of(material.metallic_roughness_map).iter().map(|pixel| pixel[1]).collect();
        assert_eq!((material.roughness, material.metallic, roughness), (1.0, 0.0, vec![51, 175, 255]));
        assert_eq!(pixels_of(model.material_extensions()[0].specular_color_map), pixels);
    }
}

#[test]
fn every_extension_term_and_filter_arrives() {
    let model = layered::gltf().load();
    let terms = &model.material_extensions()[0];
    let factors = [terms.ior, terms.specular, terms.clearcoat, terms.clearcoat_roughness, terms.clearcoat_normal_scale];
    assert_eq!(factors, [1.25, 0.5, 0.75, 0.125, 2.0]);
    let factors = [terms.sheen_roughness, terms.transmission, terms.thickness, terms.attenuation_distance];
    assert_eq!(factors, [0.375, 0.625, 3.0, 4.0]);
    let colors = [terms.specular_color, terms.sheen_color, terms.attenuation_color];
    assert_eq!(colors, [Vec3::new(2.0, 1.0, 0.5), Vec3::new(0.0, 0.25, 1.0), Vec3::new(1.0, 0.5, 0.0)]);
    // Each map's image holds its number, and the file's first image is not used.
    assert_eq!(
        Vec::from_iter(terms.maps().map(|map| model.images()[map.unwrap().image].rgba[0])),
        [1, 2, 3, 4, 5, 6, 7, 8, 9]
    );
    assert_eq!(model.image_count(), 9);
    use MinFilter::*;
    let filters = [Linear, NearestMipmapNearest, LinearMipmapNearest, NearestMipmapLinear, LinearMipmapLinear, Nearest];
    assert_eq!((&terms.min_filters()[..5], &terms.min_filters()[5..11]), (&[LinearMipmapLinear; 5][..], &filters[..]));
    assert_eq!(model.findings(), []);
}

#[test]
fn a_plain_material_and_the_default_one_have_default_extensions() {
    for arm in [textured(), arm::gltf()] {
        assert_eq!(arm.load().material_extensions(), [MaterialExtensions::default()]);
    }
}

#[test]
fn a_faulty_extension_term_is_repaired_and_named() {
    let mut arm = textured();
    arm.json["materials"][0]["extensions"] = json!({
        "KHR_materials_clearcoat": { "clearcoatFactor": 3, "clearcoatRoughnessFactor": "smooth" },
        "KHR_materials_volume": { "attenuationDistance": 0, "thicknessTexture": { "index": 7 } },
    });
    let model = arm.load();
    let mut expected = MaterialExtensions::default();
    expected.clearcoat = 1.0;
    assert_eq!(model.material_extensions(), [expected]);
    let messages = ["clearcoatRoughnessFactor", "3 for its clearcoat", "attenuation distance", "without an image"];
    assert_eq!(model.findings().len(), messages.len());
    for (finding, message) in model.findings().iter().zip(messages) {
        assert!(finding.message.contains(message), "{finding}");
    }
}

#[test]
fn a_required_extension_of_materials_or_textures_only_warns() {
    for name in ["KHR_materials_iridescence", "KHR_materials_anisotropy", "EXT_texture_avif", "VENDOR_shader"] {
        let mut arm = textured();
        arm.json["materials"][0]["extensions"] = json!({ "VENDOR_shader": {} });
        arm.json["extensionsRequired"] = json!([name]);
        let model = arm.load();
        assert_eq!(codes(&model), [Code::UnsupportedFeature]);
        assert!(model.findings()[0].message.contains(name), "{}", model.findings()[0]);
    }
}
