//! How an avatar's eyes follow its gaze.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LookAt {
    pub target: LookAtTarget,
    /// For an eye that turns towards the nose, and away from it. Expressions use only the second.
    pub inner: RangeMap,
    pub outer: RangeMap,
    pub down: RangeMap,
    pub up: RangeMap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LookAtTarget {
    /// The nodes of the left eye and the right.
    Bones([Option<usize>; 2]),
    /// `lookLeft`, `lookRight`, `lookDown` and `lookUp`.
    Expressions,
}

/// From degrees of gaze to degrees of an eye, or to the weight of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RangeMap {
    pub max_input: f32,
    pub max_output: f32,
}

impl LookAt {
    pub(super) fn eyes_mut(&mut self) -> impl Iterator<Item = &mut usize> {
        let eyes = if let LookAtTarget::Bones(eyes) = &mut self.target { eyes.as_mut_slice() } else { &mut [] };
        eyes.iter_mut().flatten()
    }
}

impl RangeMap {
    /// Zero for a gaze the other way, which is negative.
    pub fn apply(self, degrees: f32) -> f32 {
        self.max_output * (degrees / self.max_input.max(0.01)).clamp(0.0, 1.0)
    }
}
