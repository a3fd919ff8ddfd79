//! Plans where the target's ankles must go for its feet to stay planted, and how its hips give way.
//!
//! Legs of other proportions that point as the source's do drift against the ground. So during a contact an ankle
//! keeps one offset from the source's, and holds still while that one is planted. The correction eases out on
//! either side. All lengths are in legs, with a height of zero where an ankle stands.

use std::ops::Range;

use glam::{FloatExt, Vec3};

use crate::motion::contacts::{FootContacts, PLANTED_SPEED, runs};

/// In seconds: how long a correction takes to ease in or out, and how far ahead the hips start to give way.
const EASE: f32 = 0.22;
const HIPS_RADIUS: f32 = 0.07;
/// A planted foot that drifts further is meant to slide.
const MAX_DRIFT: f32 = 0.05;
/// A planted foot this near to the floor's level is on the floor. Captured floors are not quite flat.
const MAX_FLOOR_ERROR: f32 = 0.07;
/// The share of what a leg could still straighten that it may use. Past that, the hips come down.
const MAX_STRAIGHTENING: f32 = 0.4;
const MAX_HIPS_DROP: f32 = 0.15;
/// In seconds. A longer clip's seam is not worth three times the work.
const MAX_LOOP: f32 = 30.0;

/// One leg in one frame, before any correction.
#[derive(Clone, Copy, Default)]
pub(super) struct LegSample {
    pub source_ankle: Vec3,
    /// The target's, with its leg pointing as the source's does.
    pub hip: Vec3,
    pub ankle: Vec3,
    /// The upward part of the sole's normal.
    pub flatness: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Correction {
    pub ankles: [Vec3; 2],
    pub hips_lift: f32,
}

/// One for each frame. A clip that loops gets corrections that loop.
pub(super) fn plan(frames: &[[LegSample; 2]], rate: f32) -> Vec<Correction> {
    let period = frames.len() - 1;
    let travel = frames[period][0].hip - frames[0][0].hip;
    let repeats = |foot: usize| (frames[period][foot].ankle - travel).distance(frames[0][foot].ankle) < 0.02;
    if period < 2 || period as f32 > MAX_LOOP * rate || !repeats(0) || !repeats(1) {
        return plan_frames(frames, rate);
    }
    let shifted = |frame: &[LegSample; 2], by: Vec3| {
        frame.map(|leg| LegSample {
            source_ankle: leg.source_ankle + by,
            hip: leg.hip + by,
            ankle: leg.ankle + by,
            ..leg
        })
    };
    let before = frames[..period].iter().map(|frame| shifted(frame, -travel));
    let after = frames[1..].iter().map(|frame| shifted(frame, travel));
    let three_cycles: Vec<_> = before.chain(frames.iter().copied()).chain(after).collect();
    plan_frames(&three_cycles, rate)[period..=2 * period].to_vec()
}

fn plan_frames(frames: &[[LegSample; 2]], rate: f32) -> Vec<Correction> {
    let source_ankles = [0, 1].map(|foot| frames.iter().map(|frame| frame[foot].source_ankle).collect());
    let found = FootContacts::find(&source_ankles, rate);
    let mut corrections = vec![Correction::default(); frames.len()];
    // For each frame, the sum of the grounded feet's vertical corrections, and of their weights.
    let mut support = vec![(0.0, 0.0); frames.len()];
    for foot in 0..2 {
        let leg: Vec<LegSample> = frames.iter().map(|frame| frame[foot]).collect();
        let planted =
            |contact: &Range<usize>| runs(contact.clone(), |frame| found.speeds[foot][frame] < PLANTED_SPEED, rate);
        let plants: Vec<Range<usize>> = found.contacts[foot].iter().flat_map(planted).collect();
        let (contact_shifts, contact_weights) = eased(frames.len(), &found.contacts[foot], rate, |contact| {
            let drift = |frame: usize| (leg[frame].ankle - leg[frame].source_ankle).with_y(0.0);
            let offset = contact.clone().map(drift).sum::<Vec3>() / contact.len() as f32;
            move |frame| offset - drift(frame)
        });
        let (plant_shifts, _) = eased(frames.len(), &plants, rate, |plant| hold_still(&leg, plant));

        for (frame, sample) in leg.iter().enumerate() {
            let is_low = 1.0 - sample.source_ankle.y.smoothstep(0.1, 0.45);
            let lift = (sample.source_ankle.y - sample.ankle.y) * is_low.max(contact_weights[frame]);
            let shift = contact_shifts[frame] + plant_shifts[frame] + Vec3::Y * lift;
            corrections[frame].ankles[foot] = sample.ankle + shift;
            support[frame].0 += shift.y * contact_weights[frame];
            support[frame].1 += contact_weights[frame];
        }
    }

    // The hips take up what the standing feet have in common, so that the knees need not.
    let radius = (HIPS_RADIUS * rate).round() as usize;
    let lifts = smoothed(support.iter().map(|&(sum, weight)| sum / weight.max(1.0)).collect(), radius);
    let drop = |frame: usize| {
        let drops = [0, 1].map(|foot| needed_drop(&frames[frame][foot], corrections[frame].ankles[foot], lifts[frame]));
        drops[0].max(drops[1])
    };
    let drops = smoothed(dilated(&(0..frames.len()).map(drop).collect::<Vec<_>>(), 2 * radius), radius);
    for (correction, (lift, drop)) in corrections.iter_mut().zip(lifts.iter().zip(drops)) {
        correction.hips_lift = lift - drop;
    }
    corrections
}

/// What takes the source's own drift out of a planted foot, and puts a flat one on the floor.
fn hold_still<'a>(leg: &'a [LegSample], plant: &Range<usize>) -> impl Fn(usize) -> Vec3 + use<'a> {
    let samples = &leg[plant.clone()];
    let spot = samples.iter().map(|sample| sample.source_ankle).sum::<Vec3>() / samples.len() as f32;
    let holds = samples.iter().all(|sample| (sample.source_ankle - spot).with_y(0.0).length() < MAX_DRIFT);
    let flat = samples.iter().filter(|sample| sample.flatness > 0.95);
    let lowest = flat.map(|sample| sample.source_ankle.y).fold(f32::INFINITY, f32::min);
    let floor_error = if lowest.abs() < MAX_FLOOR_ERROR { lowest } else { 0.0 };
    let (first, last) = (plant.start, plant.end - 1);
    move |frame| {
        let drift = if holds { leg[frame.clamp(first, last)].source_ankle - spot } else { Vec3::ZERO };
        -drift.with_y(floor_error)
    }
}

