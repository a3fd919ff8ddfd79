//! Finds the smooth path under evenly spaced samples of a swaying one. It starts and ends where they do.

use glam::{FloatExt, Quat, Vec3};

/// In seconds: about two steps, over which a sway averages out.
const STRIDE: f32 = 1.1;
/// Ever shorter spans, over which the path catches up with a jump or a sudden stop.
const CATCH_UP: [f32; 3] = [0.5, 0.25, 0.125];

/// A cycle gets a steady path, and so keeps all its sway. `turn` is the scaled axis by which the character turns
/// from start to end, and `sway` the farthest that swaying takes it from its path.
pub(super) fn smooth_path(samples: &[Vec3], rate: f32, turn: Vec3, sway: f32) -> Vec<Vec3> {
    let off = |path: &[Vec3]| -> Vec<Vec3> { samples.iter().zip(path).map(|(sample, own)| sample - own).collect() };
    let farthest = |offsets: &[Vec3]| offsets.iter().map(|offset| offset.length()).fold(0.0, f32::max);
    let [line, arc] = [Vec3::ZERO, turn].map(|turn| steady_path(samples, turn));
    let mut path = if farthest(&off(&arc)) < farthest(&off(&line)) { arc } else { line };

    let slow = low_pass(&off(&path), STRIDE * rate);
    // Within a stride or two, a sway is hard to tell from a change of course.
    let least = if samples.len() as f32 > 3.0 * STRIDE * rate { sway / 4.0 } else { sway / 2.0 };
    let share = farthest(&slow).smoothstep(least, 2.0 * least);
    path.iter_mut().zip(slow).for_each(|(own, slow)| *own += slow * share);
    for seconds in CATCH_UP {
        let excess: Vec<Vec3> = off(&path).into_iter().map(|offset| offset - offset.clamp_length_max(sway)).collect();
        path.iter_mut().zip(low_pass(&excess, seconds * rate)).for_each(|(own, excess)| *own += excess);
    }
    path
}

/// From the first sample to the last at one speed, on an arc of this turn.
fn steady_path(samples: &[Vec3], turn: Vec3) -> Vec<Vec3> {
    let (start, chord) = (samples[0], samples[samples.len() - 1] - samples[0]);
    let half_angle = turn.length() / 2.0;
    let point = |index: usize| {
        let fraction = index as f32 / (samples.len() - 1).max(1) as f32;
        if half_angle.sin() < 0.01 {
            return start + chord * fraction;
        }
        let length = (fraction * half_angle).sin() / half_angle.sin();
        start + Quat::from_scaled_axis(turn * (fraction - 1.0) / 2.0) * chord * length
    };
    (0..samples.len()).map(point).collect()
}

/// Two moving averages over `width` samples. The ends are zero, and stay so.
fn low_pass(values: &[Vec3], width: f32) -> Vec<Vec3> {
    let (last, radius) = (values.len() as isize - 1, (width / 2.0).round() as isize);
    let average = |values: &[Vec3]| -> Vec<Vec3> {
        // Past each end, the values go on turned about it.
        let at = |index: isize| match index.rem_euclid((2 * last).max(1)) {
            index if index <= last => values[index as usize],
            index => -values[(2 * last - index) as usize],
        };
        let mean = |index: isize| (index - radius..=index + radius).map(at).sum::<Vec3>() / (2 * radius + 1) as f32;
        (0..=last).map(mean).collect()
    };
    if radius > 50 * last { vec![Vec3::ZERO; values.len()] } else { average(&average(values)) }
}
