//! A model's left and right, and the mirror image of its clips.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;

use super::axes::AxisMaps;
use super::names::{names_a_side, pair_names};
use super::pairs::Pairs;
use crate::animation::{Clip, NodeId, Pose, Track};
use crate::model::Model;
use crate::motion::humanoid::find_in;
use crate::motion::names::{joint_label, listed};
use crate::motion::rig::{Rig, Similarity};
use crate::motion::stance::pose_from_clips;
use crate::motion::tools::size::model_size;
use crate::motion::tracks::{Channel, TrackTable, holds_still, map_values_with_offset};

/// As a share of the model's size. A joint farther than this from the plane is on one side.
const OFF_CENTRE: f32 = 0.02;
/// A value without keys stays so if its mirror image is this near to its rest, as a share of its size.
const AT_REST: f32 = 1e-4;

/// Which joints and morphs of a model are each other's twins, and the plane between them.
///
/// Joints are paired by name, by their place in a humanoid, or by where they lie; morphs by name. Their local axes
/// may be anything, and the model may face any way. It measures the model once, so use one for many clips.
///
/// ```
/// use rigview::motion::Symmetry;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let symmetry = Symmetry::new(&model);
/// let [left, right] = ["LeftHand", "RightHand"].map(|name| model.skeleton().find(name));
/// assert_eq!(left.and_then(|left| symmetry.partner(left)), right);
///
/// let wave = &model.clips()[model.find_clip("Wave").ok_or("no such clip")?];
/// let with_the_other_hand = symmetry.mirror(wave);
/// assert!(symmetry.warnings(&model, wave).is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Symmetry {
    rest: Pose,
    pairs: Pairs,
    axes: AxisMaps,
    morph_partners: Vec<Option<usize>>,
    /// The nodes whose translation is an expression's weight, each with the node of its twin, or else itself.
    expressions: BTreeMap<usize, usize>,
    is_off_centre: Vec<bool>,
    is_skinned: bool,
    is_from_clips: bool,
}

impl Symmetry {
    /// It goes by the pose in which the model was skinned or, for a skeleton that has only a zero pose, by its clips.
    pub fn new(model: &Model) -> Self {
        let model = &*model.without_prop_meshes();
        let rig = Rig::new(model);
        let humanoid = find_in(&rig).ok();
        let mean = humanoid.as_ref().filter(|_| !rig.is_skinned()).and_then(|own| pose_from_clips(&rig, own));
        let is_from_clips = mean.is_some();
        let pose = mean.unwrap_or_else(|| neutral_pose(&rig));
        let size = model_size(model, |joint| pose[joint].translation, rig.skin.iter().map(|skin| skin.bounds));

        let pairs = Pairs::find(&rig, humanoid.as_ref(), &pose, size);
        // A joint of the middle may lean, so its own bone counts, and not how far off that has taken it.
        let is_off_centre = |node: usize| {
            let from = rig.tree.parent(node).map_or(pairs.plane.point, |parent| pose[parent].translation);
            let own = pose[node].translation;
            (own - from).dot(pairs.plane.normal).abs().min(pairs.plane.distance(own)) > OFF_CENTRE * size
        };
        Self {
            rest: model.rest_pose().clone(),
            axes: AxisMaps::new(&rig, &pairs, &pose, is_from_clips, size),
            morph_partners: pair_names(&model.morph_names().iter().map(String::as_str).collect::<Vec<_>>()),
            expressions: pair_expressions(model),
            is_off_centre: (0..pose.len()).map(is_off_centre).collect(),
            is_skinned: rig.is_skinned(),
            is_from_clips,
            pairs,
        }
    }

    /// The twin of `node` on the other side, if it has one.
    pub fn partner(&self, node: NodeId) -> Option<NodeId> {
        self.pairs.partners.get(node.index())?.map(|partner| NodeId(partner as u32))
    }

    /// The clip with left for right. Its keys keep their times and their kind.
    pub fn mirror(&self, clip: &Clip) -> Clip {
        let old = TrackTable::new(clip, &self.rest);
        let mut new = old.clone();
        for (node, map) in self.axes.maps.iter().enumerate() {
            let Some(map) = map.filter(|_| !self.expressions.contains_key(&node)) else { continue };
            let (source, tracks) = (&old.nodes[map.source], &mut new.nodes[node]);
            let (from, to, offset) = (self.rest.locals[map.source], self.rest.locals[node], map.translation_offset());
            let rests = [from.translation, to.translation];
            tracks.translation = mirrored(&source.translation, rests, |own| map.shift(own), |own| own + offset);
            tracks.rotation =
                mirrored(&source.rotation, [from.rotation, to.rotation], |own| map.rotation(own), |own| own);
            tracks.scale = mirrored(&source.scale, [from.scale, to.scale], |own| map.scale(own), |own| own);
        }
        for (&node, &source) in &self.expressions {
            let rests = [source, node].map(|own| self.rest.locals[own].translation);
            new.nodes[node].translation = mirrored(&old.nodes[source].translation, rests, |own| own, |own| own);
        }
        for (morph, partner) in self.morph_partners.iter().enumerate() {
            let Some(partner) = *partner else { continue };
            let rests = [partner, morph].map(|own| self.rest.morph_weights[own]);
            new.morphs[morph] = mirrored(&old.morphs[partner], rests, |own| own, |own| own);
        }
        new.into_clip(&clip.name, clip.duration)
    }

