//! Paints the paths of joints through the clip, with a dot for each frame.

use std::ops::Range;

use egui::{Color32, Pos2};

use crate::animation::{HumanBone, NodeId, Side};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::theme::{AFTER_COLOR, BEFORE_COLOR};
use crate::app::viewer::viewport::Viewport;
use crate::motion::Humanoid;

/// In seconds. The trail of a longer clip would be a tangle.
const MAX_SPAN: f32 = 3.0;
const MAX_DOTS: f64 = 600.0;

/// Of the selected joint or, with none selected, of a humanoid's hands, feet and head.
pub fn paint(viewport: &Viewport, selected: Selected, humanoid: Option<&Humanoid>, frame_rate: f64) {
    let Some(clip) = selected.clip() else { return };
    let joints = match selected.selection.joint {
        Some(joint) => vec![joint],
        None => humanoid.map_or_else(Vec::new, extremities),
    };
    let now = selected.time();
    let times = frame_times(selected.selection.range().unwrap_or_else(|| span_around(now, clip.duration)), frame_rate);
    let color = |index: usize| if times[index] <= now + 1e-4 { BEFORE_COLOR } else { AFTER_COLOR };
    for trail in selected.actor.joint_trails(selected.selection.instance, &joints, &times) {
        let project = |&position| viewport.projection.project(position);
        let points: Vec<Option<Pos2>> = trail.iter().map(project).collect();
        let segments = || (1..points.len()).filter_map(|end| Some((end, [points[end - 1]?, points[end]?])));
        // A dark edge keeps the line visible on skin of any colour.
        for (_, ends) in segments() {
            viewport.painter.line_segment(ends, (3.5, Color32::from_black_alpha(110)));
        }
        for (end, ends) in segments() {
            viewport.painter.line_segment(ends, (1.5, color(end)));
        }
        for (index, point) in points.iter().enumerate() {
            if let Some(point) = point {
                viewport.painter.circle_filled(*point, 2.0, color(index));
            }
        }
    }
}

fn extremities(humanoid: &Humanoid) -> Vec<NodeId> {
    let limbs = Side::BOTH.into_iter().flat_map(|side| [HumanBone::Hand(side), HumanBone::Foot(side)]);
    limbs.chain([HumanBone::Head]).filter_map(|bone| humanoid.joint(bone)).collect()
}

fn span_around(time: f32, duration: f32) -> Range<f32> {
    let start = (time - MAX_SPAN / 2.0).min(duration - MAX_SPAN).max(0.0);
    start..(start + MAX_SPAN).min(duration)
}

/// The frames in `span`, counted from the clip's start so that the dots hold still as the span moves.
fn frame_times(span: Range<f32>, frame_rate: f64) -> Vec<f32> {
    let frames_per_dot = (f64::from(span.end - span.start) * frame_rate / MAX_DOTS).ceil().max(1.0);
    let rate = frame_rate / frames_per_dot;
    let [first, last] = [span.start, span.end].map(|time| (f64::from(time) * rate).round() as u64);
    (first..=last).map(|dot| (dot as f64 / rate) as f32).collect()
}
