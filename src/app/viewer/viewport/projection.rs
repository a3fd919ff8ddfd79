//! Converts between world space and points in the viewport, with or without perspective.

use egui::{Pos2, Rect};
use glam::{Mat4, Vec2, Vec3};

use crate::scene::{Camera, CameraView, Scene};

pub struct Projection {
    pub camera: Camera,
    view: CameraView,
    rect: Rect,
    clip_from_world: Mat4,
}

impl Projection {
    pub fn new(scene: &Scene, rect: Rect) -> Self {
        let view = scene.view(|| scene.bounds());
        Self { camera: scene.camera, view, rect, clip_from_world: view.clip_from_world(rect.aspect_ratio()) }
    }

    /// None behind the camera.
    pub fn project(&self, position: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * position.extend(1.0);
        let ndc = egui::vec2(clip.x, clip.y) / clip.w;
        (clip.w > 0.0).then(|| self.rect.center() + ndc * self.rect.size() / 2.0)
    }

    /// The origin and the direction of the ray through `point`. The direction goes one metre deeper into the picture.
    pub fn ray(&self, point: Pos2) -> (Vec3, Vec3) {
        let ndc = (point - self.rect.center()) / self.rect.size() * 2.0;
        self.view.ray(Vec2::new(ndc.x, ndc.y), self.rect.aspect_ratio())
    }

    /// The direction in which `position` is seen, of any length.
    pub fn line_of_sight(&self, position: Vec3) -> Vec3 {
        if self.is_orthographic() { -self.view.axes.z_axis } else { position - self.camera.eye }
    }

    /// The length that one point on screen covers at `position`.
    pub fn metres_per_point(&self, position: Vec3) -> f32 {
        let depth = (self.view.eye - position).dot(self.view.axes.z_axis);
        2.0 * self.view.half_height(depth) / self.rect.height()
    }

    pub fn is_orthographic(&self) -> bool {
        self.view.far.is_some()
    }
}
