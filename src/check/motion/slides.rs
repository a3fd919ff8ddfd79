//! Finds foot slides: a foot that moves along the ground while it is planted.
//!
//! A clip that runs in place moves its feet over the ground on purpose. So planted feet are held to their places only
//! where the clip takes the whole body somewhere, or where one foot drifts off while the others never move.

use std::ops::Range;

use glam::Vec3;

use super::body::Body;
use super::feet::Feet;
use super::finding::{Fault, Size};
use super::foot_paths::{FootPaths, Frame, runs};
use crate::model::Code;

// Distances are in body sizes, and speeds in body sizes a second.
const MIN_SLIDE: f32 = 0.03;
/// For a contact as brief as a run's, which is mostly landing and pushing off.
const MIN_BRIEF_SLIDE: f32 = 0.05;
/// In seconds.
const BRIEF_CONTACT: f32 = 0.3;
const MIN_CONTACT: f32 = 0.09;
/// A foot this near to the ground is on it.
const CONTACT_HEIGHT: f32 = 0.015;
const SUPPORT_HEIGHT: f32 = 0.04;
/// The ground is found from the feet within this many seconds, since a captured floor is never quite level.
const GROUND_SECONDS: f32 = 0.6;
/// It is no higher than this above the floor.
const MAX_GROUND_HEIGHT: f32 = 0.07;
/// A foot that keeps its height and is no faster than this is planted, even beside a stiller one.
const MAX_DRIFT_SPEED: f32 = 0.3;
const MAX_LIFT_SPEED: f32 = 0.015;
/// A body whose centre is lower than this share of its height at rest sits or lies, and its feet bear no weight.
const MIN_STANDING_SHARE: f32 = 0.55;
/// A body that goes this far from its start travels, wherever it ends.
const MIN_EXCURSION: f32 = 0.6;
/// A foot that stays this near to its start never moves.
const STILL: f32 = 0.01;

pub(super) fn find(body: &Body, feet: &Feet, paths: &FootPaths) -> Vec<Fault> {
    let frames = &paths.frames;
    let travels = travels(frames, body.size);
    let contacts = contacts(body, feet, paths);
    let mut faults = Vec::new();
    for (index, foot) in feet.feet.iter().enumerate() {
        if !travels && !drifts_alone(frames, index, body.size) {
            continue;
        }
        let is_planted = |frame: usize| is_planted(paths, &contacts, frame, index, body.size);
        let slides = runs(frames.len(), is_planted).into_iter().filter_map(|run| slide(paths, index, run, body.size));
        faults.extend(slides.map(|Slide { distance, start, middle, end }| {
            let size = Size::from_metres(distance);
            let message = format!("it slides {size} along the ground (from {start:.2} to {end:.2} s)");
            Fault { code: Code::FootSlide, joint: foot.ankle, time: middle, size, severity: distance, message }
        }));
    }
    faults
}

/// Whether the body goes far, or ends somewhere else with all its feet, or is carried along with them as one piece.
fn travels(frames: &[Frame], size: f32) -> bool {
    let first = &frames[0];
    let shift = |frame: &Frame| (frame.centre - first.centre).with_y(0.0);
    let feet_follow = |frame: &Frame, slack: f32| {
        let foot_shifts = frame.feet.iter().zip(&first.feet).map(|(now, then)| (now.middle - then.middle).with_y(0.0));
        let mut misses = foot_shifts.map(|foot_shift| foot_shift.distance(shift(frame)));
        shift(frame).length() > MIN_SLIDE * size && misses.all(|miss| miss < slack * shift(frame).length())
    };
    let goes_far = |frame: &Frame| shift(frame).length() > MIN_EXCURSION * size;
    feet_follow(&frames[frames.len() - 1], 0.6) || frames.iter().any(|frame| goes_far(frame) || feet_follow(frame, 0.1))
}

fn drifts_alone(frames: &[Frame], foot: usize, size: f32) -> bool {
    let moved = |frame: &Frame, foot: usize| frame.feet[foot].middle.distance(frames[0].feet[foot].middle) / size;
    let mut others = (0..frames[0].feet.len()).filter(|&other| other != foot);
    moved(&frames[frames.len() - 1], foot) > MIN_SLIDE
        && others.all(|other| frames.iter().all(|frame| moved(frame, other) < STILL))
}

