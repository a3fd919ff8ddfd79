//! Finds when each foot is on the ground, in a clip that travels or in one that walks in place.

use std::ops::Range;

use glam::Vec3;

use crate::motion::rig::percentile;

/// In legs, and legs a second. A foot in contact may already be rolling off its toes.
const CONTACT_HEIGHT: f32 = 0.2;
const CONTACT_SPEED: f32 = 0.55;
/// A foot this slow is planted at any height, as on a stair.
pub(crate) const PLANTED_SPEED: f32 = 0.16;
/// In seconds: the span over which speed is measured, and the shortest contact or gap.
const SPEED_SPAN: f32 = 1.0 / 15.0;
const MIN_DURATION: f32 = 0.06;

pub(crate) struct FootContacts {
    /// For each foot, the frames in which it is on the ground.
    pub contacts: [Vec<Range<usize>>; 2],
    /// For each foot and frame, in legs a second.
    pub speeds: [Vec<f32>; 2],
}

impl FootContacts {
    /// `ankles` are in legs, with a height of zero where they stand.
    pub fn find(ankles: &[Vec<Vec3>; 2], rate: f32) -> Self {
        let velocities = ankles.each_ref().map(|path| velocities(path, rate));
        let ground = ground_velocity(ankles, &velocities);
        let speeds =
            velocities.each_ref().map(|velocities| velocities.iter().map(|velocity| velocity.length()).collect());
        let contacts = [0, 1].map(|foot| {
            let touches = |frame: usize| {
                let speed = (velocities[foot][frame] - ground).length();
                speed < PLANTED_SPEED
                    || speed < CONTACT_SPEED.max(0.3 * ground.length()) && ankles[foot][frame].y < CONTACT_HEIGHT
            };
            runs(0..ankles[foot].len(), touches, rate)
        });
        Self { contacts, speeds }
    }
}

fn velocities(path: &[Vec3], rate: f32) -> Vec<Vec3> {
    let radius = ((SPEED_SPAN * rate / 2.0).round() as usize).max(1);
    let velocity = |frame: usize| {
        let (before, after) = (frame.saturating_sub(radius), (frame + radius).min(path.len() - 1));
        (path[after] - path[before]) * rate / (after - before).max(1) as f32
    };
    (0..path.len()).map(velocity).collect()
}

/// In a walk in place the ground runs by, and takes the lower foot with it.
fn ground_velocity(ankles: &[Vec<Vec3>; 2], velocities: &[Vec<Vec3>; 2]) -> Vec3 {
    let lower = |frame: usize| usize::from(ankles[1][frame].y < ankles[0][frame].y);
    let grounded = || (0..ankles[0].len()).filter(|&frame| ankles[lower(frame)][frame].y < 0.04);
    let median =
        |axis: usize| percentile(grounded().map(|frame| velocities[lower(frame)][frame][axis]), 0.5).unwrap_or(0.0);
    let velocity = Vec3::new(median(0), 0.0, median(2));
    if velocity.length() > 1.5 * PLANTED_SPEED { velocity } else { Vec3::ZERO }
}

/// The runs of frames that pass the test, with brief gaps closed and brief runs left out.
pub(crate) fn runs(frames: Range<usize>, test: impl Fn(usize) -> bool, rate: f32) -> Vec<Range<usize>> {
    let shortest = ((MIN_DURATION * rate).round() as usize).min(frames.len());
    let mut runs: Vec<Range<usize>> = Vec::new();
    for frame in frames.filter(|&frame| test(frame)) {
        match runs.last_mut() {
            Some(run) if frame - run.end < shortest.max(1) => run.end = frame + 1,
            _ => runs.push(frame..frame + 1),
        }
    }
    runs.retain(|run| run.len() >= shortest);
    runs
}
