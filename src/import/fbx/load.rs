//! Calls `ufbx` under a memory limit, and translates its errors.

use crate::import::{ReadError, diagnosis};
use crate::model::limits;

pub(super) const TOO_LARGE: &str = "it unpacks to far more data than a file of its size should";

pub(super) fn scene(bytes: &[u8]) -> Result<ufbx::SceneRoot, ReadError> {
    ufbx::load_memory(bytes, options(bytes.len())).map_err(read_error)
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

pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub(super) fn read_error(error: ufbx::Error) -> ReadError {
    match error.type_ {
        ufbx::ErrorType::TruncatedFile => diagnosis::truncated("it ends inside a record"),
        ufbx::ErrorType::MemoryLimit => TOO_LARGE.into(),
        ufbx::ErrorType::Unknown => "its FBX data is damaged".into(),
        _ => format!("its FBX data cannot be used: {}", error.description.to_lowercase()).into(),
    }
}
