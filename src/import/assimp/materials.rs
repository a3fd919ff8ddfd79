//! Converts Assimp's materials, which are lists of properties, and its embedded textures.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, Vec2, Vec3, Vec4};
use russimp_ng::sys::*;

use super::scene::{Part, name, name_bytes};
use crate::import::phong::{self, FLIP_V, SeparateMaps};
use crate::model::raw::{ImageData, RawImage, RawModel};
use crate::model::{AlphaMode, Code, Finding, Image, Material, MaterialExtensions, Place, Texture, TextureWrap};

const NO_TEXTURE: aiTextureType = aiTextureType_aiTextureType_NONE;
/// OpenGL's number for the filter, which glTF uses.
const NEAREST: f32 = 9728.0;
/// The formats made for fixed-function lighting, where a texture multiplies emitted light as well as reflected.
const FIXED_FUNCTION: [&str; 7] = ["3ds", "ac", "ase", "b3d", "mdl", "ms3d", "x"];
/// The kinds of map that would change the picture, and have no place in a [`Material`].
const UNUSED_MAPS: [(aiTextureType, &str); 6] = [
    (aiTextureType_aiTextureType_HEIGHT, "bump"),
    (aiTextureType_aiTextureType_DISPLACEMENT, "displacement"),
    (aiTextureType_aiTextureType_LIGHTMAP, "light"),
    (aiTextureType_aiTextureType_REFLECTION, "reflection"),
    (aiTextureType_aiTextureType_SHININESS, "shininess"),
    (aiTextureType_aiTextureType_SPECULAR, "specular"),
];

/// Adds the materials and images, and returns the extensions of each material.
pub(super) fn read(
    scene: Part<aiScene>,
    extension: &str,
    is_gltf: bool,
    raw: &mut RawModel,
) -> Vec<MaterialExtensions> {
    let mut images = Images { list: scene.textures().into_iter().map(embedded).collect(), by_name: HashMap::new() };
    for (index, image) in images.list.iter().enumerate() {
        images.by_name.insert(format!("*{index}"), index);
        images.by_name.entry(image.name.clone()).or_insert(index);
    }
    let (mut extensions, mut losses) = (Vec::new(), BTreeSet::new());
    for source in scene.materials() {
        let source = Properties { all: &source.properties(), layer: 0 };
        let mut material = material(&source, extension, is_gltf, &mut images);
        if extension == "mdl" {
            apply_color_key(&source, &mut material, &mut images.list);
        }
        raw.materials.push(material);
        extensions.push(extension_terms(&source, is_gltf, &mut images));
        losses.extend(losses_of(&source, is_gltf));
    }
    raw.findings.extend(losses.into_iter().map(|loss| Finding::new(Code::UnsupportedFeature, Place::default(), loss)));
    raw.images = images.list;
    extensions
}

fn losses_of(source: &Properties, is_gltf: bool) -> Vec<String> {
    let unused = UNUSED_MAPS.iter().filter(|&&(kind, _)| !is_gltf && source.find("$tex.file", kind).is_some());
    let mut losses: Vec<String> = unused.map(|(_, kind)| format!("its {kind} maps are not used")).collect();
    if !is_gltf && source.all.iter().any(|property| property.mIndex > 0 && name_bytes(&property.mKey) == b"$tex.file") {
        losses.push("where a material has several layers or skins, only the first is used".into());
    }
    if source.number("$mat.blend") == Some(aiBlendMode_aiBlendMode_Additive as f32) {
        losses.push("its additive materials are drawn as ordinary ones".into());
    }
    if source.numbers("$mat.HL1.chrome", aiTextureType_aiTextureType_DIFFUSE) == [1.0] {
        losses.push("its chrome textures do not follow the view".into());
    }
    losses
}

/// A masked texture of Half-Life has holes wherever it has the last colour of its palette.
fn apply_color_key(source: &Properties, material: &mut Material, images: &mut [RawImage]) {
    let flags = source.numbers("$tex.flags", aiTextureType_aiTextureType_DIFFUSE);
    if flags == [aiTextureFlags_aiTextureFlags_UseAlpha as f32]
        && let Some((key, map)) = source.color("$clr.transparent").zip(material.base_color_map)
        && let ImageData::Decoded(image) = &mut images[map.image].data
    {
        let key = key.truncate().to_array().map(|channel| channel as u8);
        let pixels = image.rgba.as_chunks_mut::<4>().0.iter_mut();
        pixels.filter(|pixel| pixel[..3] == key).for_each(|pixel| pixel[3] = 0);
        material.alpha = AlphaMode::Mask(0.5);
    }
}

fn embedded(texture: Part<aiTexture>) -> RawImage {
    let data = if texture.mHeight == 0 {
        ImageData::Encoded(texture.bytes().to_vec())
    } else {
        let rgba = texture.bytes().as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect();
        ImageData::Decoded(Image { width: texture.mWidth, height: texture.mHeight, rgba })
    };
    RawImage { name: name(&texture.mFilename), data }
}

