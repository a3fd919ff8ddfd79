//! Separates a clip's travel from its sway.

mod extractor;
mod path;
mod root_motion;

pub use extractor::MotionExtractor;
pub use root_motion::RootMotion;
