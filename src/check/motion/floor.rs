//! Finds floor penetration: a sole or a joint below the floor.
//!
//! The tip of a shoe, a cape or a weapon dips through the floor in much good work, and is passed over.

use super::body::Body;
use super::clip_name::is_airborne;
use super::feet::Feet;
use super::finding::{Fault, Size};
use super::foot_paths::{FootPaths, Frame, runs};
use crate::animation::NodeId;
use crate::model::Code;

// In body sizes.
/// For the middle of a sole.
const MIN_SOLE_DEPTH: f32 = 0.017;
/// For an ankle, or a joint under skin. The body reaches lower still.
const MIN_JOINT_DEPTH: f32 = 0.012;
/// For any other joint of a bare skeleton. In captured motion, the toes' joints are at about the floor's level.
const MIN_BARE_DEPTH: f32 = 0.025;
/// In seconds. Two dips this near together are one, such as the steps of a walk that is too low.
const MAX_PAUSE: f32 = 0.5;

pub(super) fn find(body: &Body, feet: &Feet, paths: &FootPaths, clip_name: &str) -> Vec<Fault> {
    if is_airborne(clip_name) {
        return Vec::new();
    }
    let depths: Vec<_> = paths.frames.iter().map(|frame| deepest(body, feet, frame)).collect();
    let time = |frame: usize| paths.frames[frame].time;
    let mut dips = runs(depths.len(), |frame| depths[frame].is_some());
    dips.dedup_by(|next, dip| {
        let is_same = time(next.start) - time(dip.end - 1) < MAX_PAUSE;
        dip.end = if is_same { next.end } else { dip.end };
        is_same
    });
    let fault = |dip: std::ops::Range<usize>| {
        let (start, end) = (time(dip.start), time(dip.end - 1));
        let below = dip.filter_map(|frame| Some((frame, depths[frame]?)));
        let (frame, (joint, depth)) = below.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))?;
        let size = Size::from_metres(depth);
        let mut message = format!("it is {size} below the floor");
        if feet.floor.abs() > 0.01 * body.size {
            message += &format!(", which is taken to be at {:.3} m", feet.floor);
        }
        if end > start {
            message += &format!(" (from {start:.2} to {end:.2} s)");
        }
        Some(Fault { code: Code::FloorPenetration, joint, time: time(frame), size, severity: depth, message })
    };
    dips.into_iter().filter_map(fault).collect()
}

/// What is furthest below the floor, and by how many metres, if anything is too far.
fn deepest(body: &Body, feet: &Feet, frame: &Frame) -> Option<(NodeId, f32)> {
    let is_below = |height: f32, min_depth: f32| feet.floor - height > min_depth * body.size;
    let (joint, height) = frame.lowest_joint;
    let is_ankle = body.humanoid.is_some() && feet.feet.iter().any(|foot| foot.ankle == joint);
    let min_depth = if body.model.meshes().is_empty() && !is_ankle { MIN_BARE_DEPTH } else { MIN_JOINT_DEPTH };
    let sunk_joint = is_below(height, min_depth).then_some((joint, height));
    let is_sunk = |index: &usize| {
        let holds_joint = || sunk_joint.is_some() && body.model.skeleton().is_within(joint, feet.feet[*index].ankle);
        frame.feet[*index].sole.is_some_and(|sole| is_below(sole, MIN_SOLE_DEPTH)) || holds_joint()
    };
    let sunk_feet =
        (0..feet.feet.len()).filter(is_sunk).map(|index| (feet.feet[index].ankle, frame.feet[index].bottom));
    let (joint, height) = sunk_feet.chain(sunk_joint).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((joint, feet.floor - height))
}
