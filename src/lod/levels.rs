//! The error that each level of detail may have, and which level a scene should draw.

use crate::model::Model;

/// The error of each level, as a share of the model's diagonal. The first is the model itself.
pub const LEVEL_ERRORS: [f32; 13] =
    [0.0, 0.002, 0.004, 0.0065, 0.01, 0.0156, 0.022, 0.031, 0.044, 0.0625, 0.088, 0.125, 0.177];
/// The first level that uses a proxy mesh: the model is 64 pixels across.
pub(super) const FIRST_PROXY_LEVEL: usize = 5;

/// A scene with so few instances is one for looking closely at, and is always drawn in full.
const MAX_CLOSE_UP_INSTANCES: usize = 3;
/// A scene with no more instances and triangles than these is quick to draw in full.
const MAX_SMALL_SCENE_INSTANCES: usize = 8;
const MAX_SMALL_SCENE_TRIANGLES: usize = 200_000;

/// The coarsest level whose error is at most `max_error`, on a model with this diagonal. Level 0 is the model itself.
#[inline]
pub fn coarsest_level(diagonal: f32, max_error: f32) -> usize {
    LEVEL_ERRORS.iter().rposition(|error| error * diagonal <= max_error).unwrap_or(0)
}

/// Whether levels are worth building for a scene of these models, each with its number of instances.
///
/// Building a level takes as long as drawing its model many times. So the rule counts the whole scene, in which many
/// different models with one instance each are a crowd too.
pub fn levels_pay<'a>(scene: impl IntoIterator<Item = (&'a Model, usize)>) -> bool {
    let (mut instances, mut triangles) = (0, 0usize);
    for (model, count) in scene {
        instances += count;
        triangles = triangles.saturating_add(count.saturating_mul(model.triangle_count()));
    }
    let is_small = instances <= MAX_SMALL_SCENE_INSTANCES && triangles <= MAX_SMALL_SCENE_TRIANGLES;
    instances > MAX_CLOSE_UP_INSTANCES && !is_small
}
