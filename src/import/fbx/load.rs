//! Calls `ufbx` under a memory limit, and translates its errors.

use crate::import::{ReadError, diagnosis};
use crate::model::memory::MemoryBudget;

const TOO_LARGE: &str = "it unpacks to more than the memory budget of a file of its size";

pub(super) fn scene(bytes: &[u8], budget: &MemoryBudget) -> Result<ufbx::SceneRoot, ReadError> {
    let scene = ufbx::load_memory(bytes, options(budget.remaining())).map_err(read_error)?;
    budget.reserve(scene.metadata.result_memory_used, 1)?;
    Ok(scene)
}

fn options(memory: usize) -> ufbx::LoadOpts<'static> {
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

/// To `ufbx`, a limit of zero means none.
pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: memory_limit.max(1), ..Default::default() }
}

pub(super) fn read_error(error: ufbx::Error) -> ReadError {
    match error.type_ {
        ufbx::ErrorType::TruncatedFile => diagnosis::truncated("it ends inside a record"),
        ufbx::ErrorType::MemoryLimit => TOO_LARGE.into(),
        ufbx::ErrorType::Unknown => "its FBX data is damaged".into(),
        _ => format!("its FBX data cannot be used: {}", error.description.to_lowercase()).into(),
    }
}
