//! Metallic-roughness materials and their textures.

use glam::{Affine2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// What a surface does with its base colour's alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum AlphaMode {
    /// Ignores it.
    #[default]
    Opaque,
    /// Has holes where alpha is below this cut-off.
    Mask(f32),
    /// Lets what is behind show through.
    Blend,
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureWrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, mirrored every other time.
    Mirror,
    /// The image's edge.
    Clamp,
}

/// How a material samples an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// An index into the model's images.
    pub image: usize,
    /// Which of the two sets of texture coordinates to use.
    pub uv_set: usize,
    /// Applied to the coordinates first.
    pub transform: Affine2,
    /// Along U and along V.
    pub wrap: [TextureWrap; 2],
    /// Whether texels stay sharp squares when magnified.
    pub nearest: bool,
}

/// A surface as glTF describes it. Colours are linear, and each map multiplies its factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// Its name in the file.
    pub name: String,
    /// RGBA.
    pub base_color: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 for a mirror to 1.
    pub roughness: f32,
    /// Light that the surface gives off.
    pub emissive: Vec3,
    /// Scales the slopes of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// What alpha does.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without lighting.
    pub unlit: bool,
    /// sRGB colour and linear alpha.
    pub base_color_map: Option<Texture>,
    /// Roughness in green and metalness in blue.
    pub metallic_roughness_map: Option<Texture>,
    /// In tangent space, with green towards the top of the image.
    pub normal_map: Option<Texture>,
    /// In red.
    pub occlusion_map: Option<Texture>,
    /// sRGB colour.
    pub emissive_map: Option<Texture>,
}

impl Material {
    /// The base colour, metallic-roughness, normal, occlusion and emissive maps, in that order.
    pub fn maps(&self) -> [Option<Texture>; 5] {
        [self.base_color_map, self.metallic_roughness_map, self.normal_map, self.occlusion_map, self.emissive_map]
    }

    /// The same maps, to change.
    pub fn maps_mut(&mut self) -> [&mut Option<Texture>; 5] {
        [
            &mut self.base_color_map,
            &mut self.metallic_roughness_map,
            &mut self.normal_map,
            &mut self.occlusion_map,
            &mut self.emissive_map,
        ]
    }
}

impl Default for Material {
    /// Light grey clay.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::new(0.7, 0.7, 0.7, 1.0),
            metallic: 0.0,
            roughness: 0.6,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
        }
    }
}

/// A picture of 8-bit RGBA pixels, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
}
