//! The round handle on a hand or foot, which drags it in the plane of the screen.

use egui::{Color32, CursorIcon, PointerButton, Pos2};
use glam::{Affine3A, Vec3};

use super::area::Viewport;
use crate::app::viewer::editor::PoseChange;
use crate::app::viewer::selection::Selected;

/// In points.
const RADIUS: f32 = 10.0;

#[derive(Default)]
pub struct LimbHandle {
    /// Where the pointer last was, during a drag.
    last_pointer: Option<Pos2>,
    /// Its centre in this frame, and whether the pointer has it.
    shown: Option<(Pos2, bool)>,
}

impl LimbHandle {
    pub fn is_dragged(&self) -> bool {
        self.last_pointer.is_some()
    }

    /// Puts the handle on the selected joint, if it `is_offered`, and returns the step that a drag has made.
    pub fn drag(&mut self, viewport: &Viewport, selected: Selected, is_offered: bool) -> Option<PoseChange> {
        let Viewport { response, projection, .. } = viewport;
        self.shown = None;
        let last_pointer = self.last_pointer.take().filter(|_| response.dragged());
        let joint = selected.selection.joint.filter(|_| is_offered)?;
        let position: Vec3 = selected.poser().world()[joint.index()].translation.into();
        let centre = projection.project(position)?;
        let is_on_handle = |point: &Pos2| point.distance(centre) <= RADIUS + 2.0;
        let pressed_at = response.ctx.input(|input| input.pointer.press_origin());
        let grabbed_at = pressed_at.filter(is_on_handle).filter(|_| response.drag_started_by(PointerButton::Primary));
        let from = last_pointer.or(grabbed_at);

        self.shown = Some((centre, from.is_some() || response.hover_pos().as_ref().is_some_and(is_on_handle)));

        let (from, to) = (from?, response.interact_pointer_pos()?);
        self.last_pointer = Some(to);
        let metres = (to - from) * projection.metres_per_point(position);
        let step = projection.camera.axes() * Vec3::new(metres.x, -metres.y, 0.0);
        (to != from).then(|| step_in_model(selected, step))
    }

    pub fn paint(&self, viewport: &Viewport) {
        let Some((centre, is_active)) = self.shown else { return };
        if is_active {
            viewport.response.ctx.set_cursor_icon(CursorIcon::Move);
        }
        let fill = Color32::from_white_alpha(if is_active { 220 } else { 110 });
        viewport.painter.circle_stroke(centre, RADIUS, (4.0, Color32::from_black_alpha(160)));
        viewport.painter.circle(centre, RADIUS, fill, (2.0, Color32::WHITE));
    }

    /// Makes a translation by the gizmo's arrows into a step of the limb's end.
    pub fn through_ik(change: PoseChange, selected: Selected) -> PoseChange {
        let PoseChange::Translation(joint, translation) = change else { return change };
        let poser = selected.poser();
        let parent = selected.model().skeleton().parent(joint);
        let world_from_parent = parent.map_or(selected.instance().world_from_model, |node| poser.world()[node.index()]);
        let step = translation - poser.pose().locals[joint.index()].translation;
        step_in_model(selected, world_from_parent.transform_vector3(step))
    }
}

fn step_in_model(selected: Selected, step_in_world: Vec3) -> PoseChange {
    let model_from_world: Affine3A = selected.instance().world_from_model.inverse();
    PoseChange::LimbStep(model_from_world.transform_vector3(step_in_world))
}
