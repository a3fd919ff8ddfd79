//! The native window: hands its input to the viewer, and draws the viewer to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::epaint::ImageDelta;
use egui::{Event, FullOutput, InputState, Pos2, RawInput, Rect, TextureId, TextureOptions, ViewportId};
use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::graphics::Graphics;
use super::measuring::has_placeholders;
use super::notices::Notice;
use super::quality::{self, AdaptiveQuality, Quality};
use super::state::Viewer;
use super::{fallback, theme, ui_frame};
use crate::app::error::Result;
use crate::app::output_path;
use crate::export;
use crate::gpu::{GpuError, GpuOptions, Result as GpuResult};
use crate::render::{Antialiasing, FrameStats, RenderOptions, Renderer, UiFrame};
use crate::scene::Scene;

/// Windows stops the whole system at the sixth reset of a GPU in a minute, so the window gives up before that.
const MAX_DEVICE_LOSSES: usize = 3;
const DEVICE_LOSS_PERIOD: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub struct WindowOptions {
    pub size: UVec2,
    /// Otherwise the size is in points, and grows with the display's scale.
    pub size_is_in_pixels: bool,
    pub gpu: GpuOptions,
    /// Whether each frame waits until it can be drawn in full.
    pub waits: bool,
    /// Whether slow frames lower the quality of a moving picture.
    pub adapts_quality: bool,
}

