//! The times at which two clips are compared: at every key of either, and between them.

use crate::animation::Clip;

/// Samples in a second, where keys are sparser.
const RATE: f32 = 60.0;
/// Between two keys.
const MAX_STEPS: usize = 32;

pub(super) fn sample_times(clips: [&Clip; 2]) -> Vec<f32> {
    let end = clips.iter().map(|clip| clip.duration).filter(|end| end.is_finite()).fold(0.0, f32::max);
    let mut keys: Vec<f32> = clips.iter().flat_map(|clip| clip.key_times()).chain([0.0, end]).collect();
    keys.retain(|time| (0.0..=end).contains(time));
    keys.sort_by(f32::total_cmp);

    // A change of both tangents can leave the middle of a curve where it was.
    let min_steps = if clips.iter().any(|clip| clip.has_cubic_tracks()) { 4 } else { 2 };
    let mut times = Vec::new();
    // Formats round one time differently. Between the two, only one of the clips would have taken a step.
    for same in keys.chunk_by(|a, b| b - a <= rounding(*b)) {
        let (first, last) = (same[0], same[same.len() - 1]);
        if let Some(&previous) = times.last() {
            let gap: f32 = first - previous;
            let steps = ((gap * RATE).round() as usize).clamp(min_steps, MAX_STEPS);
            times.extend((1..steps).map(|step| previous + gap * step as f32 / steps as f32));
        }
        times.push(last);
    }
    // The first of two keys at one time shows only just before it.
    let pairs = clips.iter().flat_map(|clip| clip.timings()).flat_map(|(_, times)| times.windows(2));
    let jumps = pairs.filter(|pair| pair[0] == pair[1]).map(|pair| pair[0] - 2.0 * rounding(pair[0]));
    times.extend(jumps.filter(|time| (0.0..=end).contains(time)));
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// In seconds.
fn rounding(time: f32) -> f32 {
    2e-6 + 5e-7 * time
}
