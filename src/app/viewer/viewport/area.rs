//! The scene's part of the window, as an area to click in and to paint over.

use egui::{Color32, Id, Painter, Rect, Response, Sense, Shape, Ui};

use super::picking::{self, Pick};
use super::projection::Projection;
use crate::app::viewer::selection::{Selected, Selection};
use crate::render::{RenderOptions, Weights};
use crate::scene::Scene;

/// Lasts for one frame.
pub struct Viewport {
    pub response: Response,
    pub painter: Painter,
    pub projection: Projection,
}

impl Viewport {
    pub fn new(ui: &Ui, rect: Rect, scene: &Scene) -> Self {
        Self {
            response: ui.interact(rect, Id::unique("viewport"), Sense::CLICK | Sense::DRAG),
            painter: ui.painter_at(rect),
            projection: Projection::new(scene, rect),
        }
    }

    /// What is to be selected, if there was a click. One on the background deselects.
    pub fn click(&self, scene: &Scene, current: Selection, options: &RenderOptions) -> Option<Pick> {
        let point = self.response.interact_pointer_pos().filter(|_| self.response.clicked())?;
        let background = Pick { selection: Selection { is_picked: false, joint: None, ..current }, vertex: None };
        let mut pick = picking::pick(scene, &self.projection, point, options.joints).unwrap_or(background);
        if pick.selection.actor == current.actor {
            pick.selection.clip_range = current.clip_range;
            // A joint's heat map stays while its numbers are read off.
            if pick.vertex.is_some() && options.weights == Weights::Selected {
                pick.selection.joint = current.joint;
            }
        }
        Some(pick)
    }

    /// Seen edge-on without perspective, the floor would not show at all.
    pub fn mark_floor(&self, scene: &Scene) {
        let is_edge_on = self.projection.is_orthographic() && scene.camera.axes().z_axis.y.abs() < 1e-3;
        if let Some(point) =
            scene.ground.filter(|_| is_edge_on).and_then(|ground| self.projection.project(ground.centre))
        {
            self.painter.hline(self.response.rect.x_range(), point.y, (1.0, Color32::from_gray(140)));
        }
    }

    /// Paints an arrow over the instance that was clicked, if there are others to tell it from.
    pub fn mark_picked(&self, scene: &Scene, selected: Selected) {
        let has_others = scene.actors.len() > 1 || selected.actor.instances.len() > 1;
        if !selected.selection.is_picked || !has_others {
            return;
        }
        let top = selected.floor_centre().with_y(selected.actor.instance_bounds(selected.selection.instance).max.y);
        let Some(top) = self.projection.project(top) else { return };
        let corners = [(0.0, -5.0), (-7.0, -17.0), (7.0, -17.0)].map(|offset| top + offset.into());
        self.painter.add(Shape::convex_polygon(corners.into(), Color32::WHITE, (1.0, Color32::BLACK)));
    }
}