struct Images {
    list: Vec<RawImage>,
    by_name: HashMap<String, usize>,
}

impl Images {
    fn index_of(&mut self, name: String) -> usize {
        *self.by_name.entry(name).or_insert_with_key(|name| {
            self.list.push(RawImage { name: name.clone(), data: ImageData::External });
            self.list.len() - 1
        })
    }
}

fn material(source: &Properties, extension: &str, is_gltf: bool, images: &mut Images) -> Material {
    let mut map = |kinds: &[aiTextureType]| kinds.iter().find_map(|&kind| source.texture(kind, images));
    let default = Material::default();
    let phong_roughness = || {
        let specular = source.color("$clr.specular")?.truncate() * source.number("$mat.shinpercent").unwrap_or(1.0);
        Some(phong::roughness(source.number("$mat.shininess")?, specular))
    };
    let mut material = Material {
        name: source.text("?mat.name", NO_TEXTURE).unwrap_or_default(),
        base_color: source.color("$clr.base").or_else(|| source.color("$clr.diffuse")).unwrap_or(default.base_color),
        metallic: source.number("$mat.metallicFactor").unwrap_or(0.0),
        roughness: source.number("$mat.roughnessFactor").or_else(phong_roughness).unwrap_or(default.roughness),
        emissive: source.color("$clr.emissive").map_or(Vec3::ZERO, Vec4::truncate)
            * source.number("$mat.emissiveIntensity").unwrap_or(1.0),
        base_color_map: map(&[aiTextureType_aiTextureType_BASE_COLOR, aiTextureType_aiTextureType_DIFFUSE]),
        normal_map: map(&[aiTextureType_aiTextureType_NORMALS, aiTextureType_aiTextureType_NORMAL_CAMERA]),
        emissive_map: map(&[aiTextureType_aiTextureType_EMISSIVE, aiTextureType_aiTextureType_EMISSION_COLOR]),
        occlusion_map: map(&[aiTextureType_aiTextureType_AMBIENT_OCCLUSION]),
        ..default
    };
    if is_gltf {
        material.metallic_roughness_map = map(&[aiTextureType_aiTextureType_METALNESS]);
        material.occlusion_map = map(&[aiTextureType_aiTextureType_LIGHTMAP]);
        add_gltf_settings(source, &mut material);
        return material;
    }
    let separate = SeparateMaps {
        // DirectX keeps it in the alpha of the colour.
        opacity: source.number("$mat.opacity").or((extension == "x").then_some(material.base_color.w)),
        opacity_map: map(&[aiTextureType_aiTextureType_OPACITY]),
        metallic_map: map(&[aiTextureType_aiTextureType_METALNESS]),
        roughness_map: map(&[aiTextureType_aiTextureType_DIFFUSE_ROUGHNESS]),
        is_glossiness: false,
    };
    material.base_color = material.base_color_map.map_or(material.base_color.with_w(1.0), |_| Vec4::ONE);
    material.emissive = material.emissive_map.map_or(material.emissive, |_| Vec3::ONE);
    if material.emissive != Vec3::ZERO && FIXED_FUNCTION.contains(&extension) {
        material.emissive_map = material.emissive_map.or(material.base_color_map);
    }
    separate.apply(&mut material, &mut images.list);
    material
}

fn add_gltf_settings(source: &Properties, material: &mut Material) {
    let of_map = |key, kind| source.numbers(key, kind).first().copied().unwrap_or(1.0);
    material.normal_scale = of_map("$tex.scale", aiTextureType_aiTextureType_NORMALS);
    material.occlusion_strength = of_map("$tex.strength", aiTextureType_aiTextureType_LIGHTMAP);
    material.double_sided = source.number("$mat.twosided").is_some_and(|flag| flag != 0.0);
    material.unlit = source.number("$mat.shadingm") == Some(aiShadingMode_aiShadingMode_NoShading as f32);
    material.alpha = match source.text("$mat.gltf.alphaMode", NO_TEXTURE).as_deref() {
        Some("MASK") => AlphaMode::Mask(source.number("$mat.gltf.alphaCutoff").unwrap_or(0.5)),
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
}

/// Of OBJ's physically based materials, the sheen and clearcoat; of glTF's, all but specular-glossiness.
fn extension_terms(source: &Properties, is_gltf: bool, images: &mut Images) -> MaterialExtensions {
    let mut terms = MaterialExtensions::default();
    let color = |key, default| source.color(key).map_or(default, Vec4::truncate);
    let number = |key, default| source.number(key).unwrap_or(default);
    terms.clearcoat = number("$mat.clearcoat.factor", terms.clearcoat);
    terms.clearcoat_roughness = number("$mat.clearcoat.roughnessFactor", terms.clearcoat_roughness);
    terms.sheen_color = color("$clr.sheen.factor", terms.sheen_color);
    terms.sheen_roughness = number("$mat.sheen.roughnessFactor", terms.sheen_roughness);
    if !is_gltf {
        return terms;
    }
    terms.ior = number("$mat.refracti", terms.ior);
    terms.transmission = number("$mat.transmission.factor", terms.transmission);
    terms.thickness = number("$mat.volume.thicknessFactor", terms.thickness);
    terms.attenuation_distance = number("$mat.volume.attenuationDistance", terms.attenuation_distance);
    terms.attenuation_color = color("$mat.volume.attenuationColor", terms.attenuation_color);
    let places = [
        (aiTextureType_aiTextureType_SPECULAR, 0..2),
        (aiTextureType_aiTextureType_CLEARCOAT, 0..3),
        (aiTextureType_aiTextureType_SHEEN, 0..2),
        (aiTextureType_aiTextureType_TRANSMISSION, 0..2),
    ];
    let places = places.into_iter().flat_map(|(kind, layers)| layers.map(move |layer| (kind, layer)));
    for (map, (kind, layer)) in terms.maps_mut().zip(places) {
        *map = Properties { layer, ..*source }.texture(kind, images);
    }
    // Without this factor, the specular colour and map are those of specular-glossiness.
    match source.number("$mat.specularFactor") {
        Some(factor) => (terms.specular, terms.specular_color) = (factor, color("$clr.specular", Vec3::ONE)),
        None => terms.specular_map = None,
    }
    terms
}

struct Properties<'a> {
    all: &'a [Part<'a, aiMaterialProperty>],
    /// Which of several textures of one kind is meant.
    layer: u32,
}

