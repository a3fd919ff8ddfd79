//! Converts between world space and points in the viewport.

use egui::{Pos2, Rect};
use glam::{Mat4, Vec2, Vec3};

use crate::scene::Camera;

pub struct Projection {
    pub camera: Camera,
    rect: Rect,
    clip_from_world: Mat4,
}

impl Projection {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        Self { camera, rect, clip_from_world: camera.clip_from_world(rect.aspect_ratio()) }
    }

    /// None behind the camera.
    pub fn project(&self, position: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * position.extend(1.0);
        let ndc = egui::vec2(clip.x, clip.y) / clip.w;
        (clip.w > 0.0).then(|| self.rect.center() + ndc * self.rect.size() / 2.0)
    }

    /// The direction from the eye through `point`.
    pub fn ray_direction(&self, point: Pos2) -> Vec3 {
        let ndc = (point - self.rect.center()) / self.rect.size() * 2.0;
        self.camera.ray(Vec2::new(ndc.x, ndc.y), self.rect.aspect_ratio())
    }

    /// The length that one point on screen covers at `position`.
    pub fn metres_per_point(&self, position: Vec3) -> f32 {
        let depth = (self.clip_from_world * position.extend(1.0)).w;
        depth * 2.0 * self.camera.tan_half_fov() / self.rect.height()
    }
}
