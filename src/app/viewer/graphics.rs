//! The window's device, with all that is made on it and is lost with it.

use std::sync::Arc;
use std::time::Duration;

use winit::window::Window;

use crate::gpu::{Gpu, GpuError, GpuOptions, Swapchain};
use crate::render::Renderer;

/// A driver that is being reset offers no device for some seconds.
const REOPEN_ATTEMPTS: u32 = 16;
const REOPEN_DELAY: Duration = Duration::from_millis(500);

/// Fields drop in this order, each before what it was made from.
pub struct Graphics {
    pub renderer: Renderer,
    pub swapchain: Swapchain,
    pub gpu: Gpu,
}

impl Graphics {
    /// With `waits`, each frame waits until it can be drawn in full.
    pub fn open(window: &Arc<Window>, options: &GpuOptions, waits: bool) -> Result<Self, GpuError> {
        let (gpu, swapchain) = Swapchain::open(window.clone(), options)?;
        let mut renderer = Renderer::new(&gpu)?;
        renderer.set_waiting(waits);
        Ok(Self { renderer, swapchain, gpu })
    }

    /// Opens a device in place of a lost one, which must have been dropped: a window has one swapchain at a time.
    /// Another than the one of that `name` is taken only if that does not come back.
    pub fn reopen(window: &Arc<Window>, options: &GpuOptions, waits: bool, name: &str) -> Result<Self, GpuError> {
        let same_device = GpuOptions { device: Some(name.into()), ..options.clone() };
        for _ in 1..REOPEN_ATTEMPTS {
            if let Ok(graphics) = Self::open(window, &same_device, waits) {
                return Ok(graphics);
            }
            std::thread::sleep(REOPEN_DELAY);
        }
        Self::open(window, options, waits)
    }

    /// Whether the latest frame was dropped, or lacked something that is now ready.
    pub fn needs_redraw(&self) -> bool {
        self.swapchain.dropped_frame() || self.renderer.needs_redraw()
    }

    /// Fails if validation reported anything.
    pub fn close(self) -> Result<(), GpuError> {
        drop((self.renderer, self.swapchain));
        self.gpu.close()
    }
}
