//! A window's surface, and the images that are shown on it.

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk;
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::image::extent;
use super::instance::Instance;
use super::owned::Owned;
use super::{Access, Device, FRAMES_IN_FLIGHT, Frame, Gpu, GpuError, GpuOptions, Image, Result};

/// Shaders encode sRGB themselves, so that the interface blends as it was designed to.
const FORMATS: [vk::Format; 4] = [
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A2B10G10R10_UNORM_PACK32,
    vk::Format::A2R10G10B10_UNORM_PACK32,
];
/// A hidden window may never be given an image, and must still answer its events.
const ACQUIRE_TIMEOUT_NS: u64 = 250_000_000;

struct Surface {
    raw: vk::SurfaceKHR,
    api: ash::khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<dyn HasWindowHandle>,
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: the swapchain that owns the surface has destroyed its own handle first.
        unsafe { self.api.destroy_surface(self.raw, None) }
    }
}

pub struct Swapchain {
    raw: vk::SwapchainKHR,
    api: ash::khr::swapchain::Device,
    /// Each image has its own semaphore to be presented by: no fence says when that one is free again.
    images: Vec<(Image, Owned<vk::Semaphore>)>,
    /// For each frame in flight, signalled when its image may be drawn to.
    acquired: Vec<Owned<vk::Semaphore>>,
    /// The window size that the images suit; none when the surface may have changed.
    window_size: Option<UVec2>,
    /// Whether the images can no longer be shown, at any size.
    is_out_of_date: bool,
    dropped_frame: bool,
    device: Arc<Device>,
    surface: Surface,
}

impl Swapchain {
    /// Opens a device that can draw to `window`.
    pub fn open(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
        options: &GpuOptions,
    ) -> Result<(Gpu, Self)> {
        let display = window.display_handle().map_err(|_| GpuError::SurfaceLost)?.as_raw();
        let handle = window.window_handle().map_err(|_| GpuError::SurfaceLost)?.as_raw();
        let instance = Instance::new(options.validate, ash_window::enumerate_required_extensions(display)?)?;
        let surface = Surface {
            // SAFETY: the surface keeps both the window and the instance alive.
            raw: unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)? },
            api: ash::khr::surface::Instance::new(&instance.entry, &instance.raw),
            _instance: instance.clone(),
            _window: window,
        };
        // SAFETY: the device and its queue family are this instance's.
        let can_present = |device, family| unsafe { surface.api.get_physical_device_surface_support(device, family, surface.raw) } == Ok(true);
        let device = Device::new(instance, options, Some(&can_present))?;
        let swapchain = Self {
            raw: vk::SwapchainKHR::null(),
            api: ash::khr::swapchain::Device::new(&device.instance.raw, &device.raw),
            images: Vec::new(),
            acquired: (0..FRAMES_IN_FLIGHT).map(|_| semaphore(&device)).collect::<Result<_>>()?,
            window_size: None,
            is_out_of_date: false,
            dropped_frame: false,
            device: device.clone(),
            surface,
        };
        Ok((Gpu { device }, swapchain))
    }

    /// Whether the latest frame never reached the window, and is worth drawing again at once.
    pub fn dropped_frame(&self) -> bool {
        self.dropped_frame
    }

    /// Has `draw` record into the next image, then submits the frame and shows the image, even if `draw` fails.
    /// Does nothing while a window of this size has no image to give.
    pub fn present(&mut self, frame: &Frame, size: UVec2, draw: impl FnOnce(&Image) -> Result<()>) -> Result<()> {
        self.dropped_frame = false;
        if (self.is_out_of_date || self.window_size != Some(size)) && !self.fit_to_window(size)? {
            return Ok(());
        }
        let acquired = *self.acquired[frame.index];
        // SAFETY: the frame that last waited on this semaphore has finished.
        let next = unsafe { self.api.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, acquired, vk::Fence::null()) };
        self.note_status(next.map(|(_, is_suboptimal)| is_suboptimal))?;
        let Ok((index, _)) = next else { return Ok(()) };
        let (image, rendered) = &self.images[index as usize];
        image.access.set(Access::Present);
        // Only a submit waits on the semaphore, and only presenting gives the image back, so a failure waits for both.
        let recorded = draw(image);
        frame.commands.transition(image, Access::Present);
        let at = |semaphore, stage| [vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)];
        let waits = at(acquired, vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT);
        let signals = at(**rendered, vk::PipelineStageFlags2::ALL_COMMANDS);
        frame.commands.submit_with_semaphores(&waits, &signals).map_err(as_lost_device)?;

        let (waits, swapchains, indices) = ([**rendered], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the image was acquired and is in the layout for presenting, and the queue is locked.
        let status = unsafe { self.api.queue_present(*self.device.queue(), &info) };
        self.note_status(status).map_err(as_lost_device)?;
        recorded
    }

    /// Takes in what acquiring or presenting said, where `Ok(true)` means suboptimal.
    fn note_status(&mut self, status: VkResult<bool>) -> Result<()> {
        match status {
            Ok(false) => {}
            Ok(true) => self.window_size = None,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => self.dropped_frame = true,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => (self.is_out_of_date, self.dropped_frame) = (true, true),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// False for a minimised window, which has no area.
    fn fit_to_window(&mut self, window_size: UVec2) -> Result<bool> {
        let Surface { raw, api, .. } = &self.surface;
        // SAFETY: the surface and the device are alive.
        let capabilities = unsafe { api.get_physical_device_surface_capabilities(self.device.adapter.raw, *raw)? };
        let size = image_size(window_size, &capabilities);
        if size.min_element() == 0 {
            return Ok(false);
        }
        // MoltenVK can give a drawable of one pixel to a swapchain that is made again at the same size.
        if self.is_out_of_date || self.images.first().is_none_or(|(image, _)| image.size != size) {
            self.recreate(size, &capabilities)?;
        }
        self.window_size = Some(window_size);
        Ok(true)
    }

    fn recreate(&mut self, size: UVec2, capabilities: &vk::SurfaceCapabilitiesKHR) -> Result<()> {
        self.device.wait_idle()?;
        // Making a swapchain retires the old one, even if it fails.
        self.is_out_of_date = true;
        let surface = self.surface.raw;
        // SAFETY: the surface and the device are alive.
        let formats =
            unsafe { self.surface.api.get_physical_device_surface_formats(self.device.adapter.raw, surface)? };
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let format =
            (FORMATS.into_iter().find(|&format| formats.contains(&vk::SurfaceFormatKHR { format, color_space })))
                .ok_or_else(|| GpuError::Unsuitable("the display offers no ordinary colour format".into()))?;
        // The mode with the lowest bit, which is opaque where that is supported.
        let alpha_modes = capabilities.supported_composite_alpha.as_raw();
        let composite_alpha = vk::CompositeAlphaFlagsKHR::from_raw(alpha_modes & alpha_modes.wrapping_neg());
        let max_images = if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface)
            .min_image_count((capabilities.min_image_count + 1).min(max_images))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(extent(size))
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(capabilities.current_transform)
            .composite_alpha(composite_alpha)
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(self.raw);

        self.images.clear();
        // SAFETY: the queue is idle, and the views of the old images are gone before they are.
        let images = unsafe {
            let new = self.api.create_swapchain(&info, None);
            self.api.destroy_swapchain(std::mem::replace(&mut self.raw, new.unwrap_or_default()), None);
            self.api.get_swapchain_images(new?)?
        };
        for image in images {
            // SAFETY: the swapchain was made with this size and format, and `images` is cleared before it is destroyed.
            let image = unsafe { Image::borrowed(&self.device, image, size, format, 1)? };
            self.images.push((image, semaphore(&self.device)?));
        }
        self.is_out_of_date = false;
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        self.device.wait_idle().ok();
        self.images.clear();
        // SAFETY: the queue is idle, and no view of the images is left.
        unsafe { self.api.destroy_swapchain(self.raw, None) }
    }
}

