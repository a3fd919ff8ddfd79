//! Samples a clip for the checks of feet and floor, at one rate whatever the clip's own.

use std::ops::Range;

use glam::Vec3;

use super::body::Body;
use super::feet::{Feet, Foot};
use crate::animation::{Clip, NodeId};
use crate::motion::MAX_FRAMES;
use crate::skinning::Poser;

/// Frames in a second. A clip of more than [`MAX_FRAMES`] is sampled more thinly.
const RATE: f32 = 30.0;
/// In body sizes. Only the skin this near to a foot's lowest point can touch the ground.
const TOUCH_HEIGHT: f32 = 0.02;

pub(super) struct FootPaths {
    /// At least one.
    pub frames: Vec<Frame>,
    pub seconds_for_frame: f32,
}

/// In metres, upright.
pub(super) struct Frame {
    pub time: f32,
    pub centre: Vec3,
    /// With its height. The bones of a humanoid count, and the drawn nodes of an animal.
    pub lowest_joint: (NodeId, f32),
    pub feet: Vec<FootFrame>,
}

pub(super) struct FootFrame {
    /// The mean of its points.
    pub middle: Vec3,
    /// The height of its lowest point.
    pub bottom: f32,
    /// The median height of its sole, if that is known.
    pub sole: Option<f32>,
    /// How far the stillest of its low points has moved along the ground since the frame before.
    /// A foot that rolls or pivots has one that stays.
    pub slip: Vec3,
}

impl FootPaths {
    pub fn new(body: &Body, feet: &Feet, clip: &Clip) -> Self {
        let steps = ((clip.duration * RATE).round() as usize).min(MAX_FRAMES);
        let seconds_for_frame = clip.duration / steps.max(1) as f32;
        let joints = body_joints(body, feet);
        let mut poser = Poser::default();
        let mut previous: Option<Vec<Vec<Vec3>>> = None;
        let mut frames = Vec::new();
        for step in 0..=steps {
            let time = step as f32 * seconds_for_frame;
            body.pose(clip, time, &mut poser);
            let points: Vec<_> = feet.feet.iter().map(|foot| foot.positions(&poser)).collect();
            let before = previous.as_ref().unwrap_or(&points);
            let foot_frame = |(index, foot): (usize, &Foot)| {
                let touch_height = if foot.has_skin() { TOUCH_HEIGHT * body.size } else { f32::MAX };
                FootFrame::new(&before[index], &points[index], foot.sole_count, touch_height)
            };
            let heights = joints.iter().map(|&joint| (joint, poser.world()[joint.index()].translation.y));
            frames.push(Frame {
                time,
                centre: body.centre(poser.world()),
                lowest_joint: heights.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((feet.feet[0].ankle, f32::MAX)),
                feet: feet.feet.iter().enumerate().map(foot_frame).collect(),
            });
            previous = Some(points);
        }
        Self { frames, seconds_for_frame }
    }
}

impl FootFrame {
    fn new(before: &[Vec3], points: &[Vec3], sole_count: usize, touch_height: f32) -> Self {
        let bottom = points.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let mut sole: Vec<f32> = points[..sole_count].iter().map(|point| point.y).collect();
        sole.sort_by(f32::total_cmp);
        let touching = points.iter().zip(before).filter(|(point, _)| point.y - bottom <= touch_height);
        let slips = touching.map(|(point, before)| (point - before).with_y(0.0));
        Self {
            middle: points.iter().sum::<Vec3>() / points.len() as f32,
            bottom,
            sole: sole.get(sole_count / 2).copied(),
            slip: slips.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default(),
        }
    }
}

/// Those that lie inside the body. A root on the ground, a prop and a cape's chain may all go below the floor.
fn body_joints(body: &Body, feet: &Feet) -> Vec<NodeId> {
    let candidates: Vec<NodeId> = match &body.humanoid {
        Some(humanoid) => humanoid.bones().map(|(_, joint)| joint).collect(),
        None => body.drawn_nodes().filter(|node| body.model.joints().binary_search(node).is_ok()).collect(),
    };
    let rests_on_floor = |joint: NodeId| (body.rest_position(joint).y - feet.floor).abs() < 0.01 * body.size;
    let is_root = |joint: NodeId| feet.feet.iter().all(|foot| body.model.skeleton().is_within(foot.ankle, joint));
    let is_bare_humanoid = body.humanoid.is_some() && body.model.meshes().is_empty();
    let lowest_vertex = body.rest_vertices.iter().flatten().map(|vertex| vertex.y).reduce(f32::min);
    let is_below_skin = |joint: NodeId| lowest_vertex.is_some_and(|lowest| body.rest_position(joint).y < lowest);
    let is_outside = |joint: NodeId| is_below_skin(joint) || rests_on_floor(joint) && is_root(joint);
    candidates.into_iter().filter(|&joint| is_bare_humanoid || !is_outside(joint)).collect()
}

/// The runs of consecutive indices below `count` that pass the test.
pub(super) fn runs(count: usize, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| test(index)) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
