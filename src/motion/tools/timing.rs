//! Trims, splits and retimes a clip, keeping its keys and their kind.

use std::ops::Range;

use super::error::ClipError;
use crate::animation::{Clip, Interpolation, Key, Track};
use crate::motion::tracks::{Channel, TrackMap, duration_of, map_tracks, snapped, with_tangents};

/// The part of a rotation's cubic that a cut leaves becomes this many. Keys must have unit length, which the curve
/// has not, so one would bend it.
const CUT_ROTATION_PARTS: usize = 8;

/// The part of `clip` within `seconds`, starting at time 0. A range that reaches past the clip stops at its ends.
///
/// ```
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let part = rigview::motion::trim(&model.clips()[0], 0.25..0.75)?;
/// assert_eq!(part.duration, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn trim(clip: &Clip, seconds: Range<f32>) -> Result<Clip, ClipError> {
    let duration = duration_of(clip);
    let (start, end) = (seconds.start.max(0.0), seconds.end.min(duration));
    if seconds.is_empty() || start >= end {
        return Err(ClipError::EmptyRange { start: seconds.start, end: seconds.end, duration });
    }
    Ok(map_tracks(clip, end - start, &Trim { start, end }))
}

/// The parts of `clip` before and after `time`. Both keep its name.
pub fn split(clip: &Clip, time: f32) -> Result<[Clip; 2], ClipError> {
    let part = |seconds| trim(clip, seconds).map_err(|_| ClipError::NotInside(time));
    Ok([part(0.0..time)?, part(time..f32::INFINITY)?])
}

/// The same motion, played faster or slower so that it lasts `duration` seconds.
pub fn retime(clip: &Clip, duration: f32) -> Result<Clip, ClipError> {
    if !(duration > 0.0 && duration.is_finite()) {
        return Err(ClipError::InvalidDuration(duration));
    }
    if duration_of(clip) == 0.0 {
        return Err(ClipError::NoDuration);
    }
    Ok(map_tracks(clip, duration, &Stretch(f64::from(duration) / f64::from(clip.duration))))
}

/// The same motion, in which each track of several keys has its first at 0 and its last at the clip's end.
pub(super) fn with_end_keys(clip: &Clip) -> Clip {
    trim(clip, 0.0..f32::INFINITY).unwrap_or_else(|_| clip.clone())
}

struct Stretch(f64);

impl TrackMap for Stretch {
    fn apply<T: Channel>(&self, track: &Track<T>) -> Track<T> {
        let key = |key: Key<T>| Key {
            time: (f64::from(key.time) * self.0) as f32,
            value: key.value,
            tangents: key.tangents.map(|tangents| tangents.map(|tangent| tangent * self.0.recip() as f32)),
        };
        Track::from_keys(track.interpolation, track.keys().map(key))
    }
}

struct Trim {
    start: f32,
    end: f32,
}

impl TrackMap for Trim {
    fn apply<T: Channel>(&self, track: &Track<T>) -> Track<T> {
        if track.len() <= 1 {
            return Track::from_keys(track.interpolation, track.keys().map(|key| Key { time: 0.0, ..key }));
        }
        let mut track = with_tangents(track);
        let (start, end) = (snapped(&track, self.start), snapped(&track, self.end));
        for time in [start, end] {
            add_key(&mut track, time);
        }
        let duration = self.end - self.start;
        let shifted = |key: Key<T>| match key.time {
            time if time == start => Key { time: 0.0, ..key },
            time if time == end => Key { time: duration, ..key },
            time => Key { time: time - self.start, ..key },
        };
        let kept = track.keys().filter(|key| (start..=end).contains(&key.time));
        Track::from_keys(track.interpolation, kept.map(shifted))
    }
}

/// Adds a key that leaves the curve as it is, unless there is one at `time`.
fn add_key<T: Channel>(track: &mut Track<T>, time: f32) {
    let next = track.times().partition_point(|&key| key < time);
    let Some(value) = track.sample(time).filter(|_| track.times().get(next) != Some(&time)) else { return };
    if track.interpolation != Interpolation::Cubic {
        track.insert((time, value));
    } else if next == 0 || next == track.len() {
        // The track holds its value out here, whatever the outer tangent of its end key.
        let (flat, outer) = (value * 0.0, usize::from(next > 0));
        let mut keys: Vec<Key<T>> = track.keys().collect();
        keys[next.saturating_sub(1)].tangents.iter_mut().for_each(|tangents| tangents[outer] = flat);
        keys.push(Key { time, value, tangents: Some([flat; 2]) });
        *track = Track::from_keys(Interpolation::Cubic, keys);
    } else {
        let (curve, first, last) = (track.hermite(next - 1), track.times()[next - 1], track.times()[next]);
        let parts = if T::IS_ROTATION { CUT_ROTATION_PARTS } else { 1 };
        let towards = |key: f32| (1..parts).map(move |part| time + (key - time) * part as f32 / parts as f32);
        for time in towards(first).chain(towards(last)).filter(|&own| first < own && own < last).chain([time]) {
            let fraction = (time - first) / curve.seconds;
            let (raw, mut slope) = (curve.at(fraction), curve.slope(fraction));
            let value = raw.normalized();
            if T::IS_ROTATION {
                let along = value.to_vec4().dot(slope.to_vec4());
                slope = (slope + value * -along) * raw.to_vec4().length().max(f32::EPSILON).recip();
            }
            track.insert(Key { time, value, tangents: Some([slope; 2]) });
        }
    }
}
