//! What each instance plays, at what time and under which layers.

mod in_step;
pub mod live_mix;
mod state;

pub use self::in_step::follow_selected_model;
pub use self::state::{Direction, Playback, PlaybackCommand, PoseOverride};
