//! Coloured point lights that wander over the scene, each driven by a track.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::animation::{Controller, Interpolation, Key, Track, Wrap};
use crate::math::Bounds;
use crate::scene::PointLight;

const BRIGHTNESS: f32 = 3.4;

pub struct Lamps {
    /// Each lamp in the middle of its round.
    homes: Vec<PointLight>,
    /// Once round a bobbing unit circle in one unit of time.
    round: Controller<Vec3>,
}

impl Lamps {
    /// Spreads `count` lamps evenly over the floor of `bounds`.
    pub fn new(count: usize, bounds: Bounds) -> Self {
        let floor = bounds.size().xz().max(Vec2::splat(bounds.diagonal() * 0.3)) * 1.15;
        let apart = (floor.element_product() / count as f32).sqrt();
        let range = 1.6 * apart;
        let home = |index: usize| {
            // A Fibonacci lattice covers a rectangle evenly with any number of points.
            let spot = (Vec2::new((index as f32 + 0.5) / count as f32, golden(index + 2)) - 0.5) * floor;
            let height = (range * 0.22).min(bounds.size().y.max(range * 0.15));
            let position = bounds.centre().with_y(bounds.min.y) + spot.extend(height).xzy();
            PointLight { position, color: rainbow(index, 0.95) * BRIGHTNESS, range }
        };
        let key = |step: u8| {
            let angle = f32::from(step) / 8.0 * TAU;
            let slope = Vec3::new(-angle.sin(), 0.3 * (2.0 * angle).cos(), angle.cos()) * TAU;
            let value = Vec3::new(angle.cos(), 0.15 * (2.0 * angle).sin(), angle.sin());
            Key { time: f32::from(step) / 8.0, value, tangents: Some([slope; 2]) }
        };
        let round = Controller::new(Track::from_keys(Interpolation::Cubic, (0..=8).map(key)), Wrap::Loop);
        Self { homes: (0..count).map(home).collect(), round }
    }

    pub fn len(&self) -> usize {
        self.homes.len()
    }

    /// Sets `lights` to where the lamps are after so many `rounds`.
    pub fn shine(&self, rounds: f64, lights: &mut Vec<PointLight>) {
        lights.clone_from(&self.homes);
        for (index, light) in lights.iter_mut().enumerate() {
            let mut offset = Vec3::ZERO;
            self.round.drive(if index % 2 == 0 { rounds } else { -rounds } + f64::from(golden(index)), &mut offset);
            light.position += offset * light.range * 0.25;
        }
    }
}

/// Fractions from 0 to 1, each far from those before it. The first is 0.
pub fn golden(index: usize) -> f32 {
    (index as f64 * 0.618_034).fract() as f32
}

/// Hues a golden angle apart, in linear RGB.
pub fn rainbow(index: usize, saturation: f32) -> Vec3 {
    let hue = (((Vec3::new(0.0, 2.0, 1.0) / 3.0 + 1.0 - golden(index)).fract() * 6.0 - 3.0).abs() - 1.0)
        .clamp(Vec3::ZERO, Vec3::ONE);
    Vec3::ONE.lerp(hue * hue, saturation)
}
