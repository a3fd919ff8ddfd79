//! Convolves an environment with the lobes of rough and diffuse surfaces.
//!
//! Every pixel is summed, and none is sampled at random, so a small sun leaves no speckle. That stays cheap because
//! only a lobe's middle is summed from fine pixels, and each ring further out from coarser ones.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{FloatExt, Vec4};

use super::panorama::Panorama;

/// Of the sharpest result.
pub const MAX_HEIGHT: u32 = 128;
/// A panorama this coarse is summed whole.
const MIN_HEIGHT: u32 = 32;
/// The radius, in pixels, that is summed at each resolution.
const RADIUS: f32 = 6.0;

/// A lobe's weight at an angle from its axis.
type Kernel<'a> = &'a dyn Fn(f32) -> f32;

pub struct Prefiltered {
    /// The environment itself, and then halved again and again, down to one row.
    pub levels: Vec<Panorama>,
    /// Through the GGX lobe of each roughness from 0.2 to 1, in steps of 0.1.
    pub reflections: [Panorama; 9],
    /// What a white Lambertian surface shows, by its normal.
    pub irradiance: Panorama,
}

impl Prefiltered {
    /// The panorama's height is a power of two, and at least [`MAX_HEIGHT`].
    pub fn new(panorama: Panorama) -> Self {
        let halved = |level: &Panorama| (level.height > 1).then(|| level.halved());
        let levels: Vec<_> = std::iter::successors(Some(panorama), halved).collect();
        let blurred = |height: u32, kernel: Kernel| {
            let mut sums = convolve(&levels[(levels[0].height / height).ilog2() as usize..], kernel);
            sums.pixels.iter_mut().for_each(|sum| *sum /= sum.w);
            sums
        };
        let reflections = std::array::from_fn(|index| {
            let alpha = (0.2 + 0.1 * index as f32).powi(2);
            // The lobe falls to half at about 1.3 alpha, which should span two pixels or more.
            let height = ((1.5 * PI / alpha) as u32).next_power_of_two().clamp(MIN_HEIGHT, MAX_HEIGHT);
            blurred(height, &|angle| ggx(alpha, angle / 2.0) * angle.cos().max(0.0))
        });
        let irradiance = blurred(MIN_HEIGHT, &|angle| angle.cos().max(0.0));
        Self { levels, reflections, irradiance }
    }
}

/// The distribution of normals at this angle from the mean one, up to a factor.
fn ggx(alpha: f32, angle: f32) -> f32 {
    (alpha * alpha * angle.cos().powi(2) + angle.sin().powi(2)).powi(-2)
}

/// At the resolution of the first of `levels`, and not yet divided by its weights.
fn convolve(levels: &[Panorama], kernel: Kernel) -> Panorama {
    let source = &levels[0];
    if source.height <= MIN_HEIGHT {
        return sum_within(source, kernel, FRAC_PI_2);
    }
    let radius = RADIUS * PI / source.height as f32;
    let outer_share = |angle: f32| angle.smoothstep(0.15 * radius, radius);
    let outer = convolve(&levels[1..], &|angle| kernel(angle) * outer_share(angle));
    let mut sums = sum_within(source, &|angle| kernel(angle) * (1.0 - outer_share(angle)), radius);
    let outer = Panorama::from_uvs(source.height, |uv| outer.sample(uv));
    sums.pixels.iter_mut().zip(outer.pixels).for_each(|(sum, outer)| *sum += outer);
    sums
}

/// Between two rows, a weight depends only on how many columns apart two pixels are.
fn sum_within(source: &Panorama, kernel: Kernel, radius: f32) -> Panorama {
    let (width, step) = (source.size().x as usize, PI / source.height as f32);
    let mut pixels = vec![Vec4::ZERO; source.pixels.len()];
    for (row, sums) in (0..).zip(pixels.chunks_mut(width)) {
        let polar = source.polar_angle(row);
        for other in (0..source.height).filter(|&other| (source.polar_angle(other) - polar).abs() < radius) {
            let (other_polar, twice_round) = (source.polar_angle(other), source.row(other).repeat(2));
            for shift in 0..width {
                let azimuth = shift as f32 * step;
                let cosine = polar.cos() * other_polar.cos() + polar.sin() * other_polar.sin() * azimuth.cos();
                if cosine > radius.cos() {
                    let weight = kernel(cosine.min(1.0).acos()) * other_polar.sin() * step * step;
                    sums.iter_mut().zip(&twice_round[shift..]).for_each(|(sum, &pixel)| *sum += pixel * weight);
                }
            }
        }
    }
    Panorama { height: source.height, pixels }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;

    #[test]
    fn a_small_sun_is_spread_as_the_lobes_say_at_the_equator_and_near_a_pole() {
        for sun_polar in [FRAC_PI_2, 0.3] {
            let to_sun = Vec3::new(sun_polar.sin(), sun_polar.cos(), 0.0);
            let source = Panorama::from_directions(|direction| Vec3::splat(f32::from(direction.dot(to_sun) > 0.9998)));
            let pixel_area = |row| source.polar_angle(row).sin() * (PI / source.height as f32).powi(2);
            let power: f32 =
                (0..source.height).map(|row| source.row(row).iter().sum::<Vec4>().x * pixel_area(row)).sum();
            let prefiltered = Prefiltered::new(source.clone());
            let assert_follows = |blurred: &Panorama, kernel: Kernel| {
                let rings = (0..1000).map(|ring| (ring as f32 + 0.5) * FRAC_PI_2 / 1000.0);
                let total: f32 = rings.map(|angle| kernel(angle) * angle.sin() * PI * PI / 1000.0).sum();
                for angle in [0.0, 0.1, 0.2, 0.4, 0.8, 1.2] {
                    let seen = blurred.sample(Vec2::new(0.5, (sun_polar + angle) / PI)).x * total / power;
                    assert!((seen / kernel(angle) - 1.0).abs() < 0.15, "{seen} for {} at {angle}", kernel(angle));
                }
            };
            assert_follows(&prefiltered.irradiance, &f32::cos);
            assert_follows(&prefiltered.reflections[3], &|angle| ggx(0.25, angle / 2.0) * angle.cos());
        }
    }
}
