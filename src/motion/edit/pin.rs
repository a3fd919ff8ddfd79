//! Holds a hand or a foot in one place across a range of a clip.

use glam::{Affine3A, FloatExt, Quat, Vec3};
use rayon::prelude::*;

use super::clip_edit::ClipEdit;
use super::error::{EditError, clip_of, require_finite};
use super::ik_chain::IkChain;
use super::limb_edit::{LimbEdit, limb_key_edits, limb_key_times, shift_node, worst_shortfall};
use super::limb_pose::{Goal, LimbPose, sample_node};
use super::range::EditRange;
use crate::animation::Keyable;
use crate::math::polar_decompose;
use crate::model::Model;

/// The time constant, in seconds, with which the end stops at the pin and leaves it.
const RELEASE_TIME: f32 = 0.025;
/// The hips go down by no more than this share of the leg's length.
const MAX_DROP: f32 = 0.1;
/// The seconds that the hips take to go down, and to come up.
const DROP_EASE: f32 = 0.25;
/// In metres. A foot that falls shorter than this is not worth moving the hips for.
const MIN_DROP: f32 = 1e-4;

/// Holds the end of `chain`, across `range`, at the position and orientation that it has at `time`.
///
/// Before and after the range the end moves as it did, with an offset that eases away. Where a humanoid's leg is
/// too short, the hips go down by up to a tenth of its length, and the other foot stays where it was.
///
/// ```
/// use rigview::motion::Humanoid;
/// use rigview::motion::edit::{EditRange, IkChain, pin_limb};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let foot = model.skeleton().find("LeftFoot").unwrap();
/// let leg = IkChain::find(&model, Humanoid::find(&model).ok().as_ref(), foot).unwrap();
/// let pin = pin_limb(&model, 0, EditRange::new(0.2..0.4, 0.2), &leg, 0.3)?;
/// assert!(pin.shortfall < 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pin_limb(
    model: &Model,
    clip: usize,
    range: EditRange,
    chain: &IkChain,
    time: f32,
) -> Result<LimbEdit, EditError> {
    let source = clip_of(model, clip)?;
    let range = range.within(source.duration)?;
    chain.require_in(model)?;
    require_finite("time", time.is_finite())?;

    let sample = |time: f32| LimbPose::sample(chain, model, source, time);
    let pinned = sample(time).model_from_end;
    let correction = |end: Affine3A| {
        let turn = polar_decompose(pinned.matrix3 * end.matrix3.inverse()).0;
        (Vec3::from(pinned.translation - end.translation), turn.normalized().aligned_with(Quat::IDENTITY))
    };
    let goal = |limb: &LimbPose, time: f32| {
        let (mut shift, mut turn) = (Vec3::ZERO, Quat::IDENTITY);
        if range.contains(time) {
            (shift, turn) = correction(limb.model_from_end);
        } else {
            let eases = [(range.start, -1.0), (range.end, 1.0)].into_iter().zip(range.eases(time, source.duration));
            for ((edge, outwards), (weight, seconds)) in eases.filter(|(_, (weight, _))| *weight > 0.0) {
                // The correction goes on growing for a moment, so that the end does not leave at full speed.
                let overrun = RELEASE_TIME * (1.0 - (-seconds / RELEASE_TIME).exp());
                let (end_shift, end_turn) = correction(sample(edge + outwards * overrun).model_from_end);
                shift += end_shift * weight;
                turn = Quat::IDENTITY.interpolate(end_turn, weight) * turn;
            }
        }
        let weight = range.weight(time, source.duration);
        Goal { turn: Some(turn), ..Goal::new(limb.points[2] + shift, weight) }
    };

    let other_leg = chain.pelvis.as_ref().map(|(_, other)| &**other);
    let times = limb_key_times(source, range, other_leg.into_iter().chain([chain]));
    let goal_and_drop = |&time: &f32| {
        let limb = sample(time);
        let goal = goal(&limb, time);
        let drop = if other_leg.is_some() && range.contains(time) { drop_to_reach(&limb, goal.position) } else { 0.0 };
        (goal, drop)
    };
    let (mut goals, needed): (Vec<Goal>, Vec<f32>) = times.par_iter().map(goal_and_drop).unzip();
    for (goal, drop) in goals.iter_mut().zip(envelope(&times, &needed)) {
        goal.root_shift = Vec3::NEG_Y * drop * goal.weight;
    }
    let changes = times.par_iter().zip(&goals).map(|(&time, goal)| sample(time).solve(goal));
    let changes: Vec<_> = changes.collect::<Result<_, _>>()?;
    let mut edits = limb_key_edits(model, source, chain, &times, &changes);

    let hips_drop = goals.iter().map(|goal| goal.root_shift.length()).fold(0.0, f32::max);
    if let Some((hips, other)) = chain.pelvis.as_ref().filter(|_| hips_drop > 0.0) {
        let stay = |(&time, goal): (&f32, &Goal)| {
            let limb = LimbPose::sample(other, model, source, time);
            let goal = Goal { position: limb.points[2], turn: Some(Quat::IDENTITY), ..*goal };
            limb.solve(&goal)
        };
        let changes: Vec<_> = times.par_iter().zip(&goals).map(stay).collect::<Result<_, _>>()?;
        edits.extend(limb_key_edits(model, source, other, &times, &changes));
        edits.push(shift_node(model, source, *hips, &times, |index| {
            let above = chain.nodes.iter().take_while(|&node| node != hips);
            let locals = above.map(|&node| sample_node(model, source, node, times[index]).to_affine());
            let model_from_parent = locals.fold(Affine3A::IDENTITY, |above, local| above * local);
            let shift = model_from_parent.inverse().transform_vector3(goals[index].root_shift);
            if shift.is_finite() { shift } else { Vec3::ZERO }
        }));
    }
    Ok(LimbEdit {
        edits: edits.into_iter().map(|edit| ClipEdit::Keys(clip, edit)).collect(),
        shortfall: worst_shortfall(range, &times, &changes),
        hips_drop,
    })
}

/// How far the limb's root must go down for its end to reach `goal`.
fn drop_to_reach(limb: &LimbPose, goal: Vec3) -> f32 {
    let from_goal = limb.points[0] - goal;
    let height = (limb.exact_reach().powi(2) - from_goal.with_y(0.0).length_squared()).max(0.0).sqrt();
    let drop = (from_goal.y - height).min(limb.length() * MAX_DROP);
    if drop > MIN_DROP { drop } else { 0.0 }
}

/// A curve that is nowhere below `values`, and eases up to each of them and down again.
fn envelope(times: &[f32], values: &[f32]) -> Vec<f32> {
    let highest_near = |&time: &f32| {
        let index_at = |limit: f32| times.partition_point(|&other| other < limit);
        let near = index_at(time - DROP_EASE)..index_at(time + DROP_EASE);
        let weight = |index: usize| (DROP_EASE - (times[index] - time).abs()).smoothstep(0.0, DROP_EASE);
        near.map(|index| values[index] * weight(index)).fold(0.0, f32::max)
    };
    times.par_iter().map(highest_near).collect()
}
