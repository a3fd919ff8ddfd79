//! Searches for the simplification with the fewest triangles that still matches the model.

use super::parts::Parts;

/// What the simplifier is allowed, as a multiple of the level's error: at first, at most, and at least.
const FIRST_FACTOR: f32 = 1.0;
const MAX_FACTOR: f32 = 4.0;
const MIN_FACTOR: f32 = 0.04;
const MAX_ATTEMPTS: usize = 6;
/// A mismatch this near to 1 leaves too little to gain.
const NEAR_ENOUGH: f32 = 0.95;
const TIGHT: f32 = 0.75;

pub(super) struct Search<T> {
    /// With its number of triangles.
    best: Option<(usize, T)>,
    mismatch: f32,
}

impl<T> Search<T> {
    pub fn new() -> Self {
        Self { best: None, mismatch: 0.0 }
    }

    /// Those of the best so far.
    pub fn triangles(&self) -> usize {
        self.best.as_ref().map_or(usize::MAX, |(triangles, _)| *triangles)
    }

    /// Whether the best so far uses most of the error that it may have.
    pub fn is_tight(&self) -> bool {
        self.mismatch >= TIGHT
    }

    pub fn into_best(self) -> Option<T> {
        self.best.map(|(_, best)| best)
    }

    /// `simplify` takes an error factor. `compare` gives a mismatch, of which 1 is the most that matches, and a result.
    pub fn run(&mut self, simplify: impl Fn(f32) -> Parts, compare: impl Fn(Parts) -> (f32, T)) {
        let (mut low, mut high, mut factor) = (MIN_FACTOR, MAX_FACTOR, FIRST_FACTOR);
        let mut largest_failure = 0;
        for attempt in 0..=MAX_ATTEMPTS {
            if attempt == MAX_ATTEMPTS {
                if self.best.is_some() {
                    break;
                }
                // This still joins what lies in one plane.
                factor = 0.0;
            }
            let parts = simplify(factor);
            let triangles = parts.triangles.len();
            let mut mismatch = None;
            if (largest_failure + 1..self.triangles()).contains(&triangles) {
                let (own, result) = compare(parts);
                mismatch = Some(own);
                if own <= 1.0 {
                    (self.best, self.mismatch) = (Some((triangles, result)), own);
                } else {
                    largest_failure = triangles;
                }
            }
            if mismatch.is_some_and(|mismatch| (NEAR_ENOUGH..=1.0).contains(&mismatch)) {
                break;
            }
            if triangles >= self.triangles() {
                low = factor
            } else {
                high = factor
            }

            // The mismatch grows with about the square root of the error. Where it does not, this still bisects.
            let between = |share: f32| low * (high / low).powf(share);
            factor = match mismatch {
                Some(mismatch) => (factor * (0.98 / mismatch).powi(2)).min(between(0.8)).max(between(0.2)),
                None => between(0.5),
            };
        }
    }
}
