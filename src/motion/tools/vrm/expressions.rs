//! Turns the tracks of expressions into tracks of the morphs that they bind.

use std::collections::BTreeSet;

use crate::animation::{Clip, Pose, Track};
use crate::model::Model;
use crate::motion::tracks::{TrackTable, clip_jumps, duration_of, frame_and_key_times, from_samples, resampling_times};

/// Halvings of the time between two frames, which find where an expression switches.
const BISECTIONS: usize = 16;

/// The clip with no track of an [`Expression`](crate::model::Expression). What those did, with their overrides and
/// binary flags, is added to the tracks of the morphs that they bind.
pub fn apply_expressions(model: &Model, clip: &Clip) -> Clip {
    let (vrm, rest) = (model.vrm(), model.rest_pose());
    let is_keyed = |morph: usize| clip.morphs.iter().any(|track| track.morph == morph);
    if !vrm.expressions.iter().any(|expression| is_keyed(expression.morph)) {
        return clip.clone();
    }
    let face = Clip { duration: clip.duration, morphs: clip.morphs.clone(), ..Clip::default() };
    let rest_face = Pose { locals: Vec::new(), morph_weights: rest.morph_weights.clone() };
    let weights_at = |time: f32| {
        let mut pose = Pose::default();
        face.sample(time, &rest_face, &mut pose);
        pose.morph_weights
    };

    let frames = resampling_times(frame_and_key_times(&face), &[], duration_of(clip));
    let mut jumps = clip_jumps(&face);
    for &[start, end] in frames.array_windows() {
        let (before, after) = (weights_at(start), weights_at(end));
        for expression in vrm.expressions.iter().filter(|own| own.is_switched_on(&before) != own.is_switched_on(&after))
        {
            let has_switched = |time| expression.is_switched_on(&weights_at(time)) == expression.is_switched_on(&after);
            jumps.push(first_time(start, end, has_switched));
        }
    }
    let times = resampling_times(frames, &jumps, duration_of(clip));
    let mut samples: Vec<Vec<f32>> = times.iter().map(|&time| weights_at(time)).collect();
    samples.iter_mut().for_each(|weights| vrm.add_expressions(weights, 1.0));

    let mut table = TrackTable::new(clip, rest);
    let keyed = vrm.expressions.iter().filter(|expression| is_keyed(expression.morph));
    let bound: BTreeSet<usize> = keyed.flat_map(|expression| &expression.binds).map(|&(morph, _)| morph).collect();
    for morph in bound {
        table.morphs[morph] = from_samples(&times, samples.iter().map(|all| all[morph]), rest.morph_weights[morph]);
    }
    vrm.expressions.iter().for_each(|expression| table.morphs[expression.morph] = Track::default());
    table.into_clip(&clip.name, clip.duration)
}

/// The earliest time after `start` at which `holds`, given that it does at `end`.
fn first_time(mut start: f32, mut end: f32, holds: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..BISECTIONS {
        let middle = start.midpoint(end);
        if holds(middle) { end = middle } else { start = middle }
    }
    end
}
