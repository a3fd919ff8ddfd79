//! The native window, with the device and the renderer that draw the viewer to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use egui::{Event, FullOutput, Pos2, RawInput, Rect, ViewportId};
use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::action::Action;
use super::measuring::has_placeholders;
use super::state::Viewer;
use super::{theme, ui_frame};
use crate::app::error::Result;
use crate::app::output_path;
use crate::export;
use crate::gpu::{Gpu, GpuError, GpuOptions, Swapchain};
use crate::render::{Antialiasing, RenderOptions, Renderer, UiFrame};
use crate::scene::Scene;

pub struct WindowOptions {
    pub size: UVec2,
    /// Otherwise the size is in points, and grows with the display's scale.
    pub size_is_in_pixels: bool,
    pub gpu: GpuOptions,
    /// Whether each frame waits until it can be drawn in full.
    pub waits: bool,
}

/// Fields drop in this order, each before what it was made from.
pub struct ViewerWindow {
    renderer: Renderer,
    swapchain: Swapchain,
    gpu: Gpu,
    input: egui_winit::State,
    window: Arc<Window>,
    /// Kept from events: on X11, asking a window that another program has destroyed panics.
    size: UVec2,
    occluded: bool,
    title: String,
    opened: Instant,
}

impl ViewerWindow {
    pub fn open(event_loop: &ActiveEventLoop, options: &WindowOptions, title: String) -> Result<Self> {
        let [width, height] = options.size.to_array();
        let size: Size = if options.size_is_in_pixels {
            PhysicalSize::new(width, height).into()
        } else {
            LogicalSize::new(width, height).into()
        };
        let window = event_loop.create_window(Window::default_attributes().with_title(&title).with_inner_size(size));
        let window = Arc::new(window.map_err(|error| format!("cannot open a window: {error}"))?);
        let (gpu, swapchain) = Swapchain::open(window.clone(), &options.gpu)?;
        let mut renderer = Renderer::new(&gpu)?;
        renderer.set_waiting(options.waits);
        Ok(Self {
            renderer,
            swapchain,
            gpu,
            input: egui_winit::State::new(theme::context(), ViewportId::ROOT, &window, None, None, None),
            size: <[u32; 2]>::from(window.inner_size()).into(),
            window,
            occluded: false,
            title,
            opened: Instant::now(),
        })
    }

    pub fn close(self) -> Result<()> {
        drop((self.renderer, self.swapchain));
        Ok(self.gpu.close()?)
    }

    pub fn is_hidden(&self) -> bool {
        self.occluded || self.size.min_element() == 0
    }

    /// Requests a frame if one is `needed`, or if the interface or the renderer wants one.
    pub fn redraw_if(&self, needed: bool) {
        if !self.is_hidden()
            && (needed || self.renderer.needs_redraw() || self.input.egui_ctx().has_requested_repaint())
        {
            self.window.request_redraw();
        }
    }

    /// Keeps an event for the next frame.
    pub fn queue_event(&mut self, event: &WindowEvent) {
        let already_queued = self.input.egui_input().events.len();
        let _ = self.input.on_window_event(&self.window, event);
        match event {
            WindowEvent::Resized(size) => self.size = UVec2::new(size.width, size.height),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            // egui marks a held key's repeats only after the viewer has taken its own keys out.
            WindowEvent::KeyboardInput { event: key, .. } => {
                for event in self.input.egui_input_mut().events.iter_mut().skip(already_queued) {
                    if let Event::Key { repeat, .. } = event {
                        *repeat = key.repeat;
                    }
                }
            }
            _ => {}
        }
    }

    pub fn draw(&mut self, viewer: &mut Viewer, seconds: f64) -> Result<()> {
        let (context, started) = (self.input.egui_ctx().clone(), Instant::now());
        let (output, scene_area) = ui_frame::run(viewer, &context, self.take_input(), seconds, &self.renderer.stats());
        let FullOutput { platform_output, textures_delta: textures, shapes, pixels_per_point, .. } = output;
        self.input.handle_platform_output(&self.window, platform_output);
        let ui = UiFrame {
            primitives: context.tessellate(shapes, pixels_per_point),
            textures,
            pixels_per_point,
            scene_area,
            render_scale: 1.0,
        };

        // Wayland then holds the next frame back for as long as the window cannot be seen.
        let notify = || self.window.pre_present_notify();
        let present = |scene: &Scene| {
            self.renderer.present(&mut self.swapchain, self.size, scene, &viewer.stage.options, ui, notify)
        };
        let presented = if viewer.stage.exceeds_device {
            present(&Scene::default())
        } else {
            viewer.overlays.ghosts.draw_with(&mut viewer.stage.scene, present)
        };
        match presented {
            Err(error @ (GpuError::TooLarge(_) | GpuError::OutOfMemory)) if !viewer.stage.exceeds_device => {
                reduce_scene(viewer, error);
                self.redraw_if(true);
            }
            other => other?,
        }

        let is_behind = self.renderer.is_pending() || viewer.measuring.is_busy() || viewer.path_planning.is_busy();
        let was_behind = viewer.behind_since.is_some();
        viewer.behind_since = is_behind.then(|| viewer.behind_since.unwrap_or(started));
        // One more frame shows the message, or takes it away.
        self.redraw_if(is_behind != was_behind);

        viewer.notices.allow_for_frame(started.elapsed());
        let notes = self.renderer.take_notes();
        if !notes.is_empty() {
            viewer.notices.error(notes.join("; "));
            self.redraw_if(true);
        }
        if !has_placeholders(&viewer.stage.scene) && std::mem::take(&mut viewer.wants_screenshot) {
            match self.screenshot(viewer) {
                Ok(path) => viewer.notices.info(format_args!("saved {}", path.display())),
                Err(error) => viewer.notices.error(error),
            }
            self.redraw_if(true);
        }
        let title = viewer.documents.window_title();
        if self.title != title {
            self.title = title;
            self.window.set_title(&self.title);
        }
        Ok(())
    }

    fn take_input(&mut self) -> RawInput {
        let points = self.size.as_vec2() / egui_winit::pixels_per_point(self.input.egui_ctx(), &self.window);
        let mut input = self.input.egui_input_mut().take();
        input.time = Some(self.opened.elapsed().as_secs_f64());
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(points.x, points.y)));
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(self.window.scale_factor() as f32);
        input
    }

    /// The scene without the interface, at the best quality.
    fn screenshot(&mut self, viewer: &Viewer) -> Result<PathBuf> {
        let options = RenderOptions { antialiasing: Antialiasing::Supersampling, ..viewer.stage.options.clone() };
        let picture = self.renderer.picture(&viewer.stage.scene, &options, viewer.camera.viewport_size())?;
        let path = output_path::first_unused("rigview", "png");
        export::png(&path, &picture)?;
        Ok(path)
    }
}

/// Asks less of a device that could not hold the scene.
fn reduce_scene(viewer: &mut Viewer, error: GpuError) {
    let count = viewer.stage.scene.actors.iter().map(|actor| actor.instances.len()).max().unwrap_or(0);
    if count > 1 {
        viewer.apply(Action::SetInstanceCount(count / 4));
        viewer.notices.error(format_args!("{error}; now with fewer instances"));
    } else {
        viewer.stage.exceeds_device = true;
        viewer.notices.error(format_args!("{error}; nothing can be drawn"));
    }
}
