//! The error that each level of detail may have, and the level for a given error.

/// The error of each level, as a share of the model's diagonal. The first is the model itself.
pub const LEVEL_ERRORS: [f32; 13] =
    [0.0, 0.002, 0.004, 0.0065, 0.01, 0.0156, 0.022, 0.031, 0.044, 0.0625, 0.088, 0.125, 0.177];
/// The first level that uses a proxy mesh: the model is 64 pixels across.
pub(super) const FIRST_PROXY_LEVEL: usize = 5;

/// The coarsest level whose error is at most `max_error`, on a model with this diagonal. Level 0 is the model itself.
#[inline]
pub fn coarsest_level(diagonal: f32, max_error: f32) -> usize {
    LEVEL_ERRORS.iter().rposition(|error| error * diagonal <= max_error).unwrap_or(0)
}
