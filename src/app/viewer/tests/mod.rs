//! Tests of the interface, driven by pointer and key events.

mod clip_tools;
mod devices;
mod editing;
mod files;
mod look;
mod navigation;
mod overlays;
mod playback;
mod props;
mod range_edits;
mod recovery;
mod retargeting;
mod review;
mod scenes;
mod timeline;
mod user;
mod views;
mod vrm;
