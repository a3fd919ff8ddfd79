//! The public renderer, which draws to a picture or a window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;
use glam::UVec2;

use super::options::RenderOptions;
#[cfg(feature = "window")]
use super::passes::ui::UiFrame;
use super::plan::ActorPlan;
use super::readback::read_vertices;
use super::scene_renderer::SceneRenderer;
use super::targets::{Output, PICTURE_FORMAT};
#[cfg(feature = "window")]
use super::window_renderer::WindowRenderer;
use crate::gpu::{Buffer, Device, Frames, Gpu, GpuError, Image, Memory};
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
    /// The draw calls of all passes.
    pub draws: usize,
    /// The time that the host took to plan, pose and record it.
    pub host: Duration,
    /// The models on the device. Actors of one model, or of clones of it, share one.
    pub models: usize,
    /// The device's time for each pass, of the latest frame to finish. Empty if it has no timestamps.
    pub passes: Vec<(&'static str, Duration)>,
}

/// Draws scenes. It keeps what it uploads for as long as it is given the same actors.
pub struct Renderer {
    frames: Frames,
    scene_renderer: SceneRenderer,
    offscreen: Option<Image>,
    /// The draw calls and the host's time of the latest frame.
    recording: (usize, Duration),
    waits: bool,
    #[cfg(feature = "window")]
    window: WindowRenderer,
    device: Arc<Device>,
}

impl Renderer {
    /// A renderer on this device.
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let device = gpu.device();
        Ok(Self {
            frames: Frames::new(device)?,
            scene_renderer: SceneRenderer::new(device)?,
            offscreen: None,
            recording: Default::default(),
            waits: true,
            #[cfg(feature = "window")]
            window: WindowRenderer::default(),
            device: device.clone(),
        })
    }

    /// Whether [`draw`](Self::draw) waits for slow work, such as building a level of detail, as it does at first.
    /// If not, that work goes on in the background and a frame draws the nearest thing that is ready, or
    /// nothing while it lacks a model, a baked clip or a pipeline.
    /// Pictures and deformed vertices always wait.
    pub fn set_waiting(&mut self, waits: bool) {
        self.waits = waits;
    }

    /// Whether the latest frame went without work that was still under way, so that a later one may differ from it.
    pub fn is_pending(&self) -> bool {
        self.scene_renderer.workers.is_pending()
    }

    /// Whether some of that work has ended since, so that it is worth drawing the same scene again.
    pub fn needs_redraw(&self) -> bool {
        self.scene_renderer.workers.has_new_results()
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
        self.scene_renderer.begin_frame(true)?;
        let plan = ActorPlan::of_instances(std::slice::from_ref(instance));
        read_vertices(&mut self.scene_renderer, self.frames.begin()?, actor, plan, 0, options)
    }

    /// As [`deform`](Self::deform), for the actor's own instance at this index. It is posed among all the
    /// others as in a frame, and so by its supplied pose if it has one.
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn deform_instance(
        &mut self,
        actor: &Actor,
        instance: usize,
        options: &RenderOptions,
    ) -> Result<Vec<DeformedVertex>, GpuError> {
        assert!(instance < actor.instances.len(), "the actor has no instance {instance}");
        self.scene_renderer.begin_frame(true)?;
        read_vertices(
            &mut self.scene_renderer,
            self.frames.begin()?,
            actor,
            ActorPlan::unculled(actor),
            instance,
            options,
        )
    }

    /// What has been reduced or left out to suit the device since the last call, such as textures too large for it.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.scene_renderer.assets.notes)
    }

    /// What the latest frame took.
    pub fn stats(&self) -> FrameStats {
        let SceneRenderer { plan, assets, device_counts, .. } = &self.scene_renderer;
        let mut stats = FrameStats {
            instances: device_counts.instances,
            triangles: device_counts.triangles,
            draws: self.recording.0,
            host: self.recording.1,
            models: assets.models().len(),
            passes: self.frames.timings.clone(),
        };
        for (index, plan) in plan.actors.iter().enumerate().filter(|(_, plan)| plan.on_device.is_none()) {
            let (model, _) = assets.of(index);
            for batch in &plan.batches {
                stats.instances += batch.instances.len();
                if batch.in_view {
                    stats.triangles += batch.instances.len() * model.mesh(batch.level).triangle_count();
                }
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
        self.window.ui.update_textures(&mut ui.textures);
        let frame = self.frames.begin()?;
        self.scene_renderer.frame_has_run(frame.index);
        let start = Instant::now();
        self.scene_renderer.begin_frame(self.waits)?;
        self.window.prepare(&mut self.scene_renderer, frame, scene, options, &ui)?;
        let preparing = start.elapsed();
        let presented = swapchain.present(frame, size, |image| {
            let start = Instant::now();
            self.window.record(&mut self.scene_renderer, frame, scene, options, &ui, image)?;
            self.recording = (frame.commands.draw_count(), preparing + start.elapsed());
            about_to_present();
            Ok(())
        });
        if !frame.commands.is_pending() {
            self.scene_renderer.frame_was_dropped(frame.index);
        }
        presented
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
        let (index, start) = (frame.index, Instant::now());
        self.scene_renderer.frame_has_run(index);
        self.scene_renderer.begin_frame(self.waits || pixels.is_some())?;
        let mut recorded = Ok(());
        if self.scene_renderer.preload(scene)? {
            self.scene_renderer.prepare(frame, scene, options, size, Output::Picture)?;
            recorded = self.scene_renderer.record(frame, scene, options, image);
        }
        self.scene_renderer.end_scene(frame);
        if let Some(pixels) = pixels {
            recorded = recorded.and_then(|()| frame.commands.download(image, pixels));
        }
        self.recording = (frame.commands.draw_count(), start.elapsed());
        // Even after a failure, since later frames count on the transitions of images that were recorded.
        frame.commands.submit()?;
        self.frames.finish()?;
        self.scene_renderer.frame_has_run(index);
        recorded
    }
}
