//! The interactive viewer.
//!
//! Keys, panels and the viewport turn input into `Action`s. `Viewer` hands each to the part that it concerns: the
//! documents, the playback, the selection, the files or the camera. Only `window` and `event_loop` need a display.

mod action;
mod camera;
mod changes;
mod dialog;
mod display_modes;
mod documents;
mod editor;
mod event_loop;
mod fallback;
mod files;
mod graphics;
mod job;
mod measuring;
mod notices;
mod overlays;
mod panels;
mod path_planning;
mod playback;
mod quality;
mod recovery;
mod retargeting;
mod review;
mod selection;
mod shortcuts;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod ui_frame;
mod viewport;
mod watch;
mod window;

pub use self::event_loop::run;
