//! The window: its event loop, and drawing the viewer to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::FullOutput;
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::files::Departure;
use super::saving::free_name;
use super::{Viewer, interface, watch};
use crate::app::Result;
use crate::export;
use crate::gpu::{Gpu, GpuError, Swapchain};
use crate::render::{Renderer, UiFrame};
use crate::scene::Scene;

/// After a stall, animation goes on from where it was rather than leaping.
const LONGEST_STEP: Duration = Duration::from_millis(500);

pub fn run(viewer: Viewer) -> Result<()> {
    let event_loop = EventLoop::new().map_err(
        |_| "there is no display to open a window on; `rigview render MODEL --output picture.png` draws without one",
    )?;
    let frames = viewer.args.stage.frames.clone();
    let mut app = App { viewer, screen: None, frames, last_frame: None, result: Ok(()) };
    let ran = event_loop.run_app(&mut app);
    if !app.viewer.wants_quit {
        app.viewer.rescue_edits();
    }
    export::discard_unfinished();
    app.result?;
    ran.map_err(|error| format!("the display failed: {error}").into())
}

struct App {
    viewer: Viewer,
    screen: Option<Screen>,
    /// With `--frames`, those that are still to be shown.
    frames: Option<std::ops::Range<u64>>,
    /// None after a time in which nothing moved.
    last_frame: Option<Instant>,
    result: Result<()>,
}

/// Fields drop in this order, each before what it was made from.
struct Screen {
    renderer: Renderer,
    swapchain: Swapchain,
    gpu: Gpu,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    occluded: bool,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop, viewer: &Viewer) -> Result<Self> {
        let (picture, title) = (&viewer.args.picture, viewer.title());
        let size: Size = match picture.resolution {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => LogicalSize::new(picture.size().x, picture.size().y).into(),
        };
        let window = event_loop.create_window(Window::default_attributes().with_title(&title).with_inner_size(size));
        let window = Arc::new(window.map_err(|error| format!("cannot open a window: {error}"))?);
        let (gpu, swapchain) = Swapchain::open(window.clone(), &viewer.args.device.gpu_options())?;
        let input = egui_winit::State::new(
            interface::context(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        Ok(Self { renderer: Renderer::new(&gpu)?, swapchain, gpu, input, window, title, occluded: false })
    }

    fn close(self) -> Result<()> {
        drop((self.renderer, self.swapchain));
        Ok(self.gpu.close()?)
    }

    fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    fn is_hidden(&self) -> bool {
        self.occluded || self.size().min_element() == 0
    }

    fn draw(&mut self, viewer: &mut Viewer, seconds: f64) -> Result<()> {
        let context = self.input.egui_ctx().clone();
        let (output, scene_area) = viewer.interact(&context, self.input.take_egui_input(&self.window), seconds);
        let FullOutput { platform_output, textures_delta: textures, shapes, pixels_per_point, .. } = output;
        self.input.handle_platform_output(&self.window, platform_output);
        let ui = UiFrame {
            primitives: context.tessellate(shapes, pixels_per_point),
            textures,
            pixels_per_point,
            scene_area,
        };
        let (nothing, options, size) = (Scene::default(), &viewer.show.options, self.size());
        let scene = if viewer.is_too_large { &nothing } else { &viewer.show.scene };
        // Wayland then holds the next frame back for as long as the window cannot be seen.
        let window = &self.window;
        match self.renderer.present(&mut self.swapchain, size, scene, options, ui, || window.pre_present_notify()) {
            Err(error @ (GpuError::TooLarge(_) | GpuError::OutOfMemory)) if !viewer.is_too_large => {
                viewer.scale_back(error);
                window.request_redraw();
            }
            other => other?,
        }
        viewer.stats = self.renderer.stats();

        if std::mem::take(&mut viewer.wants_screenshot) {
            match self.screenshot(viewer) {
                Ok(path) => viewer.tell(format_args!("saved {}", path.display())),
                Err(error) => viewer.complain(error),
            }
        }
        if self.title != viewer.title() {
            self.title = viewer.title();
            self.window.set_title(&self.title);
        }
        Ok(())
    }

    /// The scene without the interface, under the first free name in the current folder.
    fn screenshot(&mut self, viewer: &Viewer) -> Result<PathBuf> {
        let picture = self.renderer.picture(&viewer.show.scene, &viewer.show.options, viewer.view_size)?;
        let path = free_name("rigview", "png");
        export::png(&path, &picture)?;
        Ok(path)
    }
}

impl App {
    fn seconds_to_next_frame(&mut self) -> f64 {
        let since = self.last_frame.replace(Instant::now()).map(|last| last.elapsed().min(LONGEST_STEP));
        let Some(frames) = &mut self.frames else { return since.unwrap_or_default().as_secs_f64() };
        let time = frames.next().unwrap_or(frames.end) as f64 / self.viewer.args.stage.frame_rate;
        self.viewer.wants_quit |= frames.is_empty();
        self.viewer.args.motion.time + time - self.viewer.clock
    }

    fn keep(&mut self, result: Result<()>) {
        if self.result.is_ok() {
            self.result = result;
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = Screen::open(event_loop, &self.viewer).map(|screen| self.screen = Some(screen));
            self.keep(opened);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let draws =
            event == WindowEvent::RedrawRequested && self.screen.as_ref().is_some_and(|screen| !screen.is_hidden());
        let seconds = if draws { self.seconds_to_next_frame() } else { 0.0 };
        let Some(screen) = self.screen.as_mut().filter(|_| self.result.is_ok()) else { return };
        match event {
            WindowEvent::RedrawRequested if !draws => return,
            WindowEvent::RedrawRequested => {
                let drawn = screen.draw(&mut self.viewer, seconds);
                return self.keep(drawn);
            }
            WindowEvent::CloseRequested => self.viewer.depart(Departure::Quit),
            WindowEvent::Destroyed => self.result = Err(GpuError::SurfaceLost.into()),
            WindowEvent::Occluded(occluded) => screen.occluded = occluded,
            _ => {}
        }
        let _ = screen.input.on_window_event(&screen.window, &event);
        if let WindowEvent::KeyboardInput { event, .. } = &event {
            // egui marks a held key's repeats only after the viewer has taken its own keys out.
            let mut keys = screen.input.egui_input_mut().events.iter_mut().rev();
            keys.find_map(|key| if let egui::Event::Key { repeat, .. } = key { Some(repeat) } else { None })
                .into_iter()
                .for_each(|repeat| *repeat |= event.repeat);
        }
        if !self.viewer.wants_quit {
            screen.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let changed = self.viewer.poll();
        // A save that is under way is let finish.
        let over = self.result.is_err() || (self.viewer.wants_quit && !self.viewer.is_saving());
        let Some(screen) = self.screen.as_ref().filter(|_| !over) else { return event_loop.exit() };
        let moving = !self.viewer.paused || self.frames.is_some();
        if !screen.is_hidden()
            && (changed || moving || self.viewer.job.is_some() || screen.input.egui_ctx().has_requested_repaint())
        {
            screen.window.request_redraw();
        }
        self.last_frame.take_if(|_| !moving || screen.is_hidden());
        event_loop.set_control_flow(ControlFlow::wait_duration(watch::INTERVAL / 2));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.screen.take().map_or(Ok(()), Screen::close);
        self.keep(closed);
    }
}
