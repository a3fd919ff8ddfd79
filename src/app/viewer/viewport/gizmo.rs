//! The transform gizmo on the selected joint: rings that rotate it, or arrows that translate it.

use std::f32::consts::TAU;

use egui::{Align2, Color32, FontId, Painter, PointerButton, Pos2, Shape};
use glam::{Affine3A, Quat, Vec3};

use super::area::Viewport;
use super::projection::Projection;
use crate::animation::NodeId;
use crate::app::viewer::editor::PoseChange;
use crate::app::viewer::selection::Selected;
use crate::app::viewer::theme::AXIS_COLORS;
use crate::math::Transform;
use crate::message::printable;

/// In points.
const RADIUS: f32 = 60.0;
/// How near to a handle the pointer counts as on it, in points.
const HIT_DISTANCE: f32 = 7.0;
const RING_SEGMENTS: u8 = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum GizmoMode {
    #[default]
    Rotate,
    Translate,
}

#[derive(Clone, Copy)]
struct Drag {
    axis: usize,
    last_pointer: Pos2,
}

#[derive(Default)]
pub struct Gizmo {
    pub mode: GizmoMode,
    drag: Option<Drag>,
}

impl Gizmo {
    pub fn is_dragged(&self) -> bool {
        self.drag.is_some()
    }

    /// Paints the gizmo, and returns the change that a drag has made in this frame.
    pub fn show(&mut self, viewport: &Viewport, selected: Selected, can_edit: bool) -> Option<PoseChange> {
        let Viewport { response, painter, projection } = viewport;
        let Some(handles) = Handles::new(selected, self.mode, projection) else {
            self.drag = None;
            return None;
        };
        if !response.dragged() {
            self.drag = None;
        } else if can_edit && response.drag_started_by(PointerButton::Primary) {
            let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
            self.drag = pressed_at.and_then(|point| Some(Drag { axis: handles.axis_at(point)?, last_pointer: point }));
        }
        let hovered_axis = response.hover_pos().and_then(|point| handles.axis_at(point));
        handles.paint(painter, self.drag.map(|drag| drag.axis).or(hovered_axis));
        handles.paint_name(painter, selected.joint_name().unwrap_or_default());

        let drag = self.drag.as_mut()?;
        let to = response.interact_pointer_pos().filter(|&point| point != drag.last_pointer)?;
        let from = std::mem::replace(&mut drag.last_pointer, to);
        Some(match self.mode {
            GizmoMode::Rotate => handles.rotate(drag.axis, from, to, projection),
            GizmoMode::Translate => handles.translate(drag.axis, from, to, projection),
        })
    }
}

/// The gizmo's geometry on screen, for one frame.
pub struct Handles {
    mode: GizmoMode,
    joint: NodeId,
    local: Transform,
    world_from_parent: Affine3A,
    /// The joint's world position.
    origin: Vec3,
    centre: Pos2,
    /// Where each axis ends.
    tips: [Pos2; 3],
    /// For each axis, the line that it is dragged by.
    pub polylines: [Vec<Pos2>; 3],
}

impl Handles {
    /// None if no joint is selected, or it is behind the camera.
    pub fn new(selected: Selected, mode: GizmoMode, projection: &Projection) -> Option<Self> {
        let joint = selected.selection.joint?;
        let poser = selected.poser();
        let world_from_parent = match selected.model().skeleton().parent(joint) {
            Some(parent) => poser.world()[parent.index()],
            None => selected.instance().world_from_model,
        };
        let local = poser.pose().locals[joint.index()];
        let origin = poser.world()[joint.index()].translation.into();
        let centre = projection.project(origin)?;

        let length = RADIUS * projection.metres_per_point(origin);
        let world_axis = |axis: Vec3| world_from_parent.transform_vector3(local.rotation * axis).normalize_or_zero();
        let axes = Vec3::AXES.map(|axis| world_axis(axis) * length);
        let project = |offset: Vec3| projection.project(origin + offset).unwrap_or(centre);
        let ring_point = |axis: usize, segment: u8| {
            let angle = f32::from(segment) / f32::from(RING_SEGMENTS) * TAU;
            project(axes[(axis + 1) % 3] * angle.cos() + axes[(axis + 2) % 3] * angle.sin())
        };
        let polylines = [0, 1, 2].map(|axis| match mode {
            GizmoMode::Translate => vec![project(axes[axis] * 0.2), project(axes[axis])],
            GizmoMode::Rotate => (0..=RING_SEGMENTS).map(|segment| ring_point(axis, segment)).collect(),
        });
        Some(Self { mode, joint, local, world_from_parent, origin, centre, tips: axes.map(project), polylines })
    }

