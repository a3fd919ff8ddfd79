//! The public handle to an open device.

use std::sync::Arc;

use super::instance::Instance;
use super::{Device, GpuError, GpuOptions, Result};

/// An open Vulkan 1.3 device.
pub struct Gpu {
    pub(super) device: Arc<Device>,
}

impl Gpu {
    /// Opens a device for drawing off screen.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let instance = Instance::new(options.validate, &[])?;
        Ok(Self { device: Device::new(instance, options, None)? })
    }

    /// What the driver calls the device.
    pub fn name(&self) -> &str {
        &self.device.adapter.name
    }

    /// The driver's name and version.
    pub fn driver(&self) -> &str {
        &self.device.adapter.driver
    }

    /// Whether the driver draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.device.adapter.is_software
    }

    /// Closes the device. Fails if validation reported anything, or if anything made on the
    /// device, a renderer included, is still alive.
    pub fn close(self) -> Result<()> {
        let messages = self.device.instance.messages();
        let holders = Arc::strong_count(&self.device) - 1;
        drop(self);
        let mut messages = messages.take();
        if holders > 0 {
            messages.push(format!("{holders} objects outlive the device"));
        }
        if messages.is_empty() { Ok(()) } else { Err(GpuError::Validation(messages)) }
    }

    pub(crate) fn device(&self) -> &Arc<Device> {
        &self.device
    }
}
