//! The times at which two versions of a clip are compared.

use crate::animation::Clip;
use crate::motion::tracks::{clip_jumps, sorted};

/// In radians: the most that the rotations, taken together, turn between two samples. The difference between two
/// linear tracks is then so nearly straight that it is largest at the samples.
const MAX_TURN: f32 = 0.15;
/// Samples between two keys of a clip with curves, and the most of any.
const CURVE_PARTS: usize = 8;
const MAX_PARTS: usize = 256;

/// Every key, the moment before each jump, and `density` times as many times between as the motion needs.
pub(super) fn sample_times(clip: &Clip, duration: f32, density: usize) -> Vec<f32> {
    let before_jumps = clip_jumps(clip).into_iter().map(f32::next_down);
    let keys = clip.key_times().into_iter().chain(before_jumps).chain([0.0, duration]);
    let keys = sorted(keys.filter(|time| (0.0..=duration).contains(time)).collect());
    let least = if clip.has_cubic_tracks() { CURVE_PARTS } else { 1 };

    let mut times = vec![duration];
    for &[start, end] in keys.array_windows() {
        let rotations = clip.nodes.iter().filter_map(|own| own.rotation.sample(start).zip(own.rotation.sample(end)));
        let turn = rotations.map(|(from, to)| from.angle_between(to).powi(2)).sum::<f32>().sqrt();
        let parts = ((turn / MAX_TURN).ceil() as usize).clamp(least, MAX_PARTS) * density;
        times.extend((0..parts).map(|part| (start + (end - start) * part as f32 / parts as f32).min(end)));
    }
    sorted(times)
}
