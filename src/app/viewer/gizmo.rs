//! The selected joint's axes, with rings to turn it by or arrows to move it by.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, PointerButton, Pos2, Response, Shape};
use glam::{Affine3A, Quat, Vec3};

use super::Viewer;
use super::editing::Stroke;
use super::viewport::Lens;
use crate::import::printable;
use crate::math::Transform;
use crate::skinning::Poser;

/// In points.
const RADIUS: f32 = 60.0;
const REACH: f32 = 7.0;
pub const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(255, 92, 92), Color32::from_rgb(110, 220, 90), Color32::from_rgb(90, 150, 255)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Rotate,
    Move,
}

/// A drag of one handle.
#[derive(Clone, Copy)]
pub struct Grab {
    axis: usize,
    last: Pos2,
    stroke: Stroke,
}

/// A joint as it stands on screen.
pub struct Handles {
    local: Transform,
    /// From the joint's parent to the world.
    parent: Affine3A,
    origin: Vec3,
    pub centre: Pos2,
    /// Where each axis ends.
    tips: [Pos2; 3],
    /// The line that each axis is dragged by.
    pub lines: [Vec<Pos2>; 3],
}

impl Viewer {
    /// Draws the gizmo and follows a drag of it. True while the pointer is the gizmo's.
    pub(super) fn gizmo(&mut self, painter: &Painter, response: &Response, lens: &Lens) -> bool {
        let Some(handles) = self.handles(lens) else { return self.panels.grab.take().is_some() };
        let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
        if response.drag_started_by(PointerButton::Primary) && self.can_edit() {
            self.panels.grab =
                pressed_at.and_then(|last| Some(Grab { axis: handles.axis_at(last)?, last, stroke: Stroke::New }));
        }
        self.panels.grab.take_if(|_| !response.dragged());
        let lit = self.panels.grab.map(|grab| grab.axis).or_else(|| handles.axis_at(response.hover_pos()?));
        let name = self.focus.joint.map_or("", |joint| self.rig().skeleton().name(joint));
        handles.paint(painter, self.panels.tool, lit, name);

        let Some((grab, now)) = self.panels.grab.zip(response.interact_pointer_pos()) else { return false };
        if now != grab.last {
            self.pose_joint(handles.dragged(self.panels.tool, grab, now, lens), grab.stroke);
            self.panels.grab = Some(Grab { last: now, stroke: Stroke::Continued, ..grab });
        }
        true
    }

    pub(super) fn handles(&self, lens: &Lens) -> Option<Handles> {
        let (joint, instance, mut poser) = (self.focus.joint?, self.instance(), Poser::default());
        poser.play(self.rig(), &instance.player, instance.world_from_model);
        let parent = self
            .rig()
            .skeleton()
            .parent(joint)
            .map_or(instance.world_from_model, |parent| poser.world()[parent.index()]);
        let (local, origin) = (poser.pose().locals[joint.index()], poser.world()[joint.index()].translation.into());
        let length = RADIUS * lens.metres_per_point(origin);
        let axes = Vec3::AXES.map(|axis| parent.transform_vector3(local.rotation * axis).normalize_or_zero() * length);
        let centre = lens.project(origin)?;
        let project = |offset: Vec3| lens.project(origin + offset).unwrap_or(centre);
        let line = |axis: usize| match self.panels.tool {
            Tool::Move => vec![project(axes[axis] * 0.2), project(axes[axis])],
            Tool::Rotate => {
                let angles = (0..=48).map(|step| step as f32 / 48.0 * TAU);
                angles
                    .map(|angle| project(axes[(axis + 1) % 3] * angle.cos() + axes[(axis + 2) % 3] * angle.sin()))
                    .collect()
            }
        };
        Some(Handles { local, parent, origin, centre, tips: axes.map(project), lines: [0, 1, 2].map(line) })
    }
}

impl Handles {
    fn axis_at(&self, point: Pos2) -> Option<usize> {
        let to_segment = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            point.distance(
                ends[0] + along * ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0),
            )
        };
        let distances = self.lines.each_ref().map(|line| line.windows(2).map(to_segment).fold(f32::INFINITY, f32::min));
        (0..3).filter(|&axis| distances[axis] < REACH).min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
    }

    fn dragged(&self, tool: Tool, Grab { axis, last, .. }: Grab, now: Pos2, lens: &Lens) -> Transform {
        let in_parent = self.local.rotation * Vec3::AXES[axis];
        let in_world = self.parent.transform_vector3(in_parent);
        match tool {
            Tool::Rotate => {
                // Y points down on screen, so a growing angle is clockwise: a positive turn about an axis that points away.
                let (from, to) = (last - self.centre, now - self.centre);
                let clockwise = (from.x * to.y - from.y * to.x).atan2(from.dot(to));
                let away =
                    in_world.dot(self.origin - lens.camera.eye).signum() * self.parent.matrix3.determinant().signum();
                Transform {
                    rotation: self.local.rotation * Quat::from_axis_angle(Vec3::AXES[axis], clockwise * away),
                    ..self.local
                }
            }
            Tool::Move => {
                let arrow = self.tips[axis] - self.centre;
                let metres = (now - last).dot(arrow) / arrow.length_sq().max(100.0)
                    * RADIUS
                    * lens.metres_per_point(self.origin);
                Transform { translation: self.local.translation + in_parent * metres / in_world.length(), ..self.local }
            }
        }
    }

    fn paint(&self, painter: &Painter, tool: Tool, lit: Option<usize>, name: &str) {
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            let width = if lit == Some(axis) { 4.0 } else { 2.0 };
            painter.add(Shape::line(self.lines[axis].clone(), (width + 2.0, Color32::from_black_alpha(110))));
            painter.add(Shape::line(self.lines[axis].clone(), (width, color)));
            match tool {
                Tool::Rotate => {
                    painter.line_segment([self.centre, self.centre.lerp(self.tips[axis], 0.55)], (1.5, color))
                }
                Tool::Move => painter.circle_filled(self.tips[axis], width + 2.5, color),
            };
        }
        let place = self.centre - egui::vec2(0.0, RADIUS + 8.0);
        for (offset, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            painter.text(
                place + egui::Vec2::splat(offset),
                Align2::CENTER_BOTTOM,
                printable(name),
                FontId::proportional(14.0),
                color,
            );
        }
    }
}
