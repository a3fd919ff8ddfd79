//! A model's materials on the device: how each is drawn, and what it binds.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ash::vk;
use glam::Vec3;

use super::material_constants::{Maps, OPAQUE_ALPHA, constants};
use super::packed_mesh::needs_face_normals;
use super::textures::{ImageKey, Textures};
use crate::gpu::{Buffer, Commands, Layout, Resource, Result, Sampler, SamplerDesc, Uploader};
use crate::model::{AlphaMode, Material, MaterialExtensions, MinFilter, Model, Texture, TextureWrap};
use crate::render::shader_interface::{
    BASE_COLOR_MAP, CLEARCOAT, CLEARCOAT_NORMAL_MAP, CUTOUT, EMISSIVE_MAP, FACE_NORMALS, MAX_MAPS, MaterialConstants,
    NORMAL_MAP, SHEEN, SHEEN_COLOR_MAP, SLOT_MAPS, SLOT_MATERIAL, SPECULAR, SPECULAR_COLOR_MAP, TANGENTS, TRANSMISSION,
    UNLIT, VOXEL_SURFACE, feature_if,
};

const SRGB_MAPS: [u32; 4] = [BASE_COLOR_MAP, EMISSIVE_MAP, SPECULAR_COLOR_MAP, SHEEN_COLOR_MAP];
/// No device aligns uniforms to more than 256 bytes.
const STRIDE: usize = size_of::<MaterialConstants>().next_multiple_of(256);

/// How one material is drawn.
pub struct MaterialState {
    pub features: u32,
    /// A bit for each kind of map that it samples.
    pub maps: u32,
    /// Whether some of it may be opaque, and whether some may be seen through.
    pub opaque: bool,
    pub transparent: bool,
    offset: usize,
    slots: [(ImageKey, SamplerDesc); MAX_MAPS as usize],
}

pub struct Materials {
    /// The model's own, and last the proxy mesh's.
    states: Vec<MaterialState>,
    constants: Buffer,
    /// Must be loaded before [`bind`](Self::bind).
    pub textures: Textures,
    samplers: HashMap<SamplerDesc, Sampler>,
    /// What is left out of them.
    pub notes: Vec<String>,
}

