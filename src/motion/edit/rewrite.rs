//! Changes a track's values at chosen times, and leaves its curve as it was before and after them.

use super::key_edit::KeySpan;
use crate::animation::{Interpolation, Key, Track};
use crate::motion::tracks::Channel;

/// Keys `change(index, value)` at each of `times`, which are in order and include the track's own keys among them.
///
/// `change` must be affine in the value, as a sum or a product is, since it also maps a cubic track's tangents.
/// `rest` is the value of a track without keys.
pub(super) fn rewrite<T: Channel>(
    track: &Track<T>,
    rest: T,
    times: &[f32],
    change: impl Fn(usize, T) -> T,
) -> KeySpan<T> {
    let (first, last) = (times[0], times[times.len() - 1]);
    let difference = |a: T, b: T| a + b * -1.0;
    let mut keys = Vec::with_capacity(times.len() + 2);
    for (index, &time) in times.iter().enumerate() {
        for key in keys_at(track, rest, time) {
            let value = change(index, key.value);
            // The curve's own slope, and that of the change on the way to the neighbouring key.
            let tangent = |tangent: T, neighbour: usize| {
                let own = difference(change(index, key.value + tangent), value);
                match times.get(neighbour) {
                    Some(other) => own + difference(change(neighbour, key.value), value) * (other - time).recip(),
                    None => own,
                }
            };
            let tangents = key.tangents.map(|[a, b]| [tangent(a, index.wrapping_sub(1)), tangent(b, index + 1)]);
            keys.push(Key { time, value, tangents });
        }
    }
    if track.interpolation == Interpolation::Cubic {
        // A key without tangents takes them from its neighbours, which have changed.
        let before = track.times()[..track.times().partition_point(|&time| time < first)].last();
        let after = track.times().get(track.times().partition_point(|&time| time <= last));
        for &time in before.into_iter().chain(after) {
            keys.extend(keys_at(track, rest, time));
        }
    }
    KeySpan::new(first..=last, Track::from_keys(track.interpolation, keys))
}

/// Keys at `time` that leave the curve as it is: one, or two where it jumps. Those of a cubic track have tangents.
fn keys_at<T: Channel>(track: &Track<T>, rest: T, time: f32) -> impl Iterator<Item = Key<T>> {
    let (times, values) = (track.times(), track.values());
    let (start, end) = (times.partition_point(|&key| key < time), times.partition_point(|&key| key <= time));
    let value = if start < end { values[end - 1] } else { track.sample(time).unwrap_or(rest) };
    let mut incoming = if start < end { values[start] } else { value };
    let mut tangents = None;
    if track.interpolation == Interpolation::Cubic {
        let slope = |next: usize| match next {
            0 => value * 0.0,
            _ if next == times.len() => value * 0.0,
            _ => {
                let (curve, t) = (track.hermite(next - 1), (time - times[next - 1]) / (times[next] - times[next - 1]));
                // Normalising a rotation's curve scales its slope too.
                let length = if T::IS_ROTATION { curve.at(t).to_vec4().length().max(f32::EPSILON) } else { 1.0 };
                curve.slope(t) * length.recip()
            }
        };
        tangents = Some([slope(start), slope(end)]);
        // A rotation's curve may arrive at the negative of the key.
        if 0 < start && start < end {
            incoming = track.hermite(start - 1).to;
        }
    }
    let jump = (incoming != value).then_some(incoming);
    jump.into_iter().chain([value]).map(move |value| Key { time, value, tangents })
}
