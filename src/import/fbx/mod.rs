//! The exact reader for FBX, binary and ASCII, through `ufbx`.
//!
//! FBX has pivots, geometry transforms and children that ignore their parent's scale. `ufbx` turns
//! these into plain nodes, adding helper nodes where it must, and bakes each take into plain tracks.

mod clips;
mod convert;
mod materials;
mod meshes;
mod morphs;
mod nodes;
mod whole;

use super::{ReadError, Reader, Source, damage};
use crate::model::limits;
use crate::model::raw::RawModel;
use morphs::Morphs;

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub(super) struct Fbx;

impl Fbx {
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(BINARY_MAGIC) || bytes.starts_with(b"; FBX")
    }
}

impl Reader for Fbx {
    fn extensions(&self) -> &[&str] {
        &["fbx"]
    }

    fn read(&self, source: &Source) -> Result<RawModel, ReadError> {
        let bytes = source.bytes();
        whole::check(bytes)?;
        let scene = ufbx::load_memory(bytes, options(bytes.len())).map_err(explain)?;
        let mut raw = RawModel { nodes: nodes::read(&scene)?, ..RawModel::default() };
        let morphs = Morphs::read(&scene, &mut raw);
        materials::read(&scene, &mut raw);
        meshes::read(&scene, &morphs, &mut raw)?;
        raw.clips = clips::read(&scene, &morphs, limits::unpacked_bytes(bytes.len()))?;
        Ok(raw)
    }
}

fn options(file_bytes: usize) -> ufbx::LoadOpts<'static> {
    let memory = limits::unpacked_bytes(file_bytes);
    ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        ..Default::default()
    }
}

fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

fn explain(error: ufbx::Error) -> ReadError {
    match error.type_ {
        ufbx::ErrorType::TruncatedFile => damage::truncated("it ends inside a record"),
        ufbx::ErrorType::MemoryLimit => "it unpacks to far more data than a file of its size should".into(),
        ufbx::ErrorType::Unknown => "its FBX data is damaged".into(),
        _ => format!("its FBX data cannot be used: {}", error.description.to_lowercase()).into(),
    }
}
