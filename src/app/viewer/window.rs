//! The event loop: when to draw, how much time passes, and when to stop.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::files::Departure;
use super::screen::Screen;
use super::{Viewer, watch};
use crate::app::Result;
use crate::gpu::GpuError;

/// After a stall, animation goes on from where it was rather than leaping.
const LONGEST_STEP: Duration = Duration::from_millis(500);

pub fn run(viewer: Viewer) -> Result<()> {
    let event_loop = EventLoop::new().map_err(
        |_| "there is no display to open a window on; `rigview render MODEL --output picture.png` draws without one",
    )?;
    let frames = viewer.args.stage.frames.clone();
    let mut app = App { viewer, screen: None, frames, last_frame: None, result: Ok(()) };
    // winit panics on some failures of the display, and the user's edits must outlive that.
    let ran = catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut app)));
    if !app.viewer.wants_quit {
        app.viewer.rescue_edits();
    }
    crate::export::discard_unfinished();
    app.result?;
    ran.map_err(|_| "the window failed")?.map_err(|error| format!("the display failed: {error}").into())
}

struct App {
    viewer: Viewer,
    screen: Option<Screen>,
    /// With `--frames`, those that are still to be shown.
    frames: Option<Range<u64>>,
    /// None after a time in which nothing moved.
    last_frame: Option<Instant>,
    /// The first failure.
    result: Result<()>,
}

impl App {
    fn draw(&mut self) -> Result<()> {
        let Some(screen) = self.screen.as_mut().filter(|screen| !screen.is_hidden()) else { return Ok(()) };
        let since = self.last_frame.replace(Instant::now()).map(|last| last.elapsed().min(LONGEST_STEP));
        let Some(frames) = &mut self.frames else {
            return screen.draw(&mut self.viewer, since.unwrap_or_default().as_secs_f64());
        };
        let time = self.viewer.args.motion.time
            + frames.next().unwrap_or(frames.end) as f64 / self.viewer.args.stage.frame_rate;
        let seconds = time - self.viewer.clock;
        screen.draw(&mut self.viewer, seconds)?;
        if frames.is_empty() {
            self.frames = None;
            self.viewer.depart(Departure::Quit);
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() && self.result.is_ok() {
            self.result = Screen::open(event_loop, &self.viewer).map(|screen| self.screen = Some(screen));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|_| self.result.is_ok()) else { return };
        match event {
            WindowEvent::RedrawRequested => self.result = self.draw(),
            WindowEvent::Destroyed => self.result = Err(GpuError::SurfaceLost.into()),
            WindowEvent::CloseRequested => {
                self.viewer.depart(Departure::Quit);
                screen.redraw_if(!self.viewer.wants_quit);
            }
            event => {
                screen.take_in(&event);
                screen.redraw_if(true);
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let changed = self.viewer.poll();
        // A save that is under way is let finish.
        let over = self.result.is_err() || (self.viewer.wants_quit && !self.viewer.is_saving());
        let Some(screen) = self.screen.as_ref().filter(|_| !over) else { return event_loop.exit() };
        let moving = !self.viewer.paused || self.frames.is_some();
        screen.redraw_if(changed || moving || self.viewer.job.is_some());
        self.last_frame.take_if(|_| !moving || screen.is_hidden());
        event_loop.set_control_flow(ControlFlow::wait_duration(watch::INTERVAL / 2));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.screen.take().map_or(Ok(()), Screen::close);
        if self.result.is_ok() {
            self.result = closed;
        }
    }
}
