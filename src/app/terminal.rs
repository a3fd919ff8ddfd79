//! Results go to stdout; progress, warnings and errors to stderr. Text from files never drives the terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Result;
use crate::gpu::GpuError;
use crate::import::printable;

/// A reader that has seen enough, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match writeln!(out, "{}", text.to_string().trim_end_matches('\n')).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}").into()),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?)
}

pub fn note(text: impl Display) {
    say("note", &text.to_string());
}

pub fn warn(text: impl Display) {
    say("warning", &text.to_string());
}

pub fn error(error: &super::Error) {
    match error.downcast_ref() {
        Some(GpuError::Validation(messages)) => {
            messages.iter().for_each(|message| say("error: Vulkan validation", message))
        }
        _ => say("error", &error.to_string()),
    }
}

fn say(kind: &str, text: &str) {
    // With stderr closed there is no one left to tell.
    writeln!(std::io::stderr(), "{kind}: {}", printable(text)).ok();
}

/// Shows only on a terminal, and leaves no trace.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self(ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    /// A total of zero says only that work is going on.
    pub fn show(&self, doing: &str, done: usize, total: usize) {
        if self.0.length() != Some(total as u64) || self.0.message() != doing {
            let template = if total == 0 { "{spinner} {msg}" } else { "{msg} {wide_bar} {pos}/{len}, {eta} left" };
            self.0.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
            self.0.set_length(total as u64);
            self.0.set_message(printable(doing));
            self.0.enable_steady_tick(Duration::from_millis(120));
        }
        self.0.set_position(done as u64);
    }
}
