//! Random numbers that depend only on a seed, so that a saved scene keeps its layout.

use std::f32::consts::TAU;

use glam::Vec2;

/// The SplitMix64 generator.
pub(super) struct Random(pub u64);

impl Random {
    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, ((self.fraction() * (last + 1) as f32) as usize).min(last));
        }
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(TAU * self.fraction())
    }

    /// In the square from -0.5 to 0.5.
    pub fn point(&mut self) -> Vec2 {
        Vec2::new(self.fraction(), self.fraction()) - 0.5
    }
}
