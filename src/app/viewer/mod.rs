//! The interactive viewer.
//!
//! Keys, panels and the viewport turn input into `Action`s. `Viewer` hands each to the part that it concerns: the
//! documents, the playback, the selection, the files or the camera. Only `window` and `event_loop` need a display.

mod action;
mod axis_view;
mod camera_control;
mod change;
mod clip_import;
mod clip_origins;
mod dialog;
mod display_modes;
mod document;
mod documents;
mod edit_tools;
mod editor;
mod event_loop;
mod file_jobs;
mod files;
mod fonts;
mod gizmo;
mod history;
mod in_step;
mod job;
mod keyframes;
mod limb_handle;
mod live_mix;
mod measuring;
mod notices;
mod overlays;
mod panels;
mod path_planning;
mod picking;
mod playback;
mod projection;
mod prop_edit;
mod recovery;
mod restore;
mod retargeting;
mod review;
mod scene_capture;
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
