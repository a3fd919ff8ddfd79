//! The released interface of `rigview::gpu`. It needs a device, so it is compiled and not run.
#![allow(dead_code)]

use rigview::gpu::{Gpu, GpuError, GpuOptions, TableAccess};

fn open_and_close(tables: TableAccess) -> Result<(), GpuError> {
    match tables {
        TableAccess::Storage | TableAccess::Texel => {}
    }
    let GpuOptions { device, validate, tables, bone_page_bytes, .. } = GpuOptions::default();
    let _: (Option<String>, bool, Option<TableAccess>, Option<u64>) = (device, validate, tables, bone_page_bytes);
    let opened: Result<Gpu, GpuError> = Gpu::new(&GpuOptions::default());
    let gpu = opened?;
    let _: (&str, &str, bool) = (gpu.name(), gpu.driver(), gpu.is_software());
    gpu.close()
}

fn errors() -> [GpuError; 12] {
    [
        GpuError::NoDriver(String::new()),
        GpuError::NoSuchDevice { wanted: String::new(), found: Vec::<String>::new() },
        GpuError::Unsuitable(String::new()),
        GpuError::NoValidationLayer,
        GpuError::Validation(Vec::<String>::new()),
        GpuError::OutOfMemory,
        GpuError::TooLarge(String::new()),
        GpuError::DeviceLost,
        GpuError::SurfaceLost,
        GpuError::Other(String::new()),
        GpuError::from(ash::vk::Result::ERROR_DEVICE_LOST),
        GpuError::from(gpu_allocator::AllocationError::OutOfMemory),
    ]
}
