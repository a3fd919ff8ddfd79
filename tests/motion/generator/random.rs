//! The random values that the generator needs beyond [`Rng`]'s own.

use std::f32::consts::PI;

use fastrand::Rng;
use rigview::glam::{Quat, Vec3};

pub trait Random {
    fn between(&mut self, low: f32, high: f32) -> f32;
    fn chance(&mut self, probability: f32) -> bool;
    fn one_of<T: Copy>(&mut self, options: &[T]) -> T;
    fn rotation(&mut self) -> Quat;
}

impl Random for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        // A `u32` gives the same sequence on every platform, and a `usize` does not.
        options[self.u32(0..options.len() as u32) as usize]
    }

    fn rotation(&mut self) -> Quat {
        let axis = Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0))).normalize();
        Quat::from_axis_angle(axis, self.between(0.0, PI))
    }
}
