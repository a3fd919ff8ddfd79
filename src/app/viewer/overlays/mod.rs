//! Aids to seeing motion, which are shown with the selected instance and are no part of any model.

pub mod contacts;
mod ghosts;
mod state;
mod trails;

pub use self::state::{Overlay, Overlays};
