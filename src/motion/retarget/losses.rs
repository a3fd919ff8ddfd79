//! Says how a source's clips were put on a character, and what of them did not reach it.

use std::collections::BTreeSet;

use glam::Vec3;

use super::retargeter::{Pairing, Retargeter};
use crate::animation::{Clip, NodeId, NodeTracks};
use crate::model::{Code, Finding, Model, Place};
use crate::motion::names::{joint_label, listed};

/// Counts the tracks of a copied clip that found no joint or morph, if there are any.
pub(super) fn lost_tracks(retargeter: &Retargeter, source: &Model, clip: &Clip) -> Option<Finding> {
    let nodes =
        clip.nodes.iter().map(|tracks| tracks.node).filter(|node| retargeter.used.get(node.index()) == Some(&false));
    let morphs = lost_morphs(retargeter, clip).map(|morph| source.morph_names()[morph].as_str());
    let lost: Vec<&str> = nodes.map(|node| source.skeleton().name(node)).chain(morphs).collect();
    let message = format!("{} of its {} tracks found no joint", lost.len(), clip.nodes.len() + clip.morphs.len());
    Some(Finding::new(Code::TrackWithoutTarget, Place::default().at_joint(lost.first()?), message))
}

/// The message for all of a source's retargeted clips.
pub(super) fn summary(retargeter: &Retargeter, source: &Model) -> String {
    let mut message = String::from(match retargeter.pairing() {
        Pairing::Humanoid => "retargeted as a humanoid",
        Pairing::Structure => "retargeted by the shape of the skeleton",
        _ => "retargeted by joint names",
    });
    if retargeter.source_up != Vec3::Y {
        let axis = retargeter.source_up.abs().max_position();
        message += &format!(
            ", taking {}{} for up",
            if retargeter.source_up[axis] < 0.0 { "-" } else { "" },
            ["X", "Y", "Z"][axis]
        );
    }
    if retargeter.leaves_skin_still {
        message += ", but the character's mesh is weighted to none of those joints and will not move";
    }
    let is_lost = |node: &NodeId| retargeter.posed[node.index()] && !retargeter.used[node.index()];
    let joints: Vec<String> = source.skeleton().nodes().filter(is_lost).map(|node| joint_label(source, node)).collect();
    let morphs: BTreeSet<usize> = source.clips().iter().flat_map(|clip| lost_morphs(retargeter, clip)).collect();
    let morphs: Vec<String> = morphs.into_iter().map(|morph| source.morph_names()[morph].clone()).collect();

    let tracks = source.clips().iter().flat_map(|clip| &clip.nodes);
    let scaled: BTreeSet<NodeId> =
        tracks.filter(|tracks| loses_scale(retargeter.pairing(), tracks)).map(|tracks| tracks.node).collect();
    let scaled: Vec<String> = scaled.into_iter().map(|node| joint_label(source, node)).collect();

    let expressions = retargeter.face.lost_expressions.clone();
    let lists = [
        ("the motion of", joints),
        ("the stretching of", scaled),
        ("the morphs", morphs),
        ("the expressions", expressions),
    ];
    let mut lost: Vec<String> = lists
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(what, names)| format!("{what} {}", listed(names)))
        .collect();
    lost.extend(retargeter.face.loses_gaze.then(|| "the gaze".into()));
    if lost.is_empty() {
        message + "; nothing was left out"
    } else {
        format!("{message}; left out: {}", lost.join("; "))
    }
}

fn lost_morphs<'a>(retargeter: &'a Retargeter, clip: &'a Clip) -> impl Iterator<Item = usize> {
    clip.morphs.iter().map(|track| track.morph).filter(|&morph| retargeter.morphs.get(morph).is_some_and(Vec::is_empty))
}

/// Whether it has a change of scale that retargeting drops: any for a humanoid, and otherwise one that is uneven.
fn loses_scale(pairing: Pairing, tracks: &NodeTracks) -> bool {
    let Some(&first) = tracks.scale.values().first() else { return false };
    let is_kept = |scale: &Vec3| {
        let change = scale / first;
        let kept = if pairing == Pairing::Humanoid { 1.0 } else { change.x };
        change.abs_diff_eq(Vec3::splat(kept), 0.01)
    };
    !tracks.scale.values().iter().all(is_kept)
}