/// For each frame, the shifts of the runs, each eased out on both sides as far as its neighbours allow; and their weight.
fn eased<Shift: Fn(usize) -> Vec3>(
    count: usize,
    runs: &[Range<usize>],
    rate: f32,
    shift_of: impl Fn(&Range<usize>) -> Shift,
) -> (Vec<Vec3>, Vec<f32>) {
    let (mut shifts, mut weights) = (vec![Vec3::ZERO; count], vec![0.0; count]);
    let ease = ((EASE * rate) as usize).max(1);
    for (index, run) in runs.iter().enumerate() {
        let ease_in = index.checked_sub(1).map_or(ease, |before| ease.min(run.start + 1 - runs[before].end));
        let ease_out = runs.get(index + 1).map_or(ease, |after| ease.min(after.start + 1 - run.end));
        let shift = shift_of(run);
        for frame in run.start.saturating_sub(ease_in)..(run.end + ease_out).min(count) {
            let early = run.start.saturating_sub(frame) as f32 / ease_in as f32;
            let late = (frame + 1).saturating_sub(run.end) as f32 / ease_out as f32;
            let weight = 1.0 - early.max(late).smoothstep(0.0, 1.0);
            shifts[frame] += shift(frame) * weight;
            weights[frame] += weight;
        }
    }
    (shifts, weights)
}

/// How far the hip must come down for the ankle to reach `goal` without the knee snapping straight.
fn needed_drop(leg: &LegSample, goal: Vec3, lift: f32) -> f32 {
    let bent = leg.hip.distance(leg.ankle);
    let allowed = bent + (1.0 - bent).max(0.0) * MAX_STRAIGHTENING;
    let to_hip = leg.hip + Vec3::Y * lift - goal;
    let height = (allowed * allowed - to_hip.with_y(0.0).length_squared()).max(0.0).sqrt();
    // Lowering the hips does nothing for a leg that is stretched out level.
    let stands = (to_hip.y / to_hip.length().max(1e-6)).smoothstep(0.4, 0.7);
    (to_hip.y - height).clamp(0.0, MAX_HIPS_DROP) * stands
}

fn window(frame: usize, radius: usize, count: usize) -> Range<usize> {
    frame.saturating_sub(radius)..(frame + radius + 1).min(count)
}

fn dilated(values: &[f32], radius: usize) -> Vec<f32> {
    (0..values.len())
        .map(|frame| values[window(frame, radius, values.len())].iter().copied().fold(0.0, f32::max))
        .collect()
}

/// Two passes of a box filter.
fn smoothed(mut values: Vec<f32>, radius: usize) -> Vec<f32> {
    for _ in 0..2 {
        let mean = |frame: usize| {
            let near = &values[window(frame, radius, values.len())];
            near.iter().sum::<f32>() / near.len() as f32
        };
        values = (0..values.len()).map(mean).collect();
    }
    values
}