    /// The axis whose handle is under `point`.
    fn axis_at(&self, point: Pos2) -> Option<usize> {
        let distances = self.polylines.each_ref().map(|line| distance_to_polyline(point, line));
        (0..3).filter(|&axis| distances[axis] < HIT_DISTANCE).min_by(|&a, &b| distances[a].total_cmp(&distances[b]))
    }

    fn rotate(&self, axis: usize, from: Pos2, to: Pos2, projection: &Projection) -> PoseChange {
        // Y points down on screen, so a growing angle is clockwise: a positive rotation about an axis that points away.
        let (from, to) = (from - self.centre, to - self.centre);
        let clockwise = (from.x * to.y - from.y * to.x).atan2(from.dot(to));
        let axis_in_world = self.world_from_parent.transform_vector3(self.local.rotation * Vec3::AXES[axis]);
        let points_away = axis_in_world.dot(projection.line_of_sight(self.origin)).signum();
        let handedness = self.world_from_parent.matrix3.determinant().signum();
        let step = Quat::from_axis_angle(Vec3::AXES[axis], clockwise * points_away * handedness);
        PoseChange::Rotation(self.joint, (self.local.rotation * step).normalize())
    }

    fn translate(&self, axis: usize, from: Pos2, to: Pos2, projection: &Projection) -> PoseChange {
        // An arrow that points at the camera counts as 10 points long, so that the joint does not leap.
        let arrow = self.tips[axis] - self.centre;
        let arrow_lengths = (to - from).dot(arrow) / arrow.length_sq().max(100.0);
        let metres = arrow_lengths * RADIUS * projection.metres_per_point(self.origin);
        let axis_in_parent = self.local.rotation * Vec3::AXES[axis];
        let parent_scale = self.world_from_parent.transform_vector3(axis_in_parent).length();
        PoseChange::Translation(self.joint, self.local.translation + axis_in_parent * metres / parent_scale)
    }

    fn paint(&self, painter: &Painter, highlighted_axis: Option<usize>) {
        for (axis, color) in AXIS_COLORS.into_iter().enumerate() {
            let width = if highlighted_axis == Some(axis) { 4.0 } else { 2.0 };
            painter.add(Shape::line(self.polylines[axis].clone(), (width + 2.0, Color32::from_black_alpha(110))));
            painter.add(Shape::line(self.polylines[axis].clone(), (width, color)));
            let tip = self.tips[axis];
            match self.mode {
                GizmoMode::Rotate => painter.line_segment([self.centre, self.centre.lerp(tip, 0.55)], (1.5, color)),
                GizmoMode::Translate => painter.circle_filled(tip, width + 2.5, color),
            };
        }
    }

    fn paint_name(&self, painter: &Painter, name: &str) {
        let position = self.centre - egui::vec2(0.0, RADIUS + 8.0);
        let shadow_position = position + egui::Vec2::splat(1.0);
        for (position, color) in [(shadow_position, Color32::BLACK), (position, Color32::WHITE)] {
            painter.text(position, Align2::CENTER_BOTTOM, printable(name), FontId::proportional(14.0), color);
        }
    }
}

fn distance_to_polyline(point: Pos2, line: &[Pos2]) -> f32 {
    let distance_to_segment = |ends: &[Pos2]| {
        let segment = ends[1] - ends[0];
        let fraction = (point - ends[0]).dot(segment) / segment.length_sq().max(1e-6);
        point.distance(ends[0] + segment * fraction.clamp(0.0, 1.0))
    };
    line.windows(2).map(distance_to_segment).fold(f32::INFINITY, f32::min)
}
