//! The errors of loading a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::message::{describe_io, printable};
use crate::model::ModelError;
use crate::motion::RetargetError;

/// What a [`Reader`](super::Reader) fails with. Any error or string converts into it.
///
/// Its text follows "cannot read FILE: ", so it starts in lower case and leaves out the file's name.
pub type ReadError = Box<dyn std::error::Error + Send + Sync>;

/// A file that does not load. It displays as one line.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(&format!("cannot read {}: {cause}{advice}", path.display())))]
#[non_exhaustive]
pub struct ImportError {
    /// The file, as it was named.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
    /// What follows the cause in the message, where its variant has no field for that.
    advice: String,
}

impl ImportError {
    pub(super) fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.into(), cause: cause.into(), advice: String::new() }
    }

    pub(super) fn of_clips(path: &Path, error: RetargetError) -> Self {
        match error {
            RetargetError::NoClips => Self::new(path, Cause::NoClips),
            RetargetError::NoMap(tried) if tried.named_tracks == 0 => {
                let advice = format!(", {}", tried.advice());
                Self { advice, ..Self::new(path, Cause::NoMatchingJoints { tracks: tried.tracks }) }
            }
            error => Self::new(path, Cause::Retarget(error)),
        }
    }
}

/// The kinds of [`ImportError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file is missing, out of reach or too large.
    #[error("{}", describe(.0))]
    Io(#[from] io::Error),
    /// Something else has been saved under a model's name, such as a web page. The text says what.
    #[error("the file is {0}")]
    NotAModel(&'static str),
    /// No reader knows the format.
    #[error("it is not in a known model format")]
    UnknownFormat,
    /// The format's reader refuses it.
    #[error("{0}")]
    Malformed(ReadError),
    /// What was read makes no model.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// It names this file outside its folder, and the importer is [`confined`](super::Importer::confined).
    #[error("it names {}, which is outside its folder", .0.display())]
    OutsideFolder(PathBuf),
    /// Its clips were asked for, and it has none.
    #[error("it has no clips")]
    NoClips,
    /// Its clips were asked for, and they move no joint of the model.
    #[error("none of its {tracks} tracks names a joint of the model")]
    NoMatchingJoints {
        /// How many tracks it has.
        tracks: usize,
    },
    /// Its clips were asked for, and cannot be put on the model for another reason.
    #[error(transparent)]
    Retarget(RetargetError),
}

/// The error in plain words, without its number.
pub(super) fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".into(),
        _ => describe_io(error),
    }
}
