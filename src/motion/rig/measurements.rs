//! All that retargeting measures of a model before it knows what the model is.

use super::bind_pose::bind_pose;
use super::similarity::Similarity;
use super::skin::{JointSkin, measure_skin};
use super::tree::Tree;
use crate::animation::{Clip, NodeId, Track};
use crate::model::Model;
use crate::motion::tracks::Channel;

/// Keys that differ by less than this share of their size hold still.
const STILL: f32 = 1e-4;
/// In radians. A key this near to the rest pose only repeats it.
const AT_REST: f32 = 0.02;
const MAX_TARGET_CLIPS: usize = 4;

/// Nodes are known by their index in the skeleton.
pub(crate) struct Rig<'a> {
    pub model: &'a Model,
    /// Those of its clips that count in the measurements.
    pub clips: &'a [Clip],
    /// The file's own hierarchy.
    pub tree: Tree,
    /// The same without the nodes that are no part of the skeleton: scale helpers, and props that hang from joints.
    pub joint_tree: Tree,
    /// Whether the node is part of that.
    pub is_joint: Vec<bool>,
    /// World transforms in the file's rest pose.
    pub rest: Vec<Similarity>,
    /// World transforms in the pose in which it was skinned, which is usually the rest pose.
    pub reference: Vec<Similarity>,
    pub reference_is_rest: bool,
    /// In the reference pose.
    pub skin: Vec<JointSkin>,
    /// Whether some clip has a track for the node.
    pub keyed: Vec<bool>,
    /// Whether some clip's keys move the node in the course of time.
    pub animated: Vec<bool>,
    /// Whether that is so, or some key turns it from its rest pose.
    pub posed: Vec<bool>,
    /// How far such keys take it from its place at rest, in the world's units.
    pub travel: Vec<f32>,
}

impl<'a> Rig<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self::with_clips(model, model.clips())
    }

    /// For a model that is to be given clips. It may have hundreds already, and the first few say enough.
    pub fn of_target(model: &'a Model) -> Self {
        Self::with_clips(model, &model.clips()[..model.clips().len().min(MAX_TARGET_CLIPS)])
    }

    fn with_clips(model: &'a Model, clips: &'a [Clip]) -> Self {
        let skeleton = model.skeleton();
        let tree = Tree::of(skeleton);
        let rest = Similarity::world_pose(skeleton, skeleton.rest().iter().copied());
        let bind = bind_pose(model);
        let reference_is_rest = bind.is_none();
        let reference = bind.unwrap_or_else(|| rest.clone());
        let skin = measure_skin(model, &tree, &reference);

        let mut is_joint = vec![true; skeleton.len()];
        for slot in model.slots() {
            // A prop's surface counts for the joint that holds it.
            let is_prop = skin[slot.node.index()].share == 0.0 && model.joints().binary_search(&slot.node).is_err();
            is_joint[slot.node.index()] &= !is_prop;
        }
        model.scale_helpers().iter().for_each(|helper| is_joint[helper.index()] = false);
        let joint_tree = tree.restricted(|node| is_joint[node]);

        let [mut keyed, mut animated, mut posed] = [(); 3].map(|()| vec![false; skeleton.len()]);
        let mut travel = vec![0.0f32; skeleton.len()];
        let is_of_body = |node: usize| node < skeleton.len() && !model.vrm().is_face_node(node);
        for tracks in clips.iter().flat_map(|clip| &clip.nodes).filter(|tracks| is_of_body(tracks.node.index())) {
            let node = tracks.node.index();
            keyed[node] = true;
            let at_rest = skeleton.rest()[node];
            if moves(&tracks.translation) {
                let unit = tree.parent(node).map_or(1.0, |parent| rest[parent].scale.abs());
                let distances = tracks.translation.values().iter().map(|key| key.distance(at_rest.translation) * unit);
                travel[node] = distances.fold(travel[node], f32::max);
                animated[node] = true;
            }
            animated[node] = animated[node] || moves(&tracks.rotation) || moves(&tracks.scale);
            let is_turned =
                tracks.rotation.values().first().is_some_and(|key| key.angle_between(at_rest.rotation) > AT_REST);
            posed[node] |= animated[node] || is_turned;
        }
        Self {
            model,
            clips,
            tree,
            joint_tree,
            is_joint,
            rest,
            reference,
            reference_is_rest,
            skin,
            keyed,
            animated,
            posed,
            travel,
        }
    }

    pub fn name(&self, node: usize) -> &'a str {
        self.model.skeleton().name(NodeId(node as u32))
    }

    pub fn is_skinned(&self) -> bool {
        !self.model.meshes().is_empty()
    }

    /// Whether the node itself moves some of the surface.
    pub fn has_skin(&self, node: usize) -> bool {
        self.skin[node].share > 0.0
    }

    /// Whether the node is one of [`Model::joints`], with or without any weight.
    pub fn is_bound(&self, node: usize) -> bool {
        self.model.joints().binary_search(&NodeId(node as u32)).is_ok()
    }

    pub fn is_scale_helper(&self, node: usize) -> bool {
        self.model.scale_helper_owner(NodeId(node as u32)).is_some()
    }

    /// Whether some node above this one has skin, as above a hand and not above the hips.
    pub fn is_below_skin(&self, node: usize) -> bool {
        self.tree.ancestors(node).skip(1).any(|node| self.has_skin(node))
    }

    /// For each node, whether it or a node below it has skin.
    pub fn leads_to_skin(&self) -> Vec<bool> {
        self.tree.with_ancestors((0..self.tree.len()).filter(|&node| self.has_skin(node)))
    }

    /// Whether the node only marks the end of its parent's bone.
    pub fn is_end_site(&self, node: usize) -> bool {
        self.joint_tree.children(node).is_empty() && !self.has_skin(node) && !self.animated[node]
    }
}

/// Whether its keys differ by more than noise.
fn moves<T: Channel>(track: &Track<T>) -> bool {
    let Some(&first) = track.values().first() else { return false };
    let tolerance = STILL * first.to_vec4().length();
    track.values().iter().any(|value| !value.aligned_with(first).to_vec4().abs_diff_eq(first.to_vec4(), tolerance))
}
