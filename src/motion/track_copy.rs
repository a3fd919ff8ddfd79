//! Copies the tracks of one model's clips to the joints of another that have the same names.

use glam::Vec3;

use super::error::RetargetError;
use super::joint_spaces::JointSpaces;
use super::names;
use crate::animation::{Clip, Interpolation, MorphTrack, NodeId, NodeTracks, Track};
use crate::model::scale_helpers::NewHelper;
use crate::model::{Code, Finding, Model, Place};

/// Adds the clips of `source` to `model`, bound by joint name. On an error the model is as it was.
///
/// A lone clip is called `name`; several, `name/CLIP`. Tracks that find no joint are counted in a finding.
/// The skeleton may gain nodes, and so be numbered anew.
pub fn add_clips(model: &mut Model, source: &Model, name: &str) -> Result<(), RetargetError> {
    if source.clips().is_empty() {
        return Err(RetargetError::NoClips);
    }
    let mut binder = Binder::new(model, source);
    if !source.clips().iter().any(|clip| binder.moves_something(clip)) {
        let tracks = source.clips().iter().map(|clip| clip.nodes.len() + clip.morphs.len()).sum();
        return Err(RetargetError::NoMatchingJoints { tracks });
    }
    let helpers = missing_helpers(model, source);
    if !helpers.is_empty() {
        model.add_scale_helpers(&helpers);
        binder = Binder::new(model, source);
    }
    for clip in source.clips() {
        let name = if source.clips().len() == 1 { name.into() } else { format!("{name}/{}", clip.name) };
        let faults = source.findings().iter().filter(|finding| finding.place.clip.as_ref() == Some(&clip.name));
        for fault in faults.cloned().chain(binder.lost_tracks(clip)) {
            model.add_finding(Finding { place: Place { clip: Some(name.clone()), ..fault.place }, ..fault });
        }
        model.clips_mut().push(Clip { name, ..binder.bind(clip) });
    }
    Ok(())
}

/// FBX gives a node a scale helper only in a file that scales it, so clips must bring theirs along.
fn missing_helpers(model: &Model, source: &Model) -> Vec<NewHelper> {
    let (target_skeleton, source_skeleton) = (model.skeleton(), source.skeleton());
    let partners = names::match_nodes(target_skeleton, source_skeleton);
    let (target_helpers, source_helpers) = (scale_helpers(model), scale_helpers(source));
    let helper_for = |parent: NodeId| {
        let lacks =
            target_helpers[parent.index()].is_none() && source_helpers[partners[parent.index()]?.index()].is_some();
        lacks.then(|| NewHelper { parent, children: Vec::new() })
    };
    let mut helpers: Vec<Option<NewHelper>> = target_skeleton.nodes().map(helper_for).collect();
    for child in target_skeleton.nodes() {
        let Some(parent) = target_skeleton.parent(child) else { continue };
        let ignores_scale =
            partners[child.index()].is_some_and(|partner| source_skeleton.parent(partner) == partners[parent.index()]);
        if let Some(helper) = helpers[parent.index()].as_mut().filter(|_| !ignores_scale) {
            helper.children.push(child);
        }
    }
    helpers.into_iter().flatten().collect()
}

/// The scale helper of each node that has one.
fn scale_helpers(model: &Model) -> Vec<Option<NodeId>> {
    let mut helpers = vec![None; model.skeleton().len()];
    for &node in model.scale_helpers() {
        if let Some(parent) = model.scale_helper_owner(node) {
            helpers[parent.index()] = Some(node);
        }
    }
    helpers
}

/// Rewrites the source's clips for the model.
struct Binder<'a> {
    source: &'a Model,
    /// For each of the source's nodes, the model's.
    nodes: Vec<Option<NodeId>>,
    /// For each of the source's morphs, the model's. Several meshes can have a morph of one name.
    morphs: Vec<Vec<usize>>,
    /// For each of the model's nodes, its scale helper if the source has none.
    idle_helpers: Vec<Option<NodeId>>,
    spaces: JointSpaces,
}

impl<'a> Binder<'a> {
    fn new(model: &Model, source: &'a Model) -> Self {
        let partners = names::match_nodes(model.skeleton(), source.skeleton());
        let mut nodes = vec![None; source.skeleton().len()];
        for (node, partner) in model.skeleton().nodes().zip(&partners) {
            if let Some(partner) = partner {
                nodes[partner.index()] = Some(node);
            }
        }
        let helpers = scale_helpers(model).into_iter();
        Self {
            source,
            nodes,
            morphs: names::match_morphs(model.morph_names(), source.morph_names()),
            idle_helpers: helpers.map(|helper| helper.filter(|helper| partners[helper.index()].is_none())).collect(),
            spaces: JointSpaces::new(model, source, &partners),
        }
    }

    /// That two files both have a node called "Armature" does not make them one rig.
    fn moves_something(&self, clip: &Clip) -> bool {
        clip.nodes.iter().filter_map(|tracks| self.nodes[tracks.node.index()]).any(|node| self.spaces.is_in_rig(node))
            || clip.morphs.iter().any(|track| !self.morphs[track.morph].is_empty())
    }

    fn lost_tracks(&self, clip: &Clip) -> Option<Finding> {
        let nodes = clip.nodes.iter().map(|tracks| tracks.node).filter(|node| self.nodes[node.index()].is_none());
        let morphs = clip.morphs.iter().map(|track| track.morph).filter(|&morph| self.morphs[morph].is_empty());
        let nodes = nodes.map(|node| self.source.skeleton().name(node));
        let lost: Vec<&str> = nodes.chain(morphs.map(|morph| self.source.morph_names()[morph].as_str())).collect();
        let message = format!("{} of its {} tracks found no joint", lost.len(), clip.nodes.len() + clip.morphs.len());
        Some(Finding::new(Code::TrackWithoutTarget, Place::default().at_joint(lost.first()?), message))
    }

    fn bind(&self, clip: &Clip) -> Clip {
        let mut nodes = Vec::new();
        for tracks in &clip.nodes {
            let Some(node) = self.nodes[tracks.node.index()] else { continue };
            nodes.push(self.spaces.convert(tracks, node));
            // The track holds the whole scale, so a helper must not add its own.
            if let Some(helper) = self.idle_helpers[node.index()].filter(|_| !tracks.scale.is_empty()) {
                let scale = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ONE)]);
                nodes.push(NodeTracks { scale, ..NodeTracks::new(helper) });
            }
        }
        nodes.sort_by_key(|tracks| tracks.node);
        let morphs = clip.morphs.iter().flat_map(|track| {
            self.morphs[track.morph].iter().map(|&morph| MorphTrack { morph, weight: track.weight.clone() })
        });
        Clip { name: clip.name.clone(), duration: clip.duration, nodes, morphs: morphs.collect() }
    }
}
