//! The arm, in a material that has every term of the `KHR_materials_*` extensions.

use serde_json::json;

use super::document::{Document, data_uri};
use super::{arm, png};

/// Texture `n` is one pixel whose red is `n`, and the samplers go round the six filters.
pub fn gltf() -> Document {
    let mut arm = arm::gltf();
    arm.set_attribute("TEXCOORD_0", &[[0f32, 1.0], [1.0, 1.0], [0.0, 0.0]]);
    arm.json["samplers"] =
        [9728, 9729, 9984, 9985, 9986, 9987].map(|code| json!({ "minFilter": code })).to_vec().into();
    for number in 0..10 {
        arm.push("images", json!({ "uri": data_uri(&png(&[[number, 0, 0, 255]])) }));
        arm.push("textures", json!({ "source": number, "sampler": number % 6 }));
    }
    let map = |index: usize| json!({ "index": index });
    let extensions = json!({
        "KHR_materials_ior": { "ior": 1.25 },
        "KHR_materials_specular": {
            "specularFactor": 0.5, "specularColorFactor": [2, 1, 0.5],
            "specularTexture": map(1), "specularColorTexture": map(2),
        },
        "KHR_materials_clearcoat": {
            "clearcoatFactor": 0.75, "clearcoatRoughnessFactor": 0.125, "clearcoatTexture": map(3),
            "clearcoatRoughnessTexture": map(4), "clearcoatNormalTexture": { "index": 5, "scale": 2 },
        },
        "KHR_materials_sheen": {
            "sheenColorFactor": [0, 0.25, 1], "sheenRoughnessFactor": 0.375,
            "sheenColorTexture": map(6), "sheenRoughnessTexture": map(7),
        },
        "KHR_materials_transmission": { "transmissionFactor": 0.625, "transmissionTexture": map(8) },
        "KHR_materials_volume": {
            "thicknessFactor": 3, "attenuationDistance": 4, "attenuationColor": [1, 0.5, 0], "thicknessTexture": map(9),
        },
    });
    arm.json["extensionsUsed"] = extensions.as_object().unwrap().keys().cloned().collect();
    arm.json["extensionsRequired"] = arm.json["extensionsUsed"].clone();
    arm.json["materials"] = json!([{ "extensions": extensions }]);
    arm.primitive()["material"] = 0.into();
    arm
}
