//! Writes meshes, models, pictures and films.
//!
//! Every file appears whole or not at all: it is written beside its place and then renamed.
//! A symbolic link is followed, and a pipe or a device such as `/dev/stdout` is written directly.
//! The name `-` stands for standard output.

mod error;
mod film;
mod glb;
mod obj;
mod output;
mod png;
mod unfinished;

pub use error::{Cause, ExportError};
pub use film::Film;
pub use glb::{Glb, GlbOptions, GlbReport, glb};
pub use obj::obj;
#[cfg(feature = "window")]
pub(crate) use output::{is_stdout, write_text};
pub use png::png;
pub use unfinished::discard_unfinished;
