//! The scene's part of the window: orbiting, panning, zooming, following and clicking.

use egui::{Color32, Painter, PointerButton, Pos2, Rect, Sense, Shape, Ui};
use glam::{Mat4, Vec2, Vec3, Vec3A};

use super::picking::{self, Pick};
use super::{Focus, Viewer};
use crate::math::Bounds;
use crate::scene::Camera;
use crate::skinning::Poser;

/// Radians for each point that the pointer moves.
const ORBIT_RATE: f32 = 0.008;
const ZOOM_RATE: f32 = 0.003;

/// Between the world and the window's points.
pub struct Lens {
    pub camera: Camera,
    rect: Rect,
    clip_from_world: Mat4,
}

impl Lens {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        Self { camera, rect, clip_from_world: camera.clip_from_world(rect.aspect_ratio()) }
    }

    /// None behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        (clip.w > 0.0).then(|| self.rect.center() + egui::vec2(clip.x, clip.y) / clip.w * self.rect.size() / 2.0)
    }

    pub fn ray(&self, point: Pos2) -> Vec3 {
        let clip = (point - self.rect.center()) / self.rect.size() * 2.0;
        self.camera.ray(Vec2::new(clip.x, clip.y), self.rect.aspect_ratio())
    }

    /// The length that one point on screen covers at `place`.
    pub fn metres_per_point(&self, place: Vec3) -> f32 {
        (self.clip_from_world * place.extend(1.0)).w * 2.0 * self.camera.tan_half_fov() / self.rect.height()
    }
}

impl Viewer {
    /// Moves the camera to see everything, and keeps it so until the user moves it.
    pub(super) fn frame(&mut self) {
        self.show.frame(self.view_size);
        (self.keeps_frame, self.following, self.framed) = (true, None, self.show.scene.bounds());
    }

    /// After a change of clip. The camera holds still unless the scene has outgrown its frame.
    pub(super) fn keep_in_frame(&mut self) {
        let room = self.framed.grown(self.framed.diagonal() * 0.04);
        if self.keeps_frame && room.union(self.show.scene.bounds()) != room {
            self.frame();
        }
    }

    /// Starts by closing in on the focus.
    pub(super) fn toggle_following(&mut self) {
        if self.following.take().is_none() {
            let (instance, centre) = (self.instance(), self.centre_of_focus());
            let vertices = self.actor().deformer().deformed(&self.actor().baked_rig().palette(instance));
            let points = vertices.iter().map(|vertex| vertex.position).chain(self.joint_positions());
            let bounds: Bounds = points.collect();
            let aspect = self.view_size.x as f32 / self.view_size.y as f32;
            self.show.scene.camera.frame(&bounds.grown(bounds.diagonal() * 0.1).corners(), aspect);
            (self.following, self.keeps_frame) = (Some(centre), false);
        }
    }

    pub(super) fn viewport(&mut self, ui: &mut Ui, rect: Rect) {
        if let Some(last) = self.following {
            let centre = self.centre_of_focus();
            self.show.scene.camera.shift(centre - last);
            self.following = Some(centre);
        }
        let response = ui.interact(rect, egui::Id::unique("viewport"), Sense::CLICK | Sense::DRAG);
        let lens = Lens::new(self.show.scene.camera, rect);
        self.mark_picked(&ui.painter_at(rect), &lens);
        if self.gizmo(&ui.painter_at(rect), &response, &lens) {
            return;
        }
        if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.click(picking::pick(&self.show.scene, &lens, point, self.show.options.joints));
        }

        let (shift, scroll, pinch) =
            ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
        let (drag, camera) =
            (Vec2::new(-response.drag_delta().x, response.drag_delta().y), &mut self.show.scene.camera);
        if drag != Vec2::ZERO {
            if response.dragged_by(PointerButton::Primary) && !shift {
                camera.orbit(drag * ORBIT_RATE)
            } else {
                camera.pan(drag / rect.height())
            }
        }
        if response.hovered() && (scroll != 0.0 || pinch != 1.0) {
            camera.zoom((-scroll * ZOOM_RATE).exp() / pinch);
        }
        self.keeps_frame &= *camera == lens.camera;
    }

    /// An arrow over the instance that was clicked, where there are others to tell it from.
    fn mark_picked(&self, painter: &Painter, lens: &Lens) {
        if self.focus.picked && self.panels.visible && (self.actor().instances.len() > 1 || self.documents.len() > 1) {
            let top = self.centre_of_focus().with_y(self.actor().bounds_of(self.instance()).max.y);
            let corners = lens
                .project(top)
                .map(|top| [(0.0, -5.0), (-7.0, -17.0), (7.0, -17.0)].map(|corner| top + corner.into()));
            painter.extend(
                corners.map(|corners| Shape::convex_polygon(corners.into(), Color32::WHITE, (1.0, Color32::BLACK))),
            );
        }
    }

    fn click(&mut self, pick: Option<Pick>) {
        self.focus = match pick {
            Some(Pick { actor, instance, joint }) => Focus { actor, instance, picked: true, joint },
            None => Focus { picked: false, joint: None, ..self.focus },
        };
        self.panels.reveal_joint = true;
    }

    fn joint_positions(&self) -> Vec<Vec3> {
        let (mut poser, instance) = (Poser::default(), self.instance());
        poser.play(self.rig(), &instance.player, instance.world_from_model);
        let nodes = self.rig().joints().iter().copied().chain(self.rig().slots().iter().map(|slot| slot.node));
        nodes.map(|node| poser.world()[node.index()].translation).map(Vec3A::into).collect()
    }

    /// On the floor, so that the camera does not bob with each step.
    fn centre_of_focus(&self) -> Vec3 {
        let positions = self.joint_positions();
        Some(positions.iter().sum::<Vec3>().with_y(0.0) / positions.len() as f32)
            .filter(|centre| centre.is_finite())
            .unwrap_or_default()
    }
}
