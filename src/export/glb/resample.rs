//! Resamples tracks as glTF wants them: times that rise from 0 to the clip's end, and explicit tangents.

use glam::Vec4;

use crate::animation::{Hermite, Interpolation, Keyable, Track};

/// A cubic that a clip's end cuts short gets this many keys. Those of a rotation must have unit
/// length, which its curve has not, so fewer would bend it.
const TRIMMED_CUBIC_KEYS: usize = 64;

/// Keys of one or more tracks on one time axis.
pub(super) struct Timeline {
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
}

impl Timeline {
    /// The times and the interpolation that can express all that `tracks` do from 0 to `duration`.
    pub fn for_tracks<T: Keyable>(tracks: &[&Track<T>], duration: f32) -> Self {
        let moving = |kind| tracks.iter().any(|track| track.interpolation == kind && track.len() > 1);
        let interpolation = [Interpolation::Cubic, Interpolation::Linear].into_iter().find(|&kind| moving(kind));
        let interpolation = interpolation.filter(|_| duration > 0.0).unwrap_or(Interpolation::Step);

        let mut times = Vec::new();
        for track in tracks {
            times.extend(track.times());
            for &[start, end] in track.times().array_windows() {
                // A jump becomes a ramp between neighbouring floats.
                if interpolation != Interpolation::Step && (start == end || track.interpolation == Interpolation::Step)
                {
                    times.push(end.next_down());
                }
                let (from, to) = (start.max(0.0), end.min(duration));
                if track.interpolation == Interpolation::Cubic && from < to && (from, to) != (start, end) {
                    times.extend(
                        (1..TRIMMED_CUBIC_KEYS)
                            .map(|step| from + (to - from) * step as f32 / TRIMMED_CUBIC_KEYS as f32),
                    );
                }
            }
        }
        times.retain(|&time| 0.0 < time && time < duration);
        times.extend([0.0, duration]);
        times.sort_by(f32::total_cmp);
        times.dedup();
        Self { interpolation, times }
    }

    /// For each time, the track's value; for a cubic, its in-tangent, value and out-tangent.
    /// An empty track gives `rest`.
    pub fn values<T: Keyable>(&self, track: &Track<T>, rest: T, as_vec4: fn(T) -> Vec4) -> Vec<Vec4> {
        let value = |time| track.sample(time).unwrap_or(rest).normalized();
        if self.interpolation != Interpolation::Cubic {
            return self.times.iter().map(|&time| as_vec4(value(time))).collect();
        }
        let mut values = vec![Vec4::ZERO];
        let mut last = value(0.0);
        for &[start, end] in self.times.array_windows() {
            let [(from, leaving), (to, arriving)] =
                segment(track, start, end).unwrap_or([(value(start), rest * 0.0); 2]);
            // A quaternion's curve may start in the other hemisphere from where the one before ended.
            let sign = if as_vec4(from.aligned_with(last)) == as_vec4(from) { 1.0 } else { -1.0 };
            // Where normalising scales a value, it scales its slope.
            let length = |value: T| as_vec4(value).length().max(f32::MIN_POSITIVE);
            let scale = |value: T| sign * (length(value.normalized()) / length(value));
            values.extend([last, leaving * scale(from), arriving * scale(to)].map(as_vec4));
            last = value(end).aligned_with(to * sign);
        }
        values.extend([as_vec4(last), Vec4::ZERO]);
        values
    }
}

/// The value and the slope at both ends of a span with no key inside; none where the track holds still.
fn segment<T: Keyable>(track: &Track<T>, start: f32, end: f32) -> Option<[(T, T); 2]> {
    let key = track.times().partition_point(|&time| time <= start).checked_sub(1)?;
    let (first, seconds) = (track.times()[key], track.times().get(key + 1)? - track.times()[key]);
    let curve = match track.interpolation {
        Interpolation::Step => return None,
        Interpolation::Cubic => track.hermite(key),
        Interpolation::Linear => {
            let (from, to) = (track.values()[key], track.values()[key + 1]);
            let slope = (to + from * -1.0) * seconds.recip();
            Hermite { from, out_tangent: slope, in_tangent: slope, to, seconds }
        }
    };
    Some([start, end].map(|time| (time - first) / seconds).map(|t| (curve.at(t), curve.slope(t))))
}
