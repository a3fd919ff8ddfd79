//! Gives one model the clips of another, bound by name.

mod frames;
mod names;

use glam::Vec3;

use super::Cause;

use crate::animation::{Clip, Interpolation, MorphTrack, NodeId, NodeTracks, Track};
use crate::model::scale_helpers::NewHelper;
use crate::model::{Code, Finding, Model, Place};
use frames::Frames;

/// A copy of `model` with the clips of `lender` added, and named after `stem`.
pub(super) fn clips(model: &Model, lender: &Model, stem: &str) -> Result<Model, Cause> {
    if lender.clips().is_empty() {
        return Err(Cause::NoClips);
    }
    let mut model = model.clone();
    model.add_scale_helpers(&missing_helpers(&model, lender));
    let binder = Binder::new(&model, lender);
    if !lender.clips().iter().any(|clip| binder.moves_something(clip)) {
        let tracks = lender.clips().iter().map(|clip| clip.nodes.len() + clip.morphs.len()).sum();
        return Err(Cause::NoMatchingJoints { tracks });
    }
    for source in lender.clips() {
        let name = if lender.clips().len() == 1 { stem.into() } else { format!("{stem}/{}", source.name) };
        let faults = lender.findings().iter().filter(|finding| finding.place.clip.as_ref() == Some(&source.name));
        for fault in faults.cloned().chain(binder.lost_tracks(source)) {
            model.add_finding(Finding { place: Place { clip: Some(name.clone()), ..fault.place }, ..fault });
        }
        model.clips_mut().push(Clip { name, ..binder.bind(source) });
    }
    Ok(model)
}

/// FBX gives a node a scale helper only in a file that scales it, so clips must bring theirs along.
fn missing_helpers(model: &Model, lender: &Model) -> Vec<NewHelper> {
    let (own, lent) = (model.skeleton(), lender.skeleton());
    let partners = names::match_nodes(own, lent);
    let (own_helpers, lent_helpers) = (scale_helpers(model), scale_helpers(lender));
    let helper_for = |parent: NodeId| {
        let lacks = own_helpers[parent.index()].is_none() && lent_helpers[partners[parent.index()]?.index()].is_some();
        lacks.then(|| NewHelper { parent, children: Vec::new() })
    };
    let mut helpers: Vec<Option<NewHelper>> = own.nodes().map(helper_for).collect();
    for child in own.nodes() {
        let Some(parent) = own.parent(child) else { continue };
        let ignores_scale =
            partners[child.index()].is_some_and(|partner| lent.parent(partner) == partners[parent.index()]);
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

/// Rewrites the lender's clips for the model.
struct Binder<'a> {
    lender: &'a Model,
    /// For each of the lender's nodes, the model's.
    nodes: Vec<Option<NodeId>>,
    /// For each of the lender's morphs, the model's. Several meshes can have a morph of one name.
    morphs: Vec<Vec<usize>>,
    /// For each of the model's nodes, its scale helper if the lender has none.
    idle_helpers: Vec<Option<NodeId>>,
    frames: Frames,
}

impl<'a> Binder<'a> {
    fn new(model: &Model, lender: &'a Model) -> Self {
        let partners = names::match_nodes(model.skeleton(), lender.skeleton());
        let mut nodes = vec![None; lender.skeleton().len()];
        for (node, partner) in model.skeleton().nodes().zip(&partners) {
            if let Some(partner) = partner {
                nodes[partner.index()] = Some(node);
            }
        }
        let helpers = scale_helpers(model).into_iter();
        Self {
            lender,
            nodes,
            morphs: names::match_morphs(model.morph_names(), lender.morph_names()),
            idle_helpers: helpers.map(|helper| helper.filter(|helper| partners[helper.index()].is_none())).collect(),
            frames: Frames::new(model, lender, &partners),
        }
    }

    /// That two files both have a node called "Armature" does not make them one rig.
    fn moves_something(&self, clip: &Clip) -> bool {
        clip.nodes.iter().filter_map(|tracks| self.nodes[tracks.node.index()]).any(|node| self.frames.is_in_rig(node))
            || clip.morphs.iter().any(|track| !self.morphs[track.morph].is_empty())
    }

    fn lost_tracks(&self, clip: &Clip) -> Option<Finding> {
        let nodes = clip.nodes.iter().map(|tracks| tracks.node).filter(|node| self.nodes[node.index()].is_none());
        let morphs = clip.morphs.iter().map(|track| track.morph).filter(|&morph| self.morphs[morph].is_empty());
        let nodes = nodes.map(|node| self.lender.skeleton().name(node));
        let lost: Vec<&str> = nodes.chain(morphs.map(|morph| self.lender.morph_names()[morph].as_str())).collect();
        let message = format!("{} of its {} tracks found no joint", lost.len(), clip.nodes.len() + clip.morphs.len());
        Some(Finding::new(Code::TrackWithoutTarget, Place::default().at_joint(lost.first()?), message))
    }

    fn bind(&self, clip: &Clip) -> Clip {
        let mut nodes = Vec::new();
        for tracks in &clip.nodes {
            let Some(node) = self.nodes[tracks.node.index()] else { continue };
            nodes.push(self.frames.convert(tracks, node));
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
