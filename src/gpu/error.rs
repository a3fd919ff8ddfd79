//! The errors of opening and using a Vulkan device.

use std::env::consts::OS;

use ash::vk;

pub(crate) type Result<T> = std::result::Result<T, GpuError>;

/// Why the GPU cannot do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is no Vulkan loader, driver or device.
    #[error("no Vulkan driver found ({0}); {advice}", advice = driver_advice(OS))]
    NoDriver(String),
    /// No device has the name that was asked for.
    #[error("no Vulkan device is called {wanted:?}; there are: {}", .found.join(", "))]
    NoSuchDevice {
        /// The name that was asked for.
        wanted: String,
        /// The names that there are.
        found: Vec<String>,
    },
    /// Each device lacks something.
    #[error("no usable Vulkan device: {0}")]
    Unsuitable(String),
    /// Validation was asked for, and its layer is not installed.
    #[error("the Vulkan validation layer is not installed ({})", layer_advice(OS))]
    NoValidationLayer,
    /// What validation said.
    #[error("Vulkan validation failed:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    /// Memory ran out.
    #[error("the GPU is out of memory; try fewer instances, a lower resolution or no anti-aliasing")]
    OutOfMemory,
    /// Something is past one of the device's limits.
    #[error("too large for this device: {0}")]
    TooLarge(String),
    /// The driver reset the device, or it was unplugged.
    #[error("the Vulkan device was lost; its driver may have been reset")]
    DeviceLost,
    /// The window can no longer be drawn to.
    #[error("the window's surface was lost")]
    SurfaceLost,
    /// Any other failure, in the driver's words.
    #[error("Vulkan failed: {0}")]
    Other(String),
}

fn driver_advice(os: &str) -> &'static str {
    match os {
        "macos" => "install MoltenVK, with `brew install vulkan-loader molten-vk` or the Vulkan SDK",
        "windows" => "install the latest graphics driver from AMD, Intel or NVIDIA",
        _ => "install your GPU's driver, or mesa-vulkan-drivers to draw on the CPU",
    }
}

fn layer_advice(os: &str) -> &'static str {
    match os {
        "macos" | "windows" => "it comes with the Vulkan SDK",
        _ => "Debian's package is vulkan-validationlayers",
    }
}

impl From<vk::Result> for GpuError {
    fn from(result: vk::Result) -> Self {
        match result {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => Self::OutOfMemory,
            vk::Result::ERROR_DEVICE_LOST => Self::DeviceLost,
            vk::Result::ERROR_SURFACE_LOST_KHR => Self::SurfaceLost,
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Self::NoDriver("the loader knows of none that works".into()),
            other => Self::Other(format!("{other:?}")),
        }
    }
}

impl From<gpu_allocator::AllocationError> for GpuError {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        match error {
            gpu_allocator::AllocationError::OutOfMemory => Self::OutOfMemory,
            other => Self::Other(other.to_string()),
        }
    }
}