impl Materials {
    pub fn new(uploader: &Uploader, model: &Model) -> Result<Self> {
        let proxy = (&Material::default(), &MaterialExtensions::default());
        let (mut states, mut bytes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (material, extensions) in model.materials().iter().zip(model.material_extensions()).chain([proxy]) {
            let mut maps = Maps::default();
            for (map, own) in maps.iter_mut().zip(material.maps().into_iter().chain(extensions.maps())) {
                *map = own;
            }
            let count = maps.iter().flatten().count();
            if count > MAX_MAPS as usize {
                maps.iter_mut().filter(|map| map.is_some()).skip(MAX_MAPS as usize).for_each(|map| *map = None);
                let name = &material.name;
                notes.push(format!("material {name:?} has {count} maps, of which only the first {MAX_MAPS} are drawn"));
            }
            states.push(MaterialState::new(material, extensions, &maps, bytes.len()));
            bytes.extend_from_slice(bytemuck::bytes_of(&constants(material, extensions, &maps)));
            bytes.resize(bytes.len().next_multiple_of(STRIDE), 0);
        }
        states[model.materials().len()].features |= VOXEL_SURFACE;
        for mesh in model.meshes().iter().filter(|mesh| needs_face_normals(mesh)) {
            states[mesh.material].features |= FACE_NORMALS;
        }

        let mut samplers = HashMap::new();
        for (_, sampler) in states.iter().flat_map(|state| state.slots) {
            if let Entry::Vacant(entry) = samplers.entry(sampler) {
                entry.insert(Sampler::new(uploader.device(), sampler)?);
            }
        }
        let textures = Textures::new(states.iter().flat_map(|state| state.slots).map(|(image, _)| image).collect());
        let constants = uploader.buffer(&bytes, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        Ok(Self { states, constants, textures, samplers, notes })
    }

    /// None gives the proxy mesh's.
    pub fn state(&self, material: Option<usize>) -> &MaterialState {
        &self.states[material.unwrap_or(self.states.len() - 1)]
    }

    pub fn states(&self) -> impl Iterator<Item = &MaterialState> {
        self.states.iter()
    }

    pub fn bind(&self, commands: &Commands, layout: &Layout, state: &MaterialState) {
        let constants = Resource::Uniform(&self.constants, state.offset as u64, size_of::<MaterialConstants>() as u64);
        let resources: [_; MAX_MAPS as usize + 1] = std::array::from_fn(|index| match state.slots.get(index) {
            Some((image, sampler)) => {
                (SLOT_MAPS + index as u32, Resource::Image(self.textures.image(*image), &self.samplers[sampler]))
            }
            None => (SLOT_MATERIAL, constants),
        });
        commands.bind(layout, resources);
    }
}

impl MaterialState {
    fn new(material: &Material, extensions: &MaterialExtensions, maps: &Maps, offset: usize) -> Self {
        let mut slots = [(None, SamplerDesc::Nearest); MAX_MAPS as usize];
        let mut used = 0;
        let present = (0..).zip(maps).filter_map(|(kind, map)| Some((kind, (*map)?)));
        for (slot, (kind, map)) in slots.iter_mut().zip(present) {
            *slot =
                (Some((map.image, SRGB_MAPS.contains(&kind))), sampler(&map, extensions.min_filters[kind as usize]));
            used |= 1 << kind;
        }
        let features = feature_if(material.alpha != AlphaMode::Opaque, CUTOUT)
            | feature_if(used & (1 << NORMAL_MAP | 1 << CLEARCOAT_NORMAL_MAP) != 0, TANGENTS)
            | if material.unlit { UNLIT } else { extension_features(extensions) };
        let (blended, transmissive) = (material.alpha == AlphaMode::Blend, features & TRANSMISSION != 0);
        let opaque = !transmissive && (!blended || material.base_color.w >= OPAQUE_ALPHA);
        Self { features, maps: used, opaque, transparent: blended || transmissive, offset, slots }
    }
}

fn extension_features(extensions: &MaterialExtensions) -> u32 {
    let plain = MaterialExtensions::default();
    let specular =
        |of: &MaterialExtensions| (of.ior, of.specular, of.specular_color, of.specular_map, of.specular_color_map);
    feature_if(specular(extensions) != specular(&plain), SPECULAR)
        | feature_if(extensions.sheen_color != Vec3::ZERO, SHEEN)
        | feature_if(extensions.clearcoat > 0.0, CLEARCOAT)
        | feature_if(extensions.transmission > 0.0, TRANSMISSION)
}

fn sampler(map: &Texture, min_filter: MinFilter) -> SamplerDesc {
    use vk::{Filter, SamplerMipmapMode as Mipmaps};
    let (minify, mipmaps) = match min_filter {
        MinFilter::Nearest => (Filter::NEAREST, None),
        MinFilter::Linear => (Filter::LINEAR, None),
        MinFilter::NearestMipmapNearest => (Filter::NEAREST, Some(Mipmaps::NEAREST)),
        MinFilter::LinearMipmapNearest => (Filter::LINEAR, Some(Mipmaps::NEAREST)),
        MinFilter::NearestMipmapLinear => (Filter::NEAREST, Some(Mipmaps::LINEAR)),
        MinFilter::LinearMipmapLinear => (Filter::LINEAR, Some(Mipmaps::LINEAR)),
    };
    let wrap = map.wrap.map(|wrap| match wrap {
        TextureWrap::Repeat => vk::SamplerAddressMode::REPEAT,
        TextureWrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        TextureWrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    SamplerDesc::Material { wrap, magnify: if map.nearest { Filter::NEAREST } else { Filter::LINEAR }, minify, mipmaps }
}