/// If memory runs out between acquiring an image and presenting it, the image and its semaphore stay in use for good.
/// So all must be made anew, as after a lost device.
fn as_lost_device(error: GpuError) -> GpuError {
    if error == GpuError::OutOfMemory { GpuError::DeviceLost } else { error }
}

/// The surface's `current_extent` is not used: Wayland has none, and on macOS it is stale after a move to a screen of
/// another scale. On X11 and Windows both limits equal it.
fn image_size(window_size: UVec2, capabilities: &vk::SurfaceCapabilitiesKHR) -> UVec2 {
    let size_of = |extent: vk::Extent2D| UVec2::new(extent.width, extent.height);
    window_size.max(size_of(capabilities.min_image_extent)).min(size_of(capabilities.max_image_extent))
}

fn semaphore(device: &Arc<Device>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: a plain semaphore needs nothing of the device.
    Ok(Owned::new(device, unsafe { device.raw.create_semaphore(&Default::default(), None)? }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_have_the_size_of_the_window_as_far_as_the_surface_allows() {
        let size = |[current, min, max]: [u32; 3]| {
            let capabilities = vk::SurfaceCapabilitiesKHR::default()
                .current_extent(extent(UVec2::splat(current)))
                .min_image_extent(extent(UVec2::splat(min)))
                .max_image_extent(extent(UVec2::splat(max)));
            image_size(UVec2::splat(800), &capabilities).x
        };
        assert_eq!(size([400, 1, 16384]), 800, "macOS, after a move to a finer screen");
        assert_eq!(size([u32::MAX, 1, 16384]), 800, "Wayland");
        assert_eq!(size([700, 700, 700]), 700, "X11 or Windows, during a resize");
        assert_eq!(size([0, 0, 0]), 0, "Windows, minimised");
    }
}
