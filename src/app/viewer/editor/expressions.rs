//! Keeps what a VRM's expressions add to the morphs apart from the weights that are keyed.

use crate::animation::Pose;
use crate::model::Model;

/// Adding and taking away an expression's share leaves less than this.
const ROUNDING: f32 = 1e-5;

/// Sets a weight of a pose as it is shown. That of an expression takes its morphs along.
pub(super) fn set_shown_weight(model: &Model, pose: &mut Pose, morph: usize, weight: f32) {
    if model.expressions().iter().all(|expression| expression.morph != morph) {
        pose.morph_weights[morph] = weight;
        return;
    }
    model.vrm().add_expressions(&mut pose.morph_weights, -1.0);
    pose.morph_weights[morph] = weight.clamp(0.0, 1.0);
    model.vrm().add_expressions(&mut pose.morph_weights, 1.0);
}

/// Turns a pose as it is shown, before and after a change, into what the clip's own keys give.
pub(super) fn remove_expression_shares(model: &Model, original: &mut Pose, edited: &mut Pose) {
    model.vrm().add_expressions(&mut original.morph_weights, -1.0);
    model.vrm().add_expressions(&mut edited.morph_weights, -1.0);
    for &(morph, _) in model.expressions().iter().flat_map(|expression| &expression.binds) {
        if (edited.morph_weights[morph] - original.morph_weights[morph]).abs() < ROUNDING {
            edited.morph_weights[morph] = original.morph_weights[morph];
        }
    }
}
