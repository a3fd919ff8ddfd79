//! The times at which a clip is resampled so that its keys and its jumps are kept, and tracks of those samples.

use super::channel::Channel;
use super::frame_grid::{DEFAULT_RATE, MAX_FRAMES};
use crate::animation::{Clip, Interpolation, Keyable, Track};

/// Keys closer than this, in seconds, are on one frame.
pub(crate) const TIME_TOLERANCE: f32 = 1e-4;
/// In seconds. Keys this close, as at 24 frames a second, need no others between them.
pub(crate) const DENSE_GAP: f32 = 1.0 / 23.0;
/// In seconds. Times that are nearer than this are one time, rounded in two ways.
const SAME_TIME: f32 = 2e-5;

/// The duration, or zero if the clip stays at its start.
pub(crate) fn duration_of(clip: &Clip) -> f32 {
    if clip.duration > 0.0 && clip.duration.is_finite() { clip.duration } else { 0.0 }
}

/// The times at which the track changes at once.
fn jumps<T: Channel>(track: &Track<T>) -> impl Iterator<Item = f32> {
    let (times, values) = (track.times(), track.values());
    let is_jump = move |&key: &usize| {
        (track.interpolation == Interpolation::Step || times[key - 1] == times[key]) && values[key - 1] != values[key]
    };
    (1..track.len()).filter(is_jump).map(|key| times[key])
}

/// The jumps of all tracks.
pub(crate) fn clip_jumps(clip: &Clip) -> Vec<f32> {
    let nodes =
        clip.nodes.iter().flat_map(|own| jumps(&own.translation).chain(jumps(&own.rotation)).chain(jumps(&own.scale)));
    sorted(nodes.chain(clip.morphs.iter().flat_map(|track| jumps(&track.weight))).collect())
}

/// The clip's keys, with frames between those that are far apart.
pub(crate) fn frame_and_key_times(clip: &Clip) -> Vec<f32> {
    let duration = duration_of(clip);
    let keys = clip.key_times().into_iter().filter(|time| (0.0..duration).contains(time));
    let (rate, mut times) = (DEFAULT_RATE.min(MAX_FRAMES as f32 / duration), vec![duration]);
    for &[start, end] in sorted(keys.chain([0.0, duration]).collect()).array_windows() {
        let parts = if end - start > DENSE_GAP { ((end - start) * rate).ceil().max(1.0) } else { 1.0 };
        times.extend((0..parts as u32).map(|part| start + (end - start) * part as f32 / parts));
    }
    times
}

/// Times from 0 to `duration` for linear keys: `times`, and a pair round each of `jumps`.
pub(crate) fn resampling_times(times: Vec<f32>, jumps: &[f32], duration: f32) -> Vec<f32> {
    let is_inside = |&time: &f32| margin(time) < time && time < duration - margin(time);
    let mut times = sorted(times.into_iter().filter(is_inside).collect());
    times.dedup_by(|later, earlier| *later - *earlier < margin(*later));
    let pairs = jumps.iter().flat_map(|&time| [time - margin(time), time]);
    times.extend(pairs.filter(|time| (0.0..=duration).contains(time)).chain([0.0, duration]));
    sorted(times)
}

/// The times at which linear keys follow the whole clip, with its jumps.
pub(crate) fn linear_key_times(clip: &Clip) -> Vec<f32> {
    resampling_times(frame_and_key_times(clip), &clip_jumps(clip), duration_of(clip))
}

/// Linear keys. A value that holds still gets one key, or none if it is `rest`.
pub(crate) fn from_samples<T: Channel>(times: &[f32], values: impl IntoIterator<Item = T>, rest: T) -> Track<T> {
    let mut last = rest;
    let align = |value: T| {
        last = value.aligned_with(last);
        last
    };
    let values: Vec<T> = values.into_iter().map(align).collect();
    if values.iter().all(|value| value.is_near(rest)) {
        Track::default()
    } else if values.iter().all(|value| value.is_near(values[0])) {
        Track::linear(vec![0.0], vec![values[0]])
    } else {
        Track::linear(times.to_vec(), values)
    }
}

pub(crate) fn sorted(mut times: Vec<f32>) -> Vec<f32> {
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// The time of the track's key that is at `time` but for rounding, or else `time`.
pub(crate) fn snapped<T: Keyable>(track: &Track<T>, time: f32) -> f32 {
    let margin = margin(time);
    let next = track.times().partition_point(|&key| key < time - margin);
    track.times().get(next).copied().filter(|&key| key <= time + margin).unwrap_or(time)
}

/// How far rounding may have moved a time.
fn margin(time: f32) -> f32 {
    SAME_TIME.max(time * 1e-6)
}
