//! Numbers that spread evenly without being random.

/// A low-discrepancy sequence: fractions from 0 to 1, each far from those before it. The first is 0.
pub(crate) fn golden_ratio_sequence(index: usize) -> f32 {
    (index as f64 * 0.618_034).fract() as f32
}
