//! The one renderer, and the places that it can draw to.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;
use glam::UVec2;

use super::RenderOptions;
use super::painter::Painter;
#[cfg(feature = "window")]
use super::passes::ui::{UiFrame, UiPass};
use super::targets::{Output, PICTURE_FORMAT};
use crate::gpu::{Area, Buffer, Device, Frames, Gpu, GpuError, Image, Memory};
use crate::model;
use crate::scene::{Actor, Scene};
use crate::skinning::{DeformedVertex, Instance};

/// What the latest frame took.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FrameStats {
    /// Those posed, which are all that the camera or the shadow sees.
    pub instances: usize,
    /// Those sent to the camera's passes.
    pub triangles: usize,
    /// The device's time for each pass, of the latest frame to finish. Empty if it has no timestamps.
    pub passes: Vec<(&'static str, Duration)>,
}

/// Draws scenes. It keeps what it uploads for as long as it is given the same actors.
pub struct Renderer {
    frames: Frames,
    painter: Painter,
    offscreen: Option<Image>,
    #[cfg(feature = "window")]
    ui: UiPass,
    device: Arc<Device>,
}

impl Renderer {
    /// A renderer on this device.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let device = gpu.device();
        Ok(Self {
            frames: Frames::new(device)?,
            painter: Painter::new(device)?,
            offscreen: None,
            #[cfg(feature = "window")]
            ui: UiPass::default(),
            device: device.clone(),
        })
    }

    /// One frame, in sRGB. It depends only on the arguments, never on earlier frames.
    pub fn picture(&mut self, scene: &Scene, options: &RenderOptions, size: UVec2) -> Result<model::Image, GpuError> {
        let length = size.as_u64vec2().element_product() * 4;
        let pixels = Buffer::new(&self.device, length, vk::BufferUsageFlags::empty(), Memory::Download)?;
        self.draw_offscreen(scene, options, size, Some(&pixels))?;
        Ok(model::Image { width: size.x, height: size.y, rgba: pixels.bytes()[..length as usize].to_vec() })
    }

    /// As [`picture`](Self::picture), but the pixels stay on the device. For benchmarks.
    pub fn draw(&mut self, scene: &Scene, options: &RenderOptions, size: UVec2) -> Result<(), GpuError> {
        self.draw_offscreen(scene, options, size, None)
    }

    /// The vertices of one instance as the shaders deform them, in the order of
    /// [`Deformer::deformed`](crate::skinning::Deformer::deformed).
    pub fn deform(
        &mut self,
        actor: &Actor,
        instance: &Instance,
        options: &RenderOptions,
    ) -> Result<Vec<DeformedVertex>, GpuError> {
        let frame = self.frames.begin()?;
        let deformed = frame.commands.compute(|| self.painter.deform(frame, actor, instance, options));
        self.painter.plan.actors.clear();
        deformed
    }

    /// What the latest frame took.
    pub fn stats(&self) -> FrameStats {
        let mut stats = FrameStats { passes: self.frames.timings.clone(), ..FrameStats::default() };
        for (plan, assets) in self.painter.plan.actors.iter().zip(&self.painter.assets) {
            stats.instances += plan.instances.len();
            for batch in plan.batches.iter().filter(|batch| batch.in_view) {
                let parts = assets.shapes.get(&batch.level).into_iter().flat_map(|shape| &shape.parts);
                stats.triangles += batch.instances.len() * parts.map(|part| part.indices.len() / 3).sum::<usize>();
            }
        }
        stats
    }

    /// Draws the scene and the interface to a window of this size. It does not wait for the device.
    /// After a scene that is too large, the window can still be drawn to.
    #[cfg(feature = "window")]
    pub(crate) fn present(
        &mut self,
        swapchain: &mut crate::gpu::Swapchain,
        size: UVec2,
        scene: &Scene,
        options: &RenderOptions,
        mut ui: UiFrame,
        about_to_present: impl FnOnce(),
    ) -> Result<(), GpuError> {
        self.ui.update_textures(&self.painter.uploader, &mut ui.textures)?;
        let frame = self.frames.begin()?;
        self.painter.prepare(frame, scene, options, ui.scene_area.size, Output::Window)?;
        swapchain.present(frame, size, |image| {
            // During a resize, the image can be of another size than the interface was laid out for.
            let corner = ui.scene_area.corner.min(image.size - 1);
            let area = Area { corner, size: ui.scene_area.size.clamp(UVec2::ONE, image.size - corner) };
            self.painter.record(frame, scene, options, image, area)?;
            self.ui.record(&self.painter, frame, &ui, image)?;
            frame.mark("interface");
            about_to_present();
            Ok(())
        })
    }

    fn draw_offscreen(
        &mut self,
        scene: &Scene,
        options: &RenderOptions,
        size: UVec2,
        pixels: Option<&Buffer>,
    ) -> Result<(), GpuError> {
        let image = match self.offscreen.take().filter(|image| image.size == size) {
            Some(image) => self.offscreen.insert(image),
            None => self.offscreen.insert(Image::target(&self.device, size, PICTURE_FORMAT)?),
        };
        let frame = self.frames.begin()?;
        self.painter.prepare(frame, scene, options, size, Output::Picture)?;
        self.painter.record(frame, scene, options, image, Area::whole(size))?;
        if let Some(pixels) = pixels {
            frame.commands.download(image, pixels);
        }
        frame.commands.submit()?;
        self.frames.finish()
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // On a lost device nothing is running any more.
        self.device.wait_idle().ok();
    }
}