pub struct ViewerWindow {
    /// None during a frame, and after one that failed.
    graphics: Option<Graphics>,
    options: WindowOptions,
    quality: AdaptiveQuality,
    refresh_millihertz: Option<u32>,
    device_losses: Vec<Instant>,
    needs_font_atlas: bool,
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
        Ok(Self {
            graphics: Some(Graphics::open(&window, &options.gpu, options.waits)?),
            options: options.clone(),
            quality: AdaptiveQuality::default(),
            refresh_millihertz: refresh_millihertz(&window),
            device_losses: Vec::new(),
            needs_font_atlas: false,
            input: egui_winit::State::new(theme::context(), ViewportId::ROOT, &window, None, None, None),
            size: <[u32; 2]>::from(window.inner_size()).into(),
            window,
            occluded: false,
            title,
            opened: Instant::now(),
        })
    }

    pub fn close(self) -> Result<()> {
        Ok(self.graphics.map_or(Ok(()), Graphics::close)?)
    }

    pub fn is_hidden(&self) -> bool {
        self.occluded || self.size.min_element() == 0
    }

    /// Requests a frame if one is `needed`, or if the interface or the renderer wants one.
    pub fn redraw_if(&self, needed: bool) {
        let is_stale = self.graphics.as_ref().is_some_and(Graphics::needs_redraw);
        if !self.is_hidden() && (needed || is_stale || self.input.egui_ctx().has_requested_repaint()) {
            self.window.request_redraw();
        }
    }

    /// Keeps an event for the next frame.
    pub fn queue_event(&mut self, event: &WindowEvent) {
        let already_queued = self.input.egui_input().events.len();
        let _ = self.input.on_window_event(&self.window, event);
        match event {
            WindowEvent::Resized(size) => self.size = UVec2::new(size.width, size.height),
            WindowEvent::Moved(_) => self.refresh_millihertz = refresh_millihertz(&self.window),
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
        let started = Instant::now();
        let Some(mut graphics) = self.graphics.take() else { return Err(GpuError::DeviceLost.into()) };
        let (ui, quality) = self.run_interface(viewer, seconds, &graphics.renderer.stats());
        match self.present(&mut graphics, viewer, ui, quality) {
            Ok(()) => {}
            Err(error @ (GpuError::TooLarge(_) | GpuError::OutOfMemory)) if !viewer.stage.exceeds_device => {
                fallback::after_excess(viewer, &mut self.quality, &error);
                self.redraw_if(true);
            }
            Err(GpuError::DeviceLost) => {
                graphics = self.replace_lost_device(graphics, viewer)?;
                self.redraw_if(true);
            }
            Err(error) => return Err(error.into()),
        }
        self.report_frame(&mut graphics.renderer, viewer, started);
        self.graphics = Some(graphics);
        Ok(())
    }

    /// Also gives the quality to draw at, which depends on whether anything moves.
    fn run_interface(&mut self, viewer: &mut Viewer, seconds: f64, stats: &FrameStats) -> (UiFrame, Quality) {
        let context = self.input.egui_ctx().clone();
        let (output, scene_area) = ui_frame::run(viewer, &context, self.take_input(), seconds, stats);
        let FullOutput { platform_output, textures_delta: mut textures, shapes, pixels_per_point, .. } = output;
        self.input.handle_platform_output(&self.window, platform_output);
        // egui sends only what changes of its one texture.
        if std::mem::take(&mut self.needs_font_atlas) {
            let atlas = context.fonts(|fonts| fonts.image());
            textures.push(TextureId::default(), ImageDelta::full(atlas, TextureOptions::LINEAR));
        }
        let is_dragged = |input: &InputState| input.pointer.is_decidedly_dragging() || input.is_scrolling();
        let quality = self.quality.level(viewer.playback.moves(&viewer.stage) || context.input(is_dragged));
        let primitives = context.tessellate(shapes, pixels_per_point);
        (UiFrame { primitives, textures, pixels_per_point, scene_area, render_scale: quality.render_scale() }, quality)
    }

    fn present(
        &mut self,
        graphics: &mut Graphics,
        viewer: &mut Viewer,
        ui: UiFrame,
        quality: Quality,
    ) -> GpuResult<()> {
        let options = quality.limit(&viewer.stage.options);

        // Wayland then holds the next frame back for as long as the window cannot be seen.
        let notify = || self.window.pre_present_notify();
        let Graphics { renderer, swapchain, .. } = graphics;
        let present = |scene: &Scene| renderer.present(swapchain, self.size, scene, &options, ui, notify);
        if viewer.stage.exceeds_device {
            present(&Scene::default())?;
        } else {
            viewer.overlays.ghosts.draw_with(&mut viewer.stage.scene, present)?;
        }
        // No event says that scrolling has ended, and the last picture must be a good one.
        self.redraw_if(quality != self.quality.level(false));
        if self.options.adapts_quality {
            self.adapt_quality(graphics, viewer, quality);
        }
        Ok(())
    }

    fn adapt_quality(&mut self, graphics: &Graphics, viewer: &mut Viewer, drawn_at: Quality) {
        let is_complete = !graphics.renderer.is_pending() && !graphics.swapchain.dropped_frame();
        let time = graphics.renderer.stats().passes.iter().map(|&(_, time)| time).sum();
        let interval = quality::frame_interval(self.refresh_millihertz, graphics.gpu.is_software());
        let was_lowered = self.quality.observe(is_complete.then_some(drawn_at), time, interval, &viewer.stage.options);
        if was_lowered && !viewer.notices.current().is_some_and(Notice::is_error) {
            let losses = self.quality.level(true).describe(&viewer.stage.options);
            viewer.notices.info(format_args!("frames are slow, so while things move: {losses}"));
        }
    }

    /// The models and their edits are on the host, so a new device needs only to be asked for less.
    fn replace_lost_device(&mut self, lost: Graphics, viewer: &mut Viewer) -> GpuResult<Graphics> {
        let name = lost.gpu.name().to_owned();
        drop(lost);
        self.device_losses.retain(|time| time.elapsed() < DEVICE_LOSS_PERIOD);
        self.device_losses.push(Instant::now());
        if self.device_losses.len() > MAX_DEVICE_LOSSES {
            return Err(GpuError::DeviceLost);
        }
        let graphics = Graphics::reopen(&self.window, &self.options.gpu, self.options.waits, &name)?;
        self.needs_font_atlas = true;
        fallback::after_loss(viewer, &mut self.quality, self.device_losses.len());
        Ok(graphics)
    }

    /// Brings the messages and the title up to date, and takes a screenshot that was asked for.
    fn report_frame(&mut self, renderer: &mut Renderer, viewer: &mut Viewer, started: Instant) {
        let is_behind = renderer.is_pending() || viewer.measuring.is_busy() || viewer.path_planning.is_busy();
        let was_behind = viewer.behind_since.is_some();
        viewer.behind_since = is_behind.then(|| viewer.behind_since.unwrap_or(started));
        // One more frame shows the message, or takes it away.
        self.redraw_if(is_behind != was_behind);

        viewer.notices.allow_for_frame(started.elapsed());
        let notes = renderer.take_notes();
        if !notes.is_empty() {
            viewer.notices.error(notes.join("; "));
            self.redraw_if(true);
        }
        if !has_placeholders(&viewer.stage.scene) && std::mem::take(&mut viewer.wants_screenshot) {
            match screenshot(renderer, viewer) {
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
}

fn refresh_millihertz(window: &Window) -> Option<u32> {
    window.current_monitor()?.refresh_rate_millihertz()
}

/// Saves the scene without the interface, at the best quality.
fn screenshot(renderer: &mut Renderer, viewer: &Viewer) -> Result<PathBuf> {
    let options = RenderOptions { antialiasing: Antialiasing::Supersampling, ..viewer.stage.options.clone() };
    let picture = renderer.picture(&viewer.stage.scene, &options, viewer.camera.viewport_size())?;
    let path = output_path::first_unused("rigview", "png");
    export::png(&path, &picture)?;
    Ok(path)
}
