//! Opening, reloading and saving. Each runs as a background job, and no file is replaced without asking.

mod jobs;
pub mod scene_capture;
mod state;

pub use self::jobs::{JobOutput, OpenAs};
#[cfg(test)]
pub use self::state::LAYING_OUT;
pub use self::state::{FileCommand, FileEvent, Files};
