//! Finds where a clip comes back to a pose.

use std::ops::Range;

use crate::animation::Clip;
use crate::motion::tracks::{FrameGrid, duration_of, holds_still};

/// In seconds. A longer clip is most likely a take of captured motion, even if it ends where it starts.
pub(crate) const MAX_CYCLE: f32 = 10.0;
/// In seconds: how long the two poses must also go on alike.
const LOOK_AHEAD: f32 = 0.08;
/// The pose has come back once its difference is under this share of the largest on the way.
const BACK: f32 = 0.4;
/// In radians, over all joints. A smaller difference is noise.
const MIN_DIFFERENCE: f32 = 0.1;

/// The cycle of a clip that begins at `start`, such as two steps of a walk, in seconds.
///
/// It ends where the joints are next turned and moving as they are there. None if they never are.
///
/// ```
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let walk = &model.clips()[model.find_clip("Walk").ok_or("no such clip")?];
/// let cycle = rigview::motion::find_cycle(walk, 0.0).ok_or("no cycle")?;
/// assert!((cycle.end - walk.duration).abs() < 0.02);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_cycle(clip: &Clip, start: f32) -> Option<Range<f32>> {
    let (duration, grid) = (duration_of(clip), FrameGrid::of(clip));
    // The topmost joint that turns holds the heading, which need not come back.
    let top = clip.nodes.iter().filter(|tracks| !holds_still(&tracks.rotation)).map(|tracks| tracks.node).min();
    let difference = |a: f32, b: f32| {
        let joints = clip.nodes.iter().filter(|tracks| Some(tracks.node) != top);
        let angles = joints.filter_map(|own| Some(own.rotation.sample(a)?.angle_between(own.rotation.sample(b)?)));
        angles.map(|angle| angle * angle).sum::<f32>().sqrt()
    };
    let times = grid.times().filter(|&time| start < time && time <= start + MAX_CYCLE);
    let (mut largest, mut best) = (0f32, None::<(f32, f32)>);
    for time in times {
        let ahead = LOOK_AHEAD.min(duration - time);
        let own = difference(start, time).midpoint(difference(start + ahead, time + ahead));
        largest = largest.max(own);
        match best {
            Some((least, _)) if own > least.midpoint(largest) => break,
            Some((least, _)) if own >= least => {}
            _ if largest > MIN_DIFFERENCE && own < BACK * largest => best = Some((own, time)),
            _ => {}
        }
    }
    best.map(|(_, end)| start..end)
}
