//! Tells the scenes that are drawn in full from those that get levels of detail.

use crate::model::Model;

/// A scene with so few instances is one for looking closely at, and is always drawn in full.
const MAX_CLOSE_UP_INSTANCES: usize = 3;
/// A scene with no more instances and triangles than these is quick to draw in full.
const MAX_SMALL_SCENE_INSTANCES: usize = 8;
const MAX_SMALL_SCENE_TRIANGLES: usize = 200_000;

/// Whether levels are worth building for a scene of these models, each with its number of instances.
///
/// Building a level takes as long as drawing its model many times. So the rule counts the whole scene, in which many
/// different models with one instance each are a crowd too.
pub(super) fn levels_pay<'a>(scene: impl IntoIterator<Item = (&'a Model, usize)>) -> bool {
    let (mut instances, mut triangles) = (0, 0usize);
    for (model, count) in scene {
        instances += count;
        triangles = triangles.saturating_add(count.saturating_mul(model.triangle_count()));
    }
    let is_small = instances <= MAX_SMALL_SCENE_INSTANCES && triangles <= MAX_SMALL_SCENE_TRIANGLES;
    instances > MAX_CLOSE_UP_INSTANCES && !is_small
}
