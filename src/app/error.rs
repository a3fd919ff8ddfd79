//! The program's error type, and helpers for wording errors.

use crate::message::quoted_list;
use crate::model::Model;

/// An error's text is one line for a person, and names the cause.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

/// Ends the program with status 2, for a mistake that no single option shows.
pub fn exit_with_usage_error(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

/// For a clip that none of `models` has.
pub fn no_such_clip<'a>(name: &str, models: impl IntoIterator<Item = &'a Model>) -> Error {
    let names = models.into_iter().flat_map(Model::clips).map(|clip| clip.name.as_str());
    format!("there is no clip {name:?}; the clips are: {}", quoted_list(names)).into()
}
