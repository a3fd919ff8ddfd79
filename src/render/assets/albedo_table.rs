//! How much of a uniform light the GGX and sheen lobes reflect, by the angle of view and the roughness.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use crate::math::golden_ratio_sequence;
use crate::render::shader_interface::ALBEDO_TABLE_SIDE;

const SAMPLES: usize = 256;

/// Row by row: the square root of the view's cosine grows along one, and the roughness from one to the next.
/// GGX reflects f0 * x + f90 * y in one bounce, and sheen reflects z.
pub static ALBEDO_TABLE: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    // A Fibonacci lattice: a height from 0 to 1, and a direction round the pole.
    let sample = |index| ((index as f32 + 0.5) / SAMPLES as f32, Vec2::from_angle(golden_ratio_sequence(index) * TAU));
    let samples: Vec<_> = (0..SAMPLES).map(sample).collect();
    let entry = |index: u32| {
        let [root, roughness] =
            [index % ALBEDO_TABLE_SIDE, index / ALBEDO_TABLE_SIDE].map(|at| at as f32 / (ALBEDO_TABLE_SIDE - 1) as f32);
        let to_eye = on_sphere((root * root).max(1e-3), Vec2::X);
        let alpha = roughness * roughness;
        let terms =
            samples.iter().map(|&sample| ggx(to_eye, alpha.max(1e-4), sample).extend(sheen(to_eye, alpha, sample)));
        (terms.sum::<Vec3>() / SAMPLES as f32).min(Vec3::ONE)
    };
    (0..ALBEDO_TABLE_SIDE * ALBEDO_TABLE_SIDE).map(entry).collect()
});

fn on_sphere(z: f32, heading: Vec2) -> Vec3 {
    (heading * (1.0 - z * z).max(0.0).sqrt()).extend(z)
}

/// One sample of the visible normals (Dupuy and Benyoub 2023), under Smith's height-correlated masking.
fn ggx(to_eye: Vec3, alpha: f32, (height, heading): (f32, Vec2)) -> Vec2 {
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let stretched = (to_eye * stretch).normalize();
    let half = ((on_sphere(height * (1.0 + stretched.z) - stretched.z, heading) + stretched) * stretch).normalize();
    let to_light = (-to_eye).reflect(half);
    if to_light.z <= 0.0 {
        return Vec2::ZERO;
    }
    let [of_eye, of_light] = [to_eye, to_light].map(|direction| (direction * stretch).length() / direction.z);
    let grazing = (1.0 - to_eye.dot(half)).powi(5);
    Vec2::new(1.0 - grazing, grazing) * (1.0 + of_eye) / (of_eye + of_light)
}

/// One uniform sample of the lobe of `shaders/brdf.glsl`.
fn sheen(to_eye: Vec3, alpha: f32, (height, heading): (f32, Vec2)) -> f32 {
    let (to_light, exponent) = (on_sphere(height, heading), 0.5 / alpha.max(0.0064));
    let half = (to_light + to_eye).normalize();
    let distribution = (1.0 + exponent) * (1.0 - half.z * half.z).max(0.0).powf(exponent);
    2.0 * to_light.z * distribution / (4.0 * (to_light.z + to_eye.z - to_light.z * to_eye.z))
}
