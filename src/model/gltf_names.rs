//! The names in a glTF file that its reader and its writer must agree on.

pub(crate) const IOR: &str = "KHR_materials_ior";
pub(crate) const SPECULAR: &str = "KHR_materials_specular";
pub(crate) const CLEARCOAT: &str = "KHR_materials_clearcoat";
pub(crate) const SHEEN: &str = "KHR_materials_sheen";
pub(crate) const TRANSMISSION: &str = "KHR_materials_transmission";
pub(crate) const VOLUME: &str = "KHR_materials_volume";

/// The extension and the key of each map, in the order of [`MaterialExtensions::maps`](super::MaterialExtensions::maps).
pub(crate) const EXTENSION_MAPS: [(&str, &str); 9] = [
    (SPECULAR, "specularTexture"),
    (SPECULAR, "specularColorTexture"),
    (CLEARCOAT, "clearcoatTexture"),
    (CLEARCOAT, "clearcoatRoughnessTexture"),
    (CLEARCOAT, "clearcoatNormalTexture"),
    (SHEEN, "sheenColorTexture"),
    (SHEEN, "sheenRoughnessTexture"),
    (TRANSMISSION, "transmissionTexture"),
    (VOLUME, "thicknessTexture"),
];

pub(crate) const MTOON: &str = "VRMC_materials_mtoon";
/// In the order of [`Toon::maps`](super::Toon::maps).
pub(crate) const MTOON_MAPS: [&str; 5] = [
    "shadeMultiplyTexture",
    "shadingShiftTexture",
    "matcapTexture",
    "rimMultiplyTexture",
    "outlineWidthMultiplyTexture",
];

/// In the extras of a node that is a scale helper.
pub(crate) const SCALE_HELPER_FLAG: &str = "rigviewScaleHelper";
/// In the extras of the asset. A file of the first release lacks it, and its helpers go by name.
pub(crate) const MARKS_SCALE_HELPERS_FLAG: &str = "rigviewMarksScaleHelpers";
