//! Moves a hand or a foot by IK, in a pose or across a range of a clip.

use glam::{Quat, Vec3};
use rayon::prelude::*;

use super::clip_edit::ClipEdit;
use super::end_offset::EndOffset;
use super::error::{EditError, clip_of, require_finite};
use super::ik_chain::IkChain;
use super::key_edit::KeyEdit;
use super::limb_pose::{LimbChange, LimbPose};
use super::range::{EditRange, Fill};
use super::rewrite::rewrite;
use super::track_id::TrackId;
use crate::animation::{Clip, NodeId, NodeTracks, Pose};
use crate::model::Model;

/// The edits that move or pin a limb, and how well it reaches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LimbEdit {
    /// To be applied in order.
    pub edits: Vec<ClipEdit>,
    /// The farthest, in metres, that the end stays from its goal within the range. A limb is never stretched.
    pub shortfall: f32,
    /// The most, in metres, that the hips were lowered for a pinned foot to reach.
    pub hips_drop: f32,
}

/// Moves the end of `chain` by `offset`, in model space, by turning the limb's joints. Returns the metres by which
/// it falls short. A humanoid's hand turns with its forearm, and any other end keeps its orientation.
pub fn move_limb_in_pose(model: &Model, pose: &mut Pose, chain: &IkChain, offset: Vec3) -> Result<f32, EditError> {
    chain.require_in(model)?;
    require_finite("offset", offset.is_finite())?;
    if pose.locals.len() != model.skeleton().len() {
        return Err(EditError::OtherModel("pose"));
    }
    let limb = LimbPose::new(chain, |node| pose.locals[node.index()]);
    let change = EndOffset::new(chain, &limb, offset).solve(limb, 1.0)?;
    for (joint, turn) in chain.joints.into_iter().zip(change.turns) {
        pose.locals[joint.index()].rotation = turn * pose.locals[joint.index()].rotation;
    }
    pose.locals[chain.joints[2].index()].translation += change.end_shift;
    Ok(change.shortfall)
}

/// Moves the end of `chain` across `range`, as [`move_limb_in_pose`] would by `offset` at `time`.
///
/// A humanoid's hand keeps that change relative to its shoulder, so it turns with the body and eases along an
/// arc. Any other end keeps it in model space, so a planted foot stays planted.
pub fn move_limb(
    model: &Model,
    clip: usize,
    range: EditRange,
    chain: &IkChain,
    time: f32,
    offset: Vec3,
) -> Result<LimbEdit, EditError> {
    let source = clip_of(model, clip)?;
    let range = range.within(source.duration)?;
    chain.require_in(model)?;
    require_finite("time", time.is_finite())?;
    require_finite("offset", offset.is_finite())?;

    let change = EndOffset::new(chain, &LimbPose::sample(chain, model, source, time), offset);
    let times = limb_key_times(source, range, [chain]);
    let solve =
        |&time: &f32| change.solve(LimbPose::sample(chain, model, source, time), range.weight(time, source.duration));
    let changes: Vec<_> = times.par_iter().map(solve).collect::<Result<_, _>>()?;
    let edits = limb_key_edits(model, source, chain, &times, &changes);
    Ok(LimbEdit {
        edits: edits.into_iter().map(|edit| ClipEdit::Keys(clip, edit)).collect(),
        shortfall: worst_shortfall(range, &times, &changes),
        hips_drop: 0.0,
    })
}

/// A limb is solved wherever anything that carries it has a key.
pub(super) fn limb_key_times<'a>(
    clip: &Clip,
    range: EditRange,
    chains: impl IntoIterator<Item = &'a IkChain>,
) -> Vec<f32> {
    let ids = chains.into_iter().flat_map(IkChain::moving_nodes).flat_map(TrackId::of_node);
    let mut tracks: Vec<&[f32]> = ids.map(|id| id.times(clip)).filter(|times| !times.is_empty()).collect();
    tracks.dedup();
    range.key_times(&tracks, clip.duration, Fill::Everywhere)
}

pub(super) fn worst_shortfall(range: EditRange, times: &[f32], changes: &[LimbChange]) -> f32 {
    let in_range = times.iter().zip(changes).filter(|(time, _)| range.contains(**time));
    in_range.map(|(_, change)| change.shortfall).fold(0.0, f32::max)
}

/// Keys `changes`, one at each of `times`, in the tracks that they change.
pub(super) fn limb_key_edits(
    model: &Model,
    clip: &Clip,
    chain: &IkChain,
    times: &[f32],
    changes: &[LimbChange],
) -> Vec<KeyEdit> {
    let mut edits = Vec::new();
    for (place, joint) in chain.joints.into_iter().enumerate() {
        if changes.iter().any(|change| change.turns[place] != Quat::IDENTITY) {
            let (empty, rest) = (NodeTracks::new(joint), model.skeleton().rest()[joint.index()]);
            let track = &clip.node_tracks(joint).unwrap_or(&empty).rotation;
            let span = rewrite(track, rest.rotation, times, |index, value| changes[index].turns[place] * value);
            edits.push(KeyEdit::Rotation(joint, span));
        }
    }
    if chain.detached_under.is_some() {
        edits.push(shift_node(model, clip, chain.joints[2], times, |index| changes[index].end_shift));
    }
    edits
}

/// Adds `shift(index)` to the node's translation at each of `times`.
pub(super) fn shift_node(
    model: &Model,
    clip: &Clip,
    node: NodeId,
    times: &[f32],
    shift: impl Fn(usize) -> Vec3,
) -> KeyEdit {
    let (empty, rest) = (NodeTracks::new(node), model.skeleton().rest()[node.index()]);
    let track = &clip.node_tracks(node).unwrap_or(&empty).translation;
    KeyEdit::Translation(node, rewrite(track, rest.translation, times, |index, value| value + shift(index)))
}
