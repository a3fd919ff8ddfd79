//! What retargeting, the tools and the edits all do with a clip's tracks.

mod channel;
mod frame_grid;
mod resampling;
mod table;

pub(super) use channel::{
    Channel, TrackMap, holds_still, map_tracks, map_values, map_values_with_offset, with_tangents,
};
pub(crate) use frame_grid::MAX_FRAMES;
pub(super) use frame_grid::{DEFAULT_RATE, FrameGrid};
pub(crate) use resampling::{DENSE_GAP, TIME_TOLERANCE};
pub(super) use resampling::{
    clip_jumps, duration_of, frame_and_key_times, from_samples, linear_key_times, resampling_times, snapped, sorted,
};
pub(super) use table::TrackTable;