impl<'a> Properties<'a> {
    fn find(&self, key: &str, kind: aiTextureType) -> Option<Part<'a, aiMaterialProperty>> {
        self.all.iter().copied().find(|property| {
            property.mSemantic as aiTextureType == kind
                && property.mIndex == self.layer
                && name_bytes(&property.mKey) == key.as_bytes()
        })
    }

    /// Empty if there is no such property.
    fn numbers(&self, key: &str, kind: aiTextureType) -> Vec<f32> {
        let Some(property) = self.find(key, kind) else { return Vec::new() };
        let is = |expected| property.mType == expected;
        match property.bytes() {
            &[flag] => vec![flag.into()],
            bytes if is(aiPropertyTypeInfo_aiPTI_Double) => decode(bytes, |bytes| f64::from_ne_bytes(bytes) as f32),
            // A transform is a buffer of floats; an enum is a buffer of one integer.
            bytes if is(aiPropertyTypeInfo_aiPTI_Float) || bytes.len() > 4 => decode(bytes, f32::from_ne_bytes),
            bytes => decode(bytes, |bytes| i32::from_ne_bytes(bytes) as f32),
        }
    }

    fn number(&self, key: &str) -> Option<f32> {
        self.numbers(key, NO_TEXTURE).first().copied()
    }

    fn color(&self, key: &str) -> Option<Vec4> {
        match self.numbers(key, NO_TEXTURE)[..] {
            [red, green, blue] => Some(Vec4::new(red, green, blue, 1.0)),
            [red, green, blue, alpha] => Some(Vec4::new(red, green, blue, alpha)),
            _ => None,
        }
    }

    /// A string is stored as its length, its bytes and a NUL.
    fn text(&self, key: &str, kind: aiTextureType) -> Option<String> {
        let (length, rest) = self.find(key, kind)?.bytes().split_first_chunk()?;
        Some(String::from_utf8_lossy(rest.get(..u32::from_ne_bytes(*length) as usize)?).into())
    }

    fn texture(&self, kind: aiTextureType, images: &mut Images) -> Option<Texture> {
        let image = images.index_of(self.text("$tex.file", kind).filter(|name| !name.is_empty())?);
        let number = |key| self.numbers(key, kind).first().copied().unwrap_or(0.0);
        let wrap = ["$tex.mapmodeu", "$tex.mapmodev"].map(|key| match number(key) as aiTextureMapMode {
            mode if mode == aiTextureMapMode_aiTextureMapMode_Wrap => TextureWrap::Repeat,
            mode if mode == aiTextureMapMode_aiTextureMapMode_Mirror => TextureWrap::Mirror,
            _ => TextureWrap::Clamp,
        });
        let transform = match self.numbers("$tex.uvtrafo", kind)[..] {
            [u, v, width, height, angle] => {
                let centre = Affine2::from_translation(Vec2::splat(0.5));
                let placed = Affine2::from_scale_angle_translation(Vec2::new(width, height), 0.0, Vec2::new(u, v));
                FLIP_V * placed * centre * Affine2::from_angle(angle) * centre.inverse() * FLIP_V
            }
            _ => Affine2::IDENTITY,
        };
        let uv_set = usize::from(number("$tex.uvwsrc") == 1.0);
        Some(Texture { image, uv_set, transform, wrap, nearest: number("$tex.mappingfiltermag") == NEAREST })
    }
}

fn decode<const SIZE: usize>(bytes: &[u8], number: fn([u8; SIZE]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}
