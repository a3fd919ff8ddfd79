//! A model's materials on the device: their constants, textures and samplers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ash::vk;
use glam::{UVec2, Vec3, Vec4};

use crate::gpu::{Buffer, Commands, Image, Layout, Resource, Result, Sampler, SamplerDesc, Uploader};
use crate::model::{self, AlphaMode, Material, Model, Texture, TextureWrap};
use crate::render::shader_interface::{
    BASE_COLOR_MAP, CUTOUT, EMISSIVE_MAP, METALLIC_ROUGHNESS_MAP, MaterialConstants, NORMAL_MAP, OCCLUSION_MAP,
    SLOT_MAPS, SLOT_MATERIAL, UNLIT, VOXEL_SURFACE,
};

/// In the order of [`Material::maps`].
const MAP_FEATURES: [u32; 5] = [BASE_COLOR_MAP, METALLIC_ROUGHNESS_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP];
/// No device aligns uniforms to more than 256 bytes.
const STRIDE: usize = size_of::<MaterialConstants>().next_multiple_of(256);
/// From this alpha on, a blended surface counts as opaque and goes to the G-buffer. Exporters mark whole
/// characters as blended for the sake of an eyelash, and those must still hide their own far side.
const OPAQUE_ALPHA: f32 = 0.99;

/// An image of the model and whether it is sRGB; none for plain white.
type ImageKey = Option<(usize, bool)>;

/// How one material is drawn.
pub struct MaterialState {
    pub features: u32,
    /// Whether some of it may be opaque, and whether some may be seen through.
    pub opaque: bool,
    pub blended: bool,
    offset: usize,
    maps: [(ImageKey, SamplerDesc); 5],
}

pub struct Materials {
    /// The model's own, and last the proxy mesh's.
    states: Vec<MaterialState>,
    constants: Buffer,
    images: HashMap<ImageKey, Image>,
    samplers: HashMap<SamplerDesc, Sampler>,
    has_textures: bool,
}

impl Materials {
    pub fn new(uploader: &Uploader, model: &Model) -> Result<Self> {
        let proxy = Material::default();
        let (mut states, mut bytes) = (Vec::new(), Vec::new());
        for material in model.materials().iter().chain([&proxy]) {
            states.push(MaterialState::new(material, bytes.len()));
            bytes.extend_from_slice(bytemuck::bytes_of(&constants(material)));
            bytes.resize(bytes.len().next_multiple_of(STRIDE), 0);
        }
        states[model.materials().len()].features |= VOXEL_SURFACE;

        let constants = uploader.buffer(&bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        Ok(Self { states, constants, images: HashMap::new(), samplers: HashMap::new(), has_textures: false })
    }

    /// Must come before [`bind`](Self::bind). A model that is only deformed never needs it.
    pub fn load_textures(&mut self, uploader: &Uploader, model: &Model) -> Result<()> {
        if self.has_textures {
            return Ok(());
        }
        for (image, sampler) in self.states.iter().flat_map(|state| state.maps) {
            if let Entry::Vacant(entry) = self.images.entry(image) {
                entry.insert(match image {
                    Some((index, srgb)) => upload(uploader, &model.images()[index], srgb)?,
                    None => uploader.texture(UVec2::ONE, vk::Format::R8G8B8A8_UNORM, &[255; 4])?,
                });
            }
            if let Entry::Vacant(entry) = self.samplers.entry(sampler) {
                entry.insert(Sampler::new(uploader.device(), sampler)?);
            }
        }
        self.has_textures = true;
        Ok(())
    }

    /// None gives the proxy mesh's.
    pub fn state(&self, material: Option<usize>) -> &MaterialState {
        &self.states[material.unwrap_or(self.states.len() - 1)]
    }

    pub fn any_blended(&self) -> bool {
        self.states.iter().any(|state| state.blended)
    }

    pub fn bind(&self, commands: &Commands, layout: &Layout, state: &MaterialState) {
        let constants = Resource::Uniform(&self.constants, state.offset as u64, size_of::<MaterialConstants>() as u64);
        let slots: [_; 6] = std::array::from_fn(|index| match state.maps.get(index) {
            Some((image, sampler)) => {
                (SLOT_MAPS + index as u32, Resource::Image(&self.images[image], &self.samplers[sampler]))
            }
            None => (SLOT_MATERIAL, constants),
        });
        commands.bind(layout, slots);
    }
}

impl MaterialState {
    fn new(material: &Material, offset: usize) -> Self {
        let maps = material.maps();
        let mut features = maps.iter().zip(MAP_FEATURES).filter_map(|(map, feature)| map.map(|_| feature)).sum();
        if material.alpha != AlphaMode::Opaque {
            features |= CUTOUT;
        }
        if material.unlit {
            features |= UNLIT;
        }
        let keys = |index: usize| match maps[index] {
            Some(map) => {
                let srgb = MAP_FEATURES[index] & (BASE_COLOR_MAP | EMISSIVE_MAP) != 0;
                (
                    Some((map.image, srgb)),
                    SamplerDesc::Material { wrap: map.wrap.map(address_mode), nearest: map.nearest },
                )
            }
            None => (None, SamplerDesc::Nearest),
        };
        let blended = material.alpha == AlphaMode::Blend;
        Self {
            features,
            opaque: !blended || material.base_color.w >= OPAQUE_ALPHA,
            blended,
            offset,
            maps: std::array::from_fn(keys),
        }
    }
}

fn constants(material: &Material) -> MaterialConstants {
    let (cutoff, shadow_cutoff) = match material.alpha {
        AlphaMode::Opaque => (0.0, 0.0),
        AlphaMode::Mask(cutoff) => (cutoff, cutoff),
        AlphaMode::Blend => (OPAQUE_ALPHA, 0.5),
    };
    MaterialConstants {
        base_color: material.base_color,
        emissive: material.emissive,
        cutoff,
        metallic: material.metallic.clamp(0.0, 1.0),
        roughness: material.roughness.clamp(0.0, 1.0),
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        uv_rows: material.maps().map(|map| uv_rows(&map.unwrap_or_default())),
        shadow_cutoff,
        padding: Vec3::ZERO,
    }
}

fn uv_rows(map: &Texture) -> [Vec4; 3] {
    let row = |index| {
        let [u, v] = map.transform.matrix2.row(index).into();
        if map.uv_set == 0 { Vec4::new(u, v, 0.0, 0.0) } else { Vec4::new(0.0, 0.0, u, v) }
    };
    [row(0), row(1), map.transform.translation.extend(0.0).extend(0.0)]
}

fn address_mode(wrap: TextureWrap) -> vk::SamplerAddressMode {
    match wrap {
        TextureWrap::Repeat => vk::SamplerAddressMode::REPEAT,
        TextureWrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        TextureWrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    }
}

/// An image that is too large for the device is shrunk to fit.
fn upload(uploader: &Uploader, image: &model::Image, srgb: bool) -> Result<Image> {
    let format = if srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
    let size = UVec2::new(image.width, image.height);
    let fit = size.min(UVec2::splat(Image::max_dimension(uploader.device())));
    match image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(size.x, size.y, &image.rgba[..]) {
        Some(pixels) if fit != size => {
            uploader.texture(fit, format, &image::imageops::thumbnail(&pixels, fit.x, fit.y))
        }
        _ => uploader.texture(size, format, &image.rgba),
    }
}
