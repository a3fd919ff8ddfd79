//! The coloured point lights of `--lights`, each circling its own spot over the floor.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::animation::{Controller, Interpolation, Key, Track, Wrap};
use crate::math::{Bounds, golden_ratio_sequence};
use crate::scene::PointLight;

const BRIGHTNESS: f32 = 3.4;
const ORBIT_KEYS: u8 = 8;

pub struct DemoLights {
    /// Each light at the centre of its orbit.
    centred: Vec<PointLight>,
    /// Goes once round a unit circle in one unit of time, and bobs twice.
    orbit: Controller<Vec3>,
}

impl DemoLights {
    /// Spreads `count` lights evenly over the floor of `bounds`.
    pub fn new(count: usize, bounds: Bounds) -> Self {
        let floor_size = bounds.size().xz().max(Vec2::splat(bounds.diagonal() * 0.3)) * 1.15;
        let floor_centre = bounds.centre().with_y(bounds.min.y);
        let spacing = (floor_size.element_product() / count as f32).sqrt();
        let range = 1.6 * spacing;
        let height = (range * 0.22).min(bounds.size().y.max(range * 0.15));
        let light = |index: usize| {
            // A Fibonacci lattice covers a rectangle evenly with any number of points.
            let in_unit_square = Vec2::new((index as f32 + 0.5) / count as f32, golden_ratio_sequence(index + 2));
            let offset = (in_unit_square - 0.5) * floor_size;
            let position = floor_centre + Vec3::new(offset.x, height, offset.y);
            PointLight { position, color: distinct_color(index, 0.95) * BRIGHTNESS, range }
        };
        let orbit = Track::from_keys(Interpolation::Cubic, (0..=ORBIT_KEYS).map(orbit_key));
        Self { centred: (0..count).map(light).collect(), orbit: Controller::new(orbit, Wrap::Loop) }
    }

    pub fn len(&self) -> usize {
        self.centred.len()
    }

    /// Sets `lights` to where they are after so many `orbits`. Every other light circles the opposite way.
    pub fn sample(&self, orbits: f64, lights: &mut Vec<PointLight>) {
        lights.clone_from(&self.centred);
        for (index, light) in lights.iter_mut().enumerate() {
            let travelled = if index % 2 == 0 { orbits } else { -orbits };
            let phase = f64::from(golden_ratio_sequence(index));
            let mut offset = Vec3::ZERO;
            self.orbit.drive(travelled + phase, &mut offset);
            light.position += offset * light.range * 0.25;
        }
    }
}

fn orbit_key(index: u8) -> Key<Vec3> {
    let time = f32::from(index) / f32::from(ORBIT_KEYS);
    let angle = time * TAU;
    let value = Vec3::new(angle.cos(), 0.15 * (2.0 * angle).sin(), angle.sin());
    let tangent = Vec3::new(-angle.sin(), 0.3 * (2.0 * angle).cos(), angle.cos()) * TAU;
    Key { time, value, tangents: Some([tangent; 2]) }
}

/// Hues a golden angle apart, in linear RGB.
pub fn distinct_color(index: usize, saturation: f32) -> Vec3 {
    // HSV to RGB: each channel is a clamped triangle wave of the hue, a third of a turn from the next.
    let phases = (Vec3::new(0.0, 2.0, 1.0) / 3.0 + 1.0 - golden_ratio_sequence(index)).fract();
    let gamma_encoded = ((phases * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE);
    Vec3::ONE.lerp(gamma_encoded * gamma_encoded, saturation)
}
