//! Chooses the few colours that stand for a picture's many.

use std::collections::HashMap;

use glam::{DVec3, U8Vec3};

pub(super) type Rgb = [u8; 3];

/// At most `size` colours, and for each of `pixels` the index of the one that stands for it.
///
/// The group of colours with the most error is cut in two until there are enough groups. A picture
/// with few colours so keeps them exactly.
pub(super) fn choose(pixels: impl Iterator<Item = Rgb>, size: usize) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut pixels: Vec<Rgb> = pixels.collect();
    pixels.sort_unstable_by_key(|&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
    // The root of the count keeps a wide background from taking all colours from a small character.
    let shades = pixels.chunk_by(Rgb::eq).map(|same| Shade { rgb: same[0], weight: (same.len() as f64).sqrt() });
    let mut groups = vec![Group::new(shades.collect())];
    while groups.len() < size {
        let divisible = groups.iter().enumerate().filter(|(_, group)| group.shades.len() > 1);
        let worst = divisible.max_by(|(_, a), (_, b)| a.error.element_sum().total_cmp(&b.error.element_sum()));
        let Some((index, _)) = worst else { break };
        let halves = groups.swap_remove(index).cut();
        groups.extend(halves);
    }
    let colours = groups.iter().map(|group| group.mean.round().as_u8vec3().to_array()).collect();
    let indices =
        (0..=u8::MAX).zip(&groups).flat_map(|(index, group)| group.shades.iter().map(move |s| (s.rgb, index)));
    (colours, indices.collect())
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
