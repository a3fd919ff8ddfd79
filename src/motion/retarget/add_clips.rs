//! Adds all of one model's clips to another, with findings that say what was done and what was left out.

use std::collections::BTreeSet;

use glam::Vec3;

use super::copy::missing_helpers;
use super::error::RetargetError;
use super::retargeter::{Pairing, RetargetOptions, Retargeter};
use crate::animation::{Clip, NodeId, NodeTracks};
use crate::model::{Code, Finding, Model, Place};
use crate::motion::names::{joint_label, listed};

/// Adds the clips of `source` to `model`, retargeted unless the two have one skeleton.
///
/// A lone clip is called `name`; several, `name/CLIP`. A finding says that they were retargeted and what was left
/// out, or counts the copied tracks that found no joint. The skeleton may gain nodes, and so be numbered anew. On an
/// error the model is as it was. The [module](crate::motion) has an example.
pub fn add_clips(
    model: &mut Model,
    source: &Model,
    name: &str,
    options: &RetargetOptions,
) -> Result<Pairing, RetargetError> {
    if source.clips().is_empty() {
        return Err(RetargetError::NoClips);
    }
    let mut retargeter = Retargeter::new(source, model, options)?;
    if retargeter.pairing() == Pairing::Same {
        let helpers = missing_helpers(model, source);
        if !helpers.is_empty() {
            let mut extended = model.clone();
            extended.add_scale_helpers(&helpers);
            retargeter = Retargeter::new(source, &extended, options)?;
            *model = extended;
        }
    }
    let is_copy = retargeter.pairing() == Pairing::Same;
    for clip in source.clips() {
        let name = if source.clips().len() == 1 { name.into() } else { format!("{name}/{}", clip.name) };
        let faults = source.findings().iter().filter(|finding| finding.place.clip.as_ref() == Some(&clip.name));
        for fault in faults.cloned().chain(lost_tracks(&retargeter, source, clip).filter(|_| is_copy)) {
            model.add_finding(Finding { place: Place { clip: Some(name.clone()), ..fault.place }, ..fault });
        }
        model.clips_mut().push(Clip { name, ..retargeter.retarget(clip) });
    }
    if !is_copy {
        let place = if source.clips().len() == 1 { name.into() } else { format!("{name}/*") };
        model.add_finding(Finding::new(Code::Retargeted, Place::clip(&place), summary(&retargeter, source)));
    }
    Ok(retargeter.pairing())
}

fn lost_morphs<'a>(retargeter: &'a Retargeter, clip: &'a Clip) -> impl Iterator<Item = usize> {
    clip.morphs.iter().map(|track| track.morph).filter(|&morph| retargeter.morphs.get(morph).is_some_and(Vec::is_empty))
}

fn lost_tracks(retargeter: &Retargeter, source: &Model, clip: &Clip) -> Option<Finding> {
    let nodes =
        clip.nodes.iter().map(|tracks| tracks.node).filter(|node| retargeter.used.get(node.index()) == Some(&false));
    let morphs = lost_morphs(retargeter, clip).map(|morph| source.morph_names()[morph].as_str());
    let lost: Vec<&str> = nodes.map(|node| source.skeleton().name(node)).chain(morphs).collect();
    let message = format!("{} of its {} tracks found no joint", lost.len(), clip.nodes.len() + clip.morphs.len());
    Some(Finding::new(Code::TrackWithoutTarget, Place::default().at_joint(lost.first()?), message))
}

fn summary(retargeter: &Retargeter, source: &Model) -> String {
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

    let scales = |tracks: &NodeTracks| {
        let values = tracks.scale.values();
        let is_even = |scale: &Vec3| (scale / values[0]).abs_diff_eq(Vec3::splat(scale.x / values[0].x), 0.01);
        let holds = |scale: &Vec3| (scale / values[0]).abs_diff_eq(Vec3::ONE, 0.01);
        if retargeter.pairing() == Pairing::Humanoid { !values.iter().all(holds) } else { !values.iter().all(is_even) }
    };
    let tracks = source.clips().iter().flat_map(|clip| &clip.nodes);
    let scaled: BTreeSet<NodeId> = tracks.filter(|tracks| scales(tracks)).map(|tracks| tracks.node).collect();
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