    /// What [`mirror`](Self::mirror) guesses for this clip of `model`, or cannot swap, one line for each kind.
    ///
    /// # Panics
    ///
    /// If `model` is not the one that was measured, and has fewer nodes or morphs.
    pub fn warnings(&self, model: &Model, clip: &Clip) -> Vec<String> {
        let table = TrackTable::new(clip, &self.rest);
        let joints = |test: &dyn Fn(usize) -> bool| -> Vec<String> {
            let nodes = (0..table.nodes.len()).filter(|&node| table.nodes[node].has_keys() && test(node));
            let nodes = nodes.filter(|node| !self.expressions.contains_key(node));
            nodes.map(|node| joint_label(model, NodeId(node as u32))).collect()
        };
        let moves = |node: usize| {
            let tracks = &table.nodes[node];
            !(holds_still(&tracks.translation) && holds_still(&tracks.rotation) && holds_still(&tracks.scale))
        };
        let is_lone = |node: usize| {
            self.pairs.partners[node].is_none() && (self.axes.maps[node].is_none() || self.is_off_centre[node])
        };
        let is_skewed = |node: usize| {
            let scales = table.nodes[node].scale.values().iter().map(|scale| scale / self.rest.locals[node].scale);
            let is_uneven = scales.into_iter().any(|scale| scale.max_element() - scale.min_element() > 0.01);
            is_uneven && self.axes.maps[node].is_some_and(|map| !map.keeps_axes())
        };
        let lone_morphs = (0..table.morphs.len()).filter(|&morph| {
            let is_used = table.morphs[morph].values().iter().any(|&weight| weight != self.rest.morph_weights[morph]);
            is_used && self.morph_partners[morph].is_none() && names_a_side(&model.morph_names()[morph])
        });
        let lone_expressions = model.expression_nodes().into_iter().filter(|(name, node)| {
            let node = node.index();
            self.expressions.get(&node) == Some(&node) && names_a_side(name) && table.nodes[node].has_keys()
        });
        let lists = [
            ("these joints have no twin, so they stay on their side", joints(&|node| is_lone(node) && moves(node))),
            (
                "these joints were paired by where they lie, and not by name",
                joints(&|node| self.pairs.is_guessed[node]),
            ),
            (
                "these joints were not bound as their twins' mirror images, so their roll is a guess",
                joints(&|node| self.is_skinned && self.axes.is_corrected[node]),
            ),
            ("the uneven scale of these joints went to their twins' nearest axes", joints(&is_skewed)),
            (
                "these morphs have no twin, so they stay on their side",
                lone_morphs.map(|morph| model.morph_names()[morph].clone()).collect(),
            ),
            (
                "these expressions have no twin, so they stay on their side",
                lone_expressions.map(|(name, _)| name).collect(),
            ),
        ];
        let mut warnings = Vec::new();
        if self.pairs.plane_is_guessed && !clip.nodes.is_empty() {
            let [x, y, z] = (self.pairs.plane.normal + Vec3::ZERO).to_array();
            warnings.push(format!("no joints are twins, so left to right is taken to be along {x:.2},{y:.2},{z:.2}"));
        }
        if self.is_from_clips {
            warnings.push("the rest pose shows no symmetry, so the joints' axes are guessed from the motion".into());
        }
        let filled = lists.iter().filter(|(_, names)| !names.is_empty());
        warnings.extend(filled.map(|(what, names)| format!("{what}: {}", listed(names))));
        warnings
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetry").field("plane", &self.pairs.plane).finish_non_exhaustive()
    }
}

fn pair_expressions(model: &Model) -> BTreeMap<usize, usize> {
    let expressions = model.expression_nodes();
    let partners = pair_names(&expressions.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
    let node = |expression: usize| expressions[expression].1.index();
    partners.into_iter().enumerate().map(|(own, partner)| (node(own), node(partner.unwrap_or(own)))).collect()
}

/// `rests` are the source's and the node's own. A source without keys still needs one where the two do not mirror.
fn mirrored<T: Channel>(
    source: &Track<T>,
    rests: [T; 2],
    linear: impl Fn(T) -> T,
    offset: impl Fn(T) -> T,
) -> Track<T> {
    if !source.is_empty() {
        return map_values_with_offset(source, linear, offset);
    }
    let (value, rest) = (offset(linear(rests[0])).aligned_with(rests[1]), rests[1].to_vec4());
    let is_at_rest = value.to_vec4().abs_diff_eq(rest, AT_REST * rest.length() + 1e-6);
    if is_at_rest { Track::default() } else { Track::linear(vec![0.0], vec![value]) }
}

/// The pose in which the model was skinned, in world space. The nodes that only place it stay as they rest.
fn neutral_pose(rig: &Rig) -> Vec<Similarity> {
    let leads_to_skin = rig.leads_to_skin();
    let mut only_places = vec![false; rig.tree.len()];
    for node in 0..rig.tree.len() {
        let branches = rig.tree.children(node).iter().filter(|&&child| leads_to_skin[child]).count();
        only_places[node] = rig.tree.parent(node).is_none_or(|parent| only_places[parent])
            && (!rig.is_bound(node) || !rig.has_skin(node) && branches <= 1);
    }
    (0..rig.tree.len()).map(|node| if only_places[node] { rig.rest[node] } else { rig.reference[node] }).collect()
}