/// For each frame and foot, whether it is on the ground under a body that stands.
fn contacts(body: &Body, feet: &Feet, paths: &FootPaths) -> Vec<Vec<bool>> {
    let frames = &paths.frames;
    let radius = ((GROUND_SECONDS / paths.seconds_for_frame) as usize).min(frames.len());
    let hip_height = body.leg_length.unwrap_or_else(|| body.centre(&body.rest).y - feet.floor);
    let of_frame = |(index, frame): (usize, &Frame)| {
        let nearby = &frames[index.saturating_sub(radius)..(index + radius + 1).min(frames.len())];
        let is_down = |foot: usize| {
            let ground = ground(feet, nearby, foot).min(feet.floor + MAX_GROUND_HEIGHT * body.size);
            let stands = frame.centre.y - ground > MIN_STANDING_SHARE * hip_height;
            stands && frame.feet[foot].bottom < ground + CONTACT_HEIGHT * body.size
        };
        (0..frame.feet.len()).map(is_down).collect()
    };
    frames.iter().enumerate().map(of_frame).collect()
}

/// The height at which a foot stands in these frames.
fn ground(feet: &Feet, frames: &[Frame], foot: usize) -> f32 {
    if feet.feet[foot].sole_count > 0 {
        let bottoms = frames.iter().flat_map(|frame| &frame.feet).map(|foot| foot.bottom);
        // A sole that dips through the floor does not take the ground down with it.
        return bottoms.fold(f32::MAX, f32::min).max(feet.floor);
    }
    // In captured motion each foot stands at a level of its own, and its toes dip below that as it pushes off.
    let mut bottoms: Vec<f32> = frames.iter().map(|frame| frame.feet[foot].bottom).collect();
    *bottoms.select_nth_unstable_by(frames.len() / 7, f32::total_cmp).1
}

/// Whether the foot should have stayed where it was in the frame before. One that swings low past a stiller one need not.
fn is_planted(paths: &FootPaths, contacts: &[Vec<bool>], frame: usize, foot: usize, size: f32) -> bool {
    let Some(before) = frame.checked_sub(1) else { return false };
    let is_down = |foot: usize| contacts[before][foot] && contacts[frame][foot];
    let feet = &paths.frames[frame].feet;
    let speed = |distance: f32| distance / size / paths.seconds_for_frame;
    let slip = |foot: usize| speed(feet[foot].slip.length());
    let lift = speed((feet[foot].middle.y - paths.frames[before].feet[foot].middle.y).abs());
    let drifts = slip(foot) < MAX_DRIFT_SPEED && lift < MAX_LIFT_SPEED;
    // One that is still a little higher bears weight too: captured feet are not both level with the floor.
    let is_low = |other: usize| feet[other].bottom < feet[foot].bottom + SUPPORT_HEIGHT * size;
    let mut supports =
        (0..feet.len()).filter(|&other| is_down(other) || is_low(other) && slip(other) < MAX_DRIFT_SPEED);
    is_down(foot) && (drifts || supports.all(|other| slip(foot) <= 1.5 * slip(other) + 0.01))
}

struct Slide {
    /// In metres.
    distance: f32,
    /// In seconds.
    start: f32,
    middle: f32,
    end: f32,
}

fn slide(paths: &FootPaths, foot: usize, run: Range<usize>, size: f32) -> Option<Slide> {
    // The frames of landing and of lifting off are left out.
    let run = run.start + usize::from(run.start > 1)..run.end - usize::from(run.end < paths.frames.len());
    let seconds = run.len() as f32 * paths.seconds_for_frame;
    if seconds < MIN_CONTACT {
        return None;
    }
    let mut offset = Vec3::ZERO;
    let mut distances = Vec::new();
    for frame in &paths.frames[run.clone()] {
        offset += frame.feet[foot].slip;
        distances.push(offset.length());
    }
    let distance = distances.iter().copied().fold(0.0, f32::max);
    let frame_at = |share: f32| run.start + distances.iter().take_while(|&&so_far| so_far < share * distance).count();
    let time = |frame: usize| paths.frames[frame].time;
    let min_slide = if seconds < BRIEF_CONTACT { MIN_BRIEF_SLIDE } else { MIN_SLIDE };
    let (first, last) = (frame_at(0.05), frame_at(0.95));
    // What happens within one frame of the clip, which may fall across two of ours, is a pop.
    let jumps = paths.frames[run.clone()].windows(2).map(|pair| pair[0].feet[foot].slip + pair[1].feet[foot].slip);
    let jump = jumps.map(Vec3::length).fold(0.0, f32::max);
    (distance > min_slide * size && jump < 0.85 * distance).then(|| Slide {
        distance,
        start: time(first - 1),
        middle: time(frame_at(0.5)),
        end: time(last),
    })
}
