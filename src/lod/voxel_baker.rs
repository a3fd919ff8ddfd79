//! Gathers samples of a surface in a grid of voxels, and fills the voxels that got none.

use std::collections::VecDeque;

use glam::{UVec3, Vec3};

use super::mesh::Voxel;
use super::surface_sample::SurfaceSample;
use crate::math::Bounds;
use crate::model::AlphaMode;

/// The factor on every voxel's optical depth lies within this many doublings or halvings of 1.
const MAX_GAIN_STOPS: f32 = 2.0;
const BISECTIONS: usize = 7;

pub(super) struct VoxelBaker {
    corner: Vec3,
    voxel_size: f32,
    pub size: UVec3,
    sums: Vec<Sum>,
    /// For each pixel of a see-through surface, the voxel of each of its layers; and the sum of their opacities.
    pixels: Vec<Vec<u32>>,
    opacity: f32,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    surface: SurfaceSample,
    samples: f32,
}

impl VoxelBaker {
    pub fn new(bounds: Bounds, voxel_size: f32) -> Self {
        let size = (bounds.size() / voxel_size).as_uvec3() + 1;
        let sums = vec![Sum::default(); size.element_product() as usize];
        Self { corner: bounds.centre() - bounds.size() / 2.0, voxel_size, size, sums, pixels: Vec::new(), opacity: 0.0 }
    }

    pub fn coordinates(&self, point: Vec3) -> Vec3 {
        (point - self.corner) / self.voxel_size
    }

    pub fn add(&mut self, point: Vec3, sample: &SurfaceSample) {
        let index = self.index(point);
        self.sums[index].surface.add(sample, 1.0);
        self.sums[index].samples += 1.0;
    }

    /// Says how much layers at these points, one behind another, should hide between them.
    pub fn add_pixel(&mut self, layers: impl Iterator<Item = Vec3>, opacity: f32) {
        self.pixels.push(layers.map(|point| self.index(point) as u32).collect());
        self.opacity += opacity;
    }

    pub fn voxels(&self, mode: AlphaMode) -> Vec<Voxel> {
        let voxel = |Sum { surface, .. }: Sum| {
            let scale = surface.alpha.max(1e-6).recip();
            let (metallic, roughness) = (surface.metallic * scale, surface.roughness * scale);
            Voxel { color: surface.color * scale, metallic, roughness, alpha: 1.0, casts_shadow: true }
        };
        // A hole needs a colour too, in case its face turns out opaque.
        let mut voxels: Vec<Voxel> = self.dilated(|sum| sum.surface.alpha > 0.0).into_iter().map(voxel).collect();
        if mode != AlphaMode::Opaque {
            let (sums, is_blended) = (self.dilated(|sum| sum.samples > 0.0), mode == AlphaMode::Blend);
            for ((voxel, alpha), sum) in voxels.iter_mut().zip(self.alphas(&sums, !is_blended)).zip(&sums) {
                voxel.alpha = alpha;
                voxel.casts_shadow = if is_blended { sum.surface.shadow * 2.0 >= sum.samples } else { alpha > 0.0 };
            }
        }
        voxels
    }

    /// A simpler mesh has other layers than the model, so the means of the samples are scaled until they hide as much.
    /// With `dither`, each alpha is 0 or 1.
    fn alphas(&self, sums: &[Sum], dither: bool) -> Vec<f32> {
        let [width, height, _] = self.size.to_array().map(|side| side as usize);
        let with_gain = |stops: f32| -> Vec<f32> {
            let gain = stops.exp2();
            let alpha = |(index, sum): (usize, &Sum)| {
                let alpha = 1.0 - (1.0 - sum.surface.alpha / sum.samples.max(1.0)).max(0.0).powf(gain);
                // Irrational steps along each axis spread the thresholds evenly over any surface.
                let cell =
                    Vec3::from([index % width, index / width % height, index / width / height].map(|at| at as f32));
                let threshold = 0.05 + 0.9 * cell.dot(Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5)).fract();
                if dither { f32::from(alpha > threshold) } else { alpha }
            };
            sums.iter().enumerate().map(alpha).collect()
        };
        let (mut low, mut high) = (-MAX_GAIN_STOPS, MAX_GAIN_STOPS);
        for _ in 0..BISECTIONS {
            let (stops, alphas) = (low.midpoint(high), with_gain(low.midpoint(high)));
            let opacity = |layers: &Vec<u32>| 1.0 - layers.iter().map(|&at| 1.0 - alphas[at as usize]).product::<f32>();
            if self.pixels.iter().map(opacity).sum::<f32>() < self.opacity { low = stops } else { high = stops }
        }
        with_gain(low.midpoint(high))
    }

    fn index(&self, point: Vec3) -> usize {
        let cell = self.coordinates(point).as_uvec3().min(self.size - 1);
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    /// Each voxel that is not filled takes the samples of the nearest that is.
    fn dilated(&self, is_filled: impl Fn(&Sum) -> bool) -> Vec<Sum> {
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let mut sums = self.sums.clone();
        let mut filled: VecDeque<usize> = (0..sums.len()).filter(|&index| is_filled(&sums[index])).collect();
        while let Some(index) = filled.pop_front() {
            for (stride, side) in [(1, width), (width, height), (width * height, depth)] {
                let along = index / stride % side;
                let before = (along > 0).then(|| index - stride);
                let after = (along + 1 < side).then_some(index + stride);
                for neighbour in before.into_iter().chain(after) {
                    if !is_filled(&sums[neighbour]) {
                        sums[neighbour] = sums[index];
                        filled.push_back(neighbour);
                    }
                }
            }
        }
        sums
    }
}
