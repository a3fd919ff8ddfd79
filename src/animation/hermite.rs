//! The cubic curve between two keys.

use super::Keyable;

/// Its methods take the fraction of the way, from 0 to 1. Slopes are changes for each second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hermite<T> {
    pub from: T,
    pub leaving: T,
    pub arriving: T,
    pub to: T,
    pub seconds: f32,
}

impl<T: Keyable> Hermite<T> {
    /// The value, not yet [`settled`](Keyable::settled).
    pub fn at(&self, t: f32) -> T {
        let ease = t * t * (3.0 - 2.0 * t);
        let bend = self.seconds * t * (1.0 - t);
        self.from * (1.0 - ease) + self.to * ease + self.leaving * (bend * (1.0 - t)) + self.arriving * (-bend * t)
    }

    pub fn slope(&self, t: f32) -> T {
        let rise = (self.to + self.from * -1.0) * (6.0 * t * (1.0 - t) / self.seconds);
        rise + self.leaving * ((1.0 - t) * (1.0 - 3.0 * t)) + self.arriving * (t * (3.0 * t - 2.0))
    }
}
