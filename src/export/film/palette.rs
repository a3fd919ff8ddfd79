//! Chooses the few colours that stand for a picture's many, and dithers between them.

use std::collections::HashMap;

use glam::{DVec3, U8Vec3};
use rayon::prelude::*;

pub(super) type Rgb = [u8; 3];

/// Bayer's thresholds, in sixteenths. A fixed pattern, unlike a carried error, holds still in a film.
const DITHER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct Palette {
    pub colours: Vec<Rgb>,
    mixes: HashMap<Rgb, Mix>,
}

/// Two entries of a palette that together look like some colour.
struct Mix {
    nearest: u8,
    other: u8,
    /// The other's share.
    sixteenths: u8,
}

impl Palette {
    /// At most `size` colours for `pixels`.
    ///
    /// The group of colours with the most error is cut in two until there are enough groups. A
    /// picture with few colours so keeps them exactly.
    pub fn choose(pixels: impl Iterator<Item = Rgb>, size: u8) -> Self {
        let mut pixels: Vec<Rgb> = pixels.collect();
        pixels.sort_unstable_by_key(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        // The root of the count keeps a wide background from taking all colours from a small character.
        let shade = |same: &[Rgb]| Shade { rgb: same[0], weight: (same.len() as f64).sqrt() };
        let shades: Vec<Shade> = pixels.chunk_by(Rgb::eq).map(shade).collect();
        let mut groups = vec![Group::new(shades.clone())];
        while groups.len() < size.into() {
            let divisible = groups.iter().enumerate().filter(|(_, group)| group.shades.len() > 1);
            let worst = divisible.max_by(|(_, a), (_, b)| a.error.element_sum().total_cmp(&b.error.element_sum()));
            let Some((index, _)) = worst else { break };
            let halves = groups.swap_remove(index).cut();
            groups.extend(halves);
        }
        let points: Vec<DVec3> = groups.iter().map(|group| group.mean.round()).collect();
        Self {
            colours: points.iter().map(|point| point.as_u8vec3().to_array()).collect(),
            mixes: shades.par_iter().map(|shade| (shade.rgb, Mix::of(shade.point(), &points))).collect(),
        }
    }

    /// The entry to draw at this place, for one of the pixels that the palette was chosen for.
    pub fn index(&self, rgb: Rgb, column: usize, row: usize) -> u8 {
        let mix = &self.mixes[&rgb];
        if DITHER[row % 4][column % 4] < mix.sixteenths { mix.other } else { mix.nearest }
    }
}

impl Mix {
    fn of(wanted: DVec3, palette: &[DVec3]) -> Self {
        let nearest_to = |target: DVec3| {
            let entries = (0..=u8::MAX).zip(palette.iter().copied());
            entries.min_by_key(|(_, entry)| entry.distance_squared(target) as u32).unwrap_or_default()
        };
        let (nearest, from) = nearest_to(wanted);
        // The other is sought beyond the colour, near enough that the two make no visible grain.
        let (other, to) = nearest_to(wanted + (wanted - from) * 3.0);
        let share = (wanted - from).dot(to - from) / from.distance_squared(to).max(1.0);
        Self { nearest, other, sixteenths: (share * 16.0).round() as u8 }
    }
}

#[derive(Clone, Copy)]
struct Shade {
    rgb: Rgb,
    weight: f64,
}

impl Shade {
    fn point(&self) -> DVec3 {
        U8Vec3::from(self.rgb).as_dvec3()
    }
}

struct Group {
    shades: Vec<Shade>,
    mean: DVec3,
    /// The weighted squares of the distances from the mean, in each channel.
    error: DVec3,
}

impl Group {
    fn new(shades: Vec<Shade>) -> Self {
        let weight: f64 = shades.iter().map(|shade| shade.weight).sum();
        let mean = shades.iter().map(|shade| shade.point() * shade.weight).sum::<DVec3>() / weight.max(1.0);
        let error = shades.iter().map(|shade| (shade.point() - mean) * (shade.point() - mean) * shade.weight).sum();
        Self { shades, mean, error }
    }

    /// Cuts at the mean of the channel that varies most.
    fn cut(self) -> [Self; 2] {
        let channel = self.error.max_position();
        let (low, high) = self.shades.into_iter().partition(|shade| shade.point()[channel] < self.mean[channel]);
        [Self::new(low), Self::new(high)]
    }
}
