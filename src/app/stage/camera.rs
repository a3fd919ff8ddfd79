//! Frames the scene, and turns the turntable.

use std::f32::consts::TAU;

use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Stage;
use crate::scene::Camera;

/// In degrees: how far the camera looks down on a wandering crowd, from one instance up to a thousand.
const CROWD_ELEVATIONS: [f32; 2] = [18.0, 31.0];
/// A turntable frames a prism with this many sides round the scene.
const TURNTABLE_SIDES: u8 = 24;

impl Stage {
    /// Moves the camera to see everything; on a turntable, from every side.
    pub fn frame(&mut self, size: UVec2) {
        let aspect = size.x as f32 / size.y as f32;
        if !self.description.turntable {
            return self.scene.frame(aspect);
        }
        let bounds = self.scene.bounds();
        let half_size = bounds.size() / 2.0;
        let mut corners = Vec::new();
        for side in 0..TURNTABLE_SIDES {
            let angle = f32::from(side) / f32::from(TURNTABLE_SIDES) * TAU;
            let rim = Vec2::from_angle(angle) * half_size.xz().length();
            corners.extend([half_size.y, -half_size.y].map(|y| bounds.centre() + Vec3::new(rim.x, y, rim.y)));
        }
        self.scene.camera.frame(&corners, aspect);
    }

    /// From the side, a wandering crowd would be a strip across the picture.
    pub fn raise_camera_over_crowd(&mut self) {
        if self.description.wander {
            let count: usize = self.scene.actors.iter().map(|actor| actor.instances.len()).sum();
            let [low, high] = CROWD_ELEVATIONS.map(f32::to_radians);
            let elevation = low + (high - low) * ((count as f32).log10() / 3.0).clamp(0.0, 1.0);
            let camera = &mut self.scene.camera;
            camera.orbit(Vec2::new(0.0, (elevation - camera.axes().z_axis.y.asin()).max(0.0)));
        }
    }

    /// Turns the turntable, if there is one, on from where it was at `previous_time`.
    pub(super) fn turn_camera(&mut self, previous_time: f64, time: f64) {
        if self.description.turntable {
            let [previous_angle, angle] = [previous_time, time].map(|time| self.turntable_angle_at(time));
            let Camera { eye, target, .. } = &mut self.scene.camera;
            *eye = *target + Quat::from_rotation_y(angle - previous_angle) * (*eye - *target);
        }
    }

    pub(super) fn turntable_angle_at(&self, time: f64) -> f32 {
        let mut angle = 0.0;
        self.turntable_angle.drive(time / self.period, &mut angle);
        angle
    }
}
