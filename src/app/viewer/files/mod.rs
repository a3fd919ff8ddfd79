//! Opening, reloading and saving. Each runs as a background job, and no file is replaced without asking.

mod command;
mod jobs;
mod open_queue;
mod saving;
pub mod scene_capture;
mod sources;
mod state;

pub use self::command::{FileCommand, OpenAs};
pub use self::jobs::{JobOutput, SavedFile, SceneChange};
pub use self::sources::Sources;
#[cfg(test)]
pub use self::state::LAYING_OUT;
pub use self::state::{FileEvent, Files};
