//! The event loop: when to draw, how much time passes, and when to stop.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::action::Action;
use super::dialog::CloseReason;
use super::recovery::RecoveryFolder;
use super::state::Viewer;
use super::watch;
use super::window::{ViewerWindow, WindowOptions};
use crate::app::args::SceneArgs;
use crate::app::error::Result;
use crate::gpu::GpuError;

/// After a stall, animation goes on from where it was rather than jumping.
const MAX_TIME_STEP: Duration = Duration::from_millis(500);

/// Opens a window on these models, and returns when it is closed.
pub fn run(paths: Vec<PathBuf>, args: &SceneArgs) -> Result<()> {
    let mut viewer = Viewer::open(paths, args, RecoveryFolder::of_user())?;
    // The frames that were asked for must each be complete.
    let waits = args.stage.frames.is_some();
    viewer.measuring.in_background = !waits;
    let event_loop = new_event_loop().map_err(
        |_| "there is no display to open a window on; `rigview render MODEL --output picture.png` draws without one",
    )?;
    let options = WindowOptions {
        size: args.picture.size(),
        size_is_in_pixels: args.picture.resolution.is_some(),
        gpu: args.device.gpu_options(),
        waits,
        adapts_quality: !waits && !args.stage.fixed_quality,
    };
    let frames_left = args.stage.frames.clone();
    let mut app = App { viewer, options, window: None, frames_left, last_frame: None, result: Ok(()) };
    // winit panics on some failures of the display, and the user's edits must outlive that.
    let loop_result = catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut app)));
    if !app.viewer.wants_quit {
        app.viewer.commit_pose();
        app.viewer.documents.rescue_unsaved();
    }
    crate::export::discard_unfinished();
    app.result?;
    loop_result.map_err(|_| "the window failed")?.map_err(|error| format!("the display failed: {error}").into())
}

fn new_event_loop() -> std::result::Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    // The default menu's Cmd+Q would end the process with no question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

struct App {
    viewer: Viewer,
    options: WindowOptions,
    window: Option<ViewerWindow>,
    /// With `--frames`, those that are still to be shown.
    frames_left: Option<Range<u64>>,
    /// None after a time in which nothing moved.
    last_frame: Option<Instant>,
    /// The first failure.
    result: Result<()>,
}

impl App {
    fn draw(&mut self) -> Result<()> {
        let Some(window) = self.window.as_mut().filter(|window| !window.is_hidden()) else { return Ok(()) };
        let elapsed = self.last_frame.replace(Instant::now()).map_or(Duration::ZERO, |last| last.elapsed());
        let Some(frames) = &mut self.frames_left else {
            return window.draw(&mut self.viewer, elapsed.min(MAX_TIME_STEP).as_secs_f64());
        };
        let frame = frames.next().unwrap_or(frames.end);
        let time = self.viewer.stage.description.time + frame as f64 / self.viewer.playback.frame_rate;
        let seconds = time - self.viewer.playback.clock();
        window.draw(&mut self.viewer, seconds)?;
        if frames.is_empty() {
            self.frames_left = None;
            self.viewer.apply(Action::Close(CloseReason::Quit));
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() && self.result.is_ok() {
            match ViewerWindow::open(event_loop, &self.options, self.viewer.documents.window_title()) {
                Ok(window) => self.window = Some(window),
                Err(error) => self.result = Err(error),
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_mut().filter(|_| self.result.is_ok()) else { return };
        match event {
            WindowEvent::RedrawRequested => self.result = self.draw(),
            WindowEvent::Destroyed => self.result = Err(GpuError::SurfaceLost.into()),
            WindowEvent::CloseRequested => {
                self.viewer.apply(Action::Close(CloseReason::Quit));
                window.redraw_if(!self.viewer.wants_quit);
            }
            event => {
                window.queue_event(&event);
                window.redraw_if(true);
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let has_changed = self.viewer.poll_files() | self.viewer.poll_measuring() | self.viewer.poll_paths();
        // A save that is under way is allowed to finish.
        let should_exit = self.result.is_err() || (self.viewer.wants_quit && !self.viewer.files.is_saving());
        let Some(window) = self.window.as_ref().filter(|_| !should_exit) else { return event_loop.exit() };
        let is_animating = self.viewer.playback.moves(&self.viewer.stage) || self.frames_left.is_some();
        window.redraw_if(has_changed || is_animating || self.viewer.files.is_busy() || self.viewer.review.is_busy());
        if !is_animating || window.is_hidden() {
            self.last_frame = None;
        }
        event_loop.set_control_flow(ControlFlow::wait_duration(watch::POLL_INTERVAL / 2));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let closed = self.window.take().map_or(Ok(()), ViewerWindow::close);
        if self.result.is_ok() {
            self.result = closed;
        }
    }
}
