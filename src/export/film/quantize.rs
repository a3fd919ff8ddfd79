//! Quantises an image's colours to a palette, with ordered dithering.

use std::collections::HashMap;

use glam::{DVec3, U8Vec3};
use rayon::prelude::*;

pub(super) type Rgb = [u8; 3];

/// Bayer's thresholds, in sixteenths. A fixed pattern, unlike error diffusion, does not flicker.
const DITHER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub(super) struct Palette {
    pub colours: Vec<Rgb>,
    pairs: HashMap<Rgb, DitherPair>,
}

/// Two entries of a palette that together look like some colour.
struct DitherPair {
    nearest: u8,
    other: u8,
    /// The other's share.
    sixteenths: u8,
}

impl Palette {
    /// At most `size` colours for `pixels`.
    ///
    /// The cluster of colours with the most error is split in two until there are enough clusters. A
    /// picture with few colours so keeps them exactly.
    pub fn quantize(pixels: impl Iterator<Item = Rgb>, size: u8) -> Self {
        let mut pixels: Vec<Rgb> = pixels.collect();
        pixels.sort_unstable_by_key(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        // The square root of the count keeps a wide background from taking all colours from a small character.
        let bin = |same: &[Rgb]| HistogramBin { rgb: same[0], weight: (same.len() as f64).sqrt() };
        let bins: Vec<HistogramBin> = pixels.chunk_by(Rgb::eq).map(bin).collect();
        let mut clusters = vec![Cluster::new(bins.clone())];
        while clusters.len() < size.into() {
            let divisible = clusters.iter().enumerate().filter(|(_, cluster)| cluster.bins.len() > 1);
            let worst = divisible.max_by(|(_, a), (_, b)| a.error.element_sum().total_cmp(&b.error.element_sum()));
            let Some((index, _)) = worst else { break };
            let halves = clusters.swap_remove(index).split();
            clusters.extend(halves);
        }
        let points: Vec<DVec3> = clusters.iter().map(|cluster| cluster.mean.round()).collect();
        Self {
            colours: points.iter().map(|point| point.as_u8vec3().to_array()).collect(),
            pairs: bins.par_iter().map(|bin| (bin.rgb, DitherPair::of(bin.point(), &points))).collect(),
        }
    }

    /// The entry to draw at this place, for one of the pixels that the palette was chosen for.
    pub fn index(&self, rgb: Rgb, column: usize, row: usize) -> u8 {
        let pair = &self.pairs[&rgb];
        if DITHER[row % 4][column % 4] < pair.sixteenths { pair.other } else { pair.nearest }
    }
}

impl DitherPair {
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
struct HistogramBin {
    rgb: Rgb,
    weight: f64,
}

impl HistogramBin {
    fn point(&self) -> DVec3 {
        U8Vec3::from(self.rgb).as_dvec3()
    }
}

struct Cluster {
    bins: Vec<HistogramBin>,
    mean: DVec3,
    /// The weighted squares of the distances from the mean, in each channel.
    error: DVec3,
}

impl Cluster {
    fn new(bins: Vec<HistogramBin>) -> Self {
        let weight: f64 = bins.iter().map(|bin| bin.weight).sum();
        let mean = bins.iter().map(|bin| bin.point() * bin.weight).sum::<DVec3>() / weight.max(1.0);
        let error = bins.iter().map(|bin| (bin.point() - mean) * (bin.point() - mean) * bin.weight).sum();
        Self { bins, mean, error }
    }

    /// Splits at the mean of the channel that varies most.
    fn split(self) -> [Self; 2] {
        let channel = self.error.max_position();
        let (low, high) = self.bins.into_iter().partition(|bin| bin.point()[channel] < self.mean[channel]);
        [Self::new(low), Self::new(high)]
    }
}
