//! Terminal output: results on stdout; progress, warnings and errors on stderr, with control characters escaped.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressFinish, ProgressStyle};

use super::error::{Error, Result};
use crate::export;
use crate::gpu::GpuError;
use crate::message::{is_control, printable};

/// A closed pipe, as after `head`, is not an error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match writeln!(out, "{}", text.to_string().trim_end_matches('\n')).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}").into()),
        _ => Ok(()),
    }
}

/// The result of a command that also writes the file `output`. If that file goes to stdout, this goes to stderr.
pub fn print_beside(output: Option<&Path>, text: impl Display) -> Result<()> {
    if !output.is_some_and(export::is_stdout) {
        return print(text);
    }
    writeln!(std::io::stderr(), "{}", text.to_string().trim_end_matches('\n')).ok();
    Ok(())
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(json(value)?)
}

/// With every control escaped. JSON itself asks that only of those in ASCII.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let mut escaped = String::new();
    for character in serde_json::to_string_pretty(value)?.chars() {
        if character != '\n' && is_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Ok(escaped)
}

pub fn note(text: impl Display) {
    print_diagnostic("note", &text.to_string());
}

pub fn warn(text: impl Display) {
    print_diagnostic("warning", &text.to_string());
}

pub fn error(error: &Error) {
    match error.downcast_ref() {
        Some(GpuError::Validation(messages)) => {
            messages.iter().for_each(|message| print_diagnostic("error: Vulkan validation", message))
        }
        _ => print_diagnostic("error", &error.to_string()),
    }
}

fn print_diagnostic(kind: &str, text: &str) {
    // If stderr is closed, there is nowhere to report that.
    writeln!(std::io::stderr(), "{kind}: {}", printable(text)).ok();
}

/// Is drawn only on a terminal, and is cleared when dropped.
pub struct ProgressBar(indicatif::ProgressBar);

impl ProgressBar {
    pub fn new() -> Self {
        Self(indicatif::ProgressBar::no_length().with_finish(ProgressFinish::AndClear))
    }

    /// A total of zero shows a spinner.
    pub fn show(&self, task: &str, done: usize, total: usize) {
        if self.0.length() != Some(total as u64) || self.0.message() != task {
            let template = if total == 0 { "{spinner} {msg}" } else { "{msg} {wide_bar} {pos}/{len}, {eta} left" };
            self.0.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
            self.0.set_length(total as u64);
            self.0.set_message(printable(task));
            self.0.enable_steady_tick(Duration::from_millis(120));
        }
        self.0.set_position(done as u64);
    }
}
