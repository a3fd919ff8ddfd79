//! Marks where and when each foot is on the ground: on the floor, and on the timeline.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape};
use glam::{Vec2, Vec3};

use crate::animation::{Clip, HumanBone};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::viewport::Viewport;
use crate::model::Model;
use crate::motion::{Contact, Humanoid, foot_contacts, joint_trails};

/// For the left foot and the right.
pub const COLORS: [Color32; 2] = [Color32::from_rgb(80, 225, 150), Color32::from_rgb(240, 120, 220)];
/// The height of one foot's bar on the timeline, in points.
const BAR_HEIGHT: f32 = 3.0;
/// A mark's radius, as a share of the shin's length.
const MARK_RADIUS: f32 = 0.25;
const MARK_SEGMENTS: u8 = 24;
const PATH_SEGMENTS: u8 = 8;
/// Contacts further than this from the playhead, in seconds, are not marked on the floor.
const MAX_TIME_AWAY: f32 = 4.0;

/// A contact, with the path of the ankle during it in model space. That is a point unless the foot slides.
pub struct Footfall {
    pub contact: Contact,
    path: Vec<Vec3>,
}

pub fn footfalls(model: &Model, humanoid: &Humanoid, clip: &Clip) -> Vec<Footfall> {
    let footfall = |contact: Contact| {
        let foot = humanoid.joint(HumanBone::Foot(contact.side))?;
        let (start, end) = contact.times.clone().into_inner();
        let times = (0..=PATH_SEGMENTS).map(|step| start + (end - start) * f32::from(step) / f32::from(PATH_SEGMENTS));
        Some(Footfall { path: joint_trails(model, clip, &[foot], times).pop()?, contact })
    };
    foot_contacts(model, humanoid, clip).into_iter().filter_map(footfall).collect()
}

/// A ring where each foot lands, a line as far as it slides, and a disc under a foot that is down now.
pub fn paint_on_floor(
    viewport: &Viewport,
    floor: f32,
    selected: Selected,
    humanoid: &Humanoid,
    footfalls: &[Footfall],
) {
    if footfalls.is_empty() {
        return;
    }
    let (poser, now) = (selected.poser(), selected.time());
    let position = |bone| humanoid.joint(bone).map(|joint| Vec3::from(poser.world()[joint.index()].translation));
    let world_from_model = selected.instance().world_from_model;
    let project = |position: Vec3| viewport.projection.project(position.with_y(floor));
    for Footfall { contact: Contact { side, times }, path } in footfalls {
        let (Some(knee), Some(ankle)) = (position(HumanBone::LowerLeg(*side)), position(HumanBone::Foot(*side))) else {
            continue;
        };
        if (now - now.clamp(*times.start(), *times.end())).abs() > MAX_TIME_AWAY {
            continue;
        }
        let ring = |centre: Vec3| -> Vec<Pos2> {
            let rim = |segment| Vec2::from_angle(f32::from(segment) / f32::from(MARK_SEGMENTS) * TAU);
            let offsets = (0..MARK_SEGMENTS).map(|segment| rim(segment) * MARK_RADIUS * knee.distance(ankle));
            offsets.filter_map(|offset| project(centre + Vec3::new(offset.x, 0.0, offset.y))).collect()
        };
        let color = COLORS[*side as usize];
        let path: Vec<Vec3> = path.iter().map(|&position| world_from_model.transform_point3(position)).collect();
        viewport.painter.add(Shape::closed_line(ring(path[0]), (1.5, color)));
        viewport.painter.add(Shape::line(path.into_iter().filter_map(project).collect(), (1.5, color)));
        if times.contains(&now) {
            viewport.painter.add(Shape::convex_polygon(ring(ankle), color.gamma_multiply(0.4), (2.5, color)));
        }
    }
}

/// Two rows of bars along the bottom of `lane`, the left foot's above the right's. `x` gives the place of a time.
pub fn paint_on_timeline(painter: &Painter, lane: Rect, footfalls: &[Footfall], x: impl Fn(f32) -> f32) {
    for Footfall { contact: Contact { side, times }, .. } in footfalls {
        let top = lane.bottom() - BAR_HEIGHT * (2 - *side as u8) as f32;
        let bar = Rect::from_x_y_ranges(x(*times.start())..=x(*times.end()), top..=top + BAR_HEIGHT);
        painter.rect_filled(bar.expand2(egui::vec2(0.5, 0.0)), 0.0, COLORS[*side as usize]);
    }
}
