//! A model's materials on the device: how each is drawn, and what it binds.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ash::vk;
use glam::Vec3;

use super::material_constants::{Maps, constants};
use super::packed_mesh::needs_face_normals;
use super::textures::{ImageKey, Textures};
use crate::gpu::{Buffer, Commands, Layout, Resource, Result, Sampler, SamplerDesc, Uploader};
use crate::lod::{OPAQUE_ALPHA, Submesh, is_see_through};
use crate::model::{AlphaMode, Material, MaterialExtensions, MinFilter, Model, OutlineWidthMode, Texture, TextureWrap};
use crate::render::shader_interface::{
    BASE_COLOR_MAP, CLEARCOAT, CLEARCOAT_NORMAL_MAP, CUTOUT, EMISSIVE_MAP, FACE_NORMALS, MATCAP_MAP, MAX_MAPS,
    MaterialConstants, NORMAL_MAP, RIM_MAP, SHADE_MAP, SHEEN, SHEEN_COLOR_MAP, SLOT_MAPS, SLOT_MATERIAL, SPECULAR,
    SPECULAR_COLOR_MAP, TANGENTS, TOON, TRANSMISSION, UNLIT, VOXEL_SURFACE, feature_if,
};

const SRGB_MAPS: [u32; 7] =
    [BASE_COLOR_MAP, EMISSIVE_MAP, SPECULAR_COLOR_MAP, SHEEN_COLOR_MAP, SHADE_MAP, MATCAP_MAP, RIM_MAP];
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
    pub has_outline: bool,
    /// Of blended materials in one plane, that of the higher rank lies on top.
    pub rank: usize,
    offset: usize,
    slots: [(ImageKey, SamplerDesc); MAX_MAPS as usize],
}

pub struct Materials {
    /// The model's own, and then the proxy mesh's: opaque, cut out and, if the model blends at all, blended.
    states: Vec<MaterialState>,
    first_of_proxy: usize,
    constants: Buffer,
    /// Must be loaded before [`bind`](Self::bind).
    pub textures: Textures,
    samplers: HashMap<SamplerDesc, Sampler>,
    /// What is left out of them.
    pub notes: Vec<String>,
}

impl Materials {
    pub fn new(uploader: &Uploader, model: &Model) -> Result<Self> {
        let mut materials = model.materials().to_vec();
        for (index, material) in materials.iter_mut().enumerate() {
            if !is_see_through(model, index) {
                material.alpha = AlphaMode::Opaque;
            }
        }
        let (first_of_proxy, plain) = (materials.len(), MaterialExtensions::default());
        let blend = materials.iter().map(|material| material.alpha).find(|&alpha| alpha == AlphaMode::Blend);
        let of_proxy = [AlphaMode::Opaque, AlphaMode::Mask(0.5)].into_iter().chain(blend);
        materials.extend(of_proxy.map(|alpha| Material { alpha, ..Material::default() }));
        let extensions = model.material_extensions().iter().chain(std::iter::repeat(&plain));

        let (mut states, mut bytes, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (material, extensions) in materials.iter().zip(extensions) {
            let mut maps = Maps::default();
            for (kind, own) in (0..).zip(extensions.all_maps(material)) {
                let is_of_toon = kind >= SHADE_MAP || [BASE_COLOR_MAP, NORMAL_MAP, EMISSIVE_MAP].contains(&kind);
                maps[kind as usize] = own.filter(|_| is_of_toon || extensions.toon.is_none());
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
        for (rank, material) in in_render_queue_order(model).into_iter().enumerate() {
            states[material].rank = rank;
        }
        states[first_of_proxy..].iter_mut().for_each(|state| state.features |= VOXEL_SURFACE);
        // The opaque faces of a proxy mesh are a submesh of their own.
        states[first_of_proxy..].iter_mut().for_each(|state| state.opaque = !state.transparent);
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
        Ok(Self { states, first_of_proxy, constants, textures, samplers, notes })
    }

    pub fn state(&self, submesh: &Submesh) -> &MaterialState {
        let among_proxy = match submesh.voxel_alpha {
            AlphaMode::Opaque => 0,
            AlphaMode::Mask(_) => 1,
            AlphaMode::Blend => 2,
        };
        &self.states[submesh.material.unwrap_or(self.first_of_proxy + among_proxy)]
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
            | shading_features(material, extensions);
        let (blended, transmissive) = (material.alpha == AlphaMode::Blend, features & TRANSMISSION != 0);
        let opaque = !transmissive && (!blended || material.base_color.w >= OPAQUE_ALPHA);
        let has_outline = (extensions.toon.as_ref())
            .is_some_and(|toon| toon.outline_width_mode != OutlineWidthMode::None && toon.outline_width > 0.0);
        Self { features, maps: used, opaque, transparent: blended || transmissive, has_outline, rank: 0, offset, slots }
    }
}

/// The materials' indices by MToon's render queue, and else as in the file.
fn in_render_queue_order(model: &Model) -> Vec<usize> {
    let mut order: Vec<usize> = (0..model.materials().len()).collect();
    order.sort_by_key(|&index| match &model.material_extensions()[index].toon {
        Some(toon) => (!toon.transparent_with_z_write, toon.render_queue_offset),
        None => (true, 0),
    });
    order
}

fn shading_features(material: &Material, extensions: &MaterialExtensions) -> u32 {
    if extensions.toon.is_some() {
        return TOON;
    }
    if material.unlit {
        return UNLIT;
    }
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
