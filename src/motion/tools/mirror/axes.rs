//! Works out the change of axes that turns one joint's keys into its twin's.
//!
//! A reflection is a half turn about the plane's normal, with every vector negated. Only the half turn acts on rotations.

use glam::{Mat3, Quat, Vec3};

use super::pairs::Pairs;
use crate::math::Transform;
use crate::motion::rig::{Rig, Similarity, best_fit_rotation, nearest_axis, nearest_axis_rotation};

/// In radians, and as a share of the model's size. Under a skin, twins whose bones miss each other's mirror image by
/// less were only placed by hand; past both, they were bound in different poses.
const POSED_ANGLE: f32 = 0.09;
const POSED_DISTANCE: f32 = 0.01;
/// In radians. Axes found from a mean pose, which lie this near to each other's, are taken to be the same.
const SAME_AXES: f32 = 0.45;
/// In radians: how nearly the bones must then mirror each other.
const SAME_BONE: f32 = 0.06;

/// Gives a node the local transform that mirrors that of `source`.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisMap {
    pub source: usize,
    /// From the axes of the source's parent to those of the node's, but for the negation.
    before: Quat,
    /// From the node's own axes to the source's.
    after: Quat,
    /// The source's and the node's translations that answer to each other, and their scales.
    translations: [Vec3; 2],
    scales: [Vec3; 2],
    /// The node's parent's units for one of the source's parent's.
    units: f32,
    /// Which of the source's axes each of the node's is.
    permutation: Mat3,
}

impl AxisMap {
    pub fn rotation(&self, rotation: Quat) -> Quat {
        self.before * rotation * self.after
    }

    /// A change of translation.
    pub fn shift(&self, shift: Vec3) -> Vec3 {
        self.before * shift * -self.units
    }

    /// What a translation needs besides [`shift`](Self::shift).
    pub fn translation_offset(&self) -> Vec3 {
        self.translations[1] - self.shift(self.translations[0])
    }

    pub fn scale(&self, scale: Vec3) -> Vec3 {
        self.permutation * (scale / self.scales[0]) * self.scales[1]
    }

    /// Whether an uneven scale has axes to go to.
    pub fn keeps_axes(&self) -> bool {
        nearest_axis_rotation(self.after).angle_between(self.after) < 0.05
    }

    fn inverse(self, node: usize) -> Self {
        let swapped = |[from, to]: [Vec3; 2]| [to, from];
        Self {
            source: node,
            before: self.before.conjugate(),
            after: self.after.conjugate(),
            translations: swapped(self.translations),
            scales: swapped(self.scales),
            units: self.units.recip(),
            permutation: self.permutation.transpose(),
        }
    }
}

/// The map of each node, with the twins whose bones were turned to mirror each other.
pub(super) struct AxisMaps {
    /// None for a node that only one side has, which keeps its keys.
    pub maps: Vec<Option<AxisMap>>,
    pub is_corrected: Vec<bool>,
}

impl AxisMaps {
    /// `pose` is in world space. `is_mean` says that it is the mean of some clips, and so only roughly symmetric.
    pub fn new(rig: &Rig, pairs: &Pairs, pose: &[Similarity], is_mean: bool, size: f32) -> Self {
        let has_twin = |node: &usize| pairs.partners[*node].is_some();
        let is_fork = (0..pose.len()).map(|node| rig.joint_tree.children(node).iter().any(has_twin)).collect();
        let leads_to_twins = rig.tree.with_ancestors((0..pose.len()).filter(has_twin));
        let solver = Solver { rig, pairs, pose, size, is_fork, leads_to_twins };
        let mirror = half_turn(pairs.plane.normal);
        // A mean pose faces wherever its clips go, which mirroring changes. The nearest axis stays the same, and X
        // counts double so that a walk along a diagonal is no tie.
        let of_world = half_turn(nearest_axis(pairs.plane.normal * Vec3::new(2.0, 1.0, 1.0)));
        // For each node, the half turn that takes it to its twin in `pose`.
        let mut turns = vec![mirror; pose.len()];
        let mut is_sided = vec![false; pose.len()];
        let mut all = Self { maps: vec![None; pose.len()], is_corrected: vec![false; pose.len()] };
        for node in 0..pose.len() {
            let (parent, partner) = (rig.tree.parent(node), pairs.partners[node]);
            let inherited = parent.map_or(mirror, |parent| turns[parent]);
            is_sided[node] = partner.is_some() || parent.is_some_and(|parent| is_sided[parent]);
            turns[node] = inherited;
            match partner {
                Some(twin) if twin < node => {
                    (turns[node], all.is_corrected[node]) = (turns[twin].conjugate(), all.is_corrected[twin]);
                    all.maps[node] = all.maps[twin].map(|map| map.inverse(twin));
                }
                None if is_sided[node] => {}
                _ => {
                    let twin = partner.unwrap_or(node);
                    if let Some(turn) = solver.corrected_turn(node, twin, inherited, inherited != mirror) {
                        (turns[node], all.is_corrected[node]) = (turn, true);
                    }
                    if is_mean {
                        turns[node] = solver.with_same_axes(node, twin, turns[node]).unwrap_or(turns[node]);
                    }
                    let is_placed_by_file = |own: usize| rig.tree.ancestors(own).all(|above| !rig.animated[above]);
                    let [parent_turn, turn] = [(parent, inherited), (Some(node), turns[node])]
                        .map(|(own, turn)| if is_mean && own.is_none_or(is_placed_by_file) { of_world } else { turn });
                    all.maps[node] = Some(solver.map(node, twin, parent_turn, turn));
                }
            }
        }
        all
    }
}

struct Solver<'a> {
    rig: &'a Rig<'a>,
    pairs: &'a Pairs,
    pose: &'a [Similarity],
    size: f32,
    /// For each node, whether one of its children has a twin, and whether it or a node under it has.
    is_fork: Vec<bool>,
    leads_to_twins: Vec<bool>,
}

impl Solver<'_> {
    /// The bones from `node` to its children, each with the one from `twin` that it should mirror.
    fn bones(&self, node: usize, twin: usize) -> Vec<(Vec3, Vec3)> {
        let at = |node: usize| self.pose[node].translation;
        let twin_of =
            |child: usize| self.pairs.partners[child].or((node == twin && self.leads_to_twins[child]).then_some(child));
        let twins = self.rig.joint_tree.children(node).iter().filter_map(|&child| Some((child, twin_of(child)?)));
        let bones = twins.map(|(own, other)| (at(own) - at(node), at(other) - at(twin)));
        // Bones that differ in length, or have none, say nothing of the pose.
        bones
            .filter(|(own, other)| (own.length() - other.length()).abs() < 0.2 * own.length() - 1e-4 * self.size)
            .collect()
    }

    /// The turn under which the bones from `node` mirror those from `twin`, if `turn` does not do.
    fn corrected_turn(&self, node: usize, twin: usize, turn: Quat, is_posed: bool) -> Option<Quat> {
        let (rig, mut bones) = (self.rig, self.bones(node, twin));
        let [own_skin, other_skin] = [node, twin].map(|own| &rig.skin[own]);
        if bones.is_empty() && is_posed && node != twin && own_skin.share.min(other_skin.share) > 0.0 {
            let [own, other] = [node, twin].map(|own| rig.skin[own].centroid - self.pose[own].translation);
            bones.extend(((own.length() - other.length()).abs() < 0.2 * own.length()).then_some((own, other)));
        }
        // Loose feet and roaming hips do not say how the root stands.
        let is_above_body = match rig.is_skinned() {
            true => own_skin.share == 0.0 && !rig.is_below_skin(node),
            false => rig.joint_tree.ancestors(node).all(|own| !self.is_fork[own]),
        };
        let only_places = node == twin && is_above_body;
        let mirrored: Vec<(Vec3, Vec3)> = bones.iter().map(|&(own, other)| (-(turn * own), other)).collect();
        let misses = |(own, other): &(Vec3, Vec3)| {
            own.angle_between(*other) > POSED_ANGLE && own.distance(*other) > POSED_DISTANCE * self.size
        };
        let across = bones.iter().map(|(own, other)| own - other).max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let is_fork = node == twin && across.length() > POSED_DISTANCE * self.size;
        let mut telling = mirrored.iter().zip(&bones).filter(|(_, (own, other))| !is_fork || own != other);
        if only_places || rig.is_skinned() && !is_posed && !telling.all(|(bone, _)| misses(bone)) {
            return None;
        }
        if node != twin {
            return Some((best_fit_rotation(&mirrored) * turn).normalize());
        }
        // A joint of the middle has twins on either side, or else a bone in its plane.
        let normal = if is_fork { across } else { turn.xyz().reject_from(bones[0].0) };
        normal.try_normalize().map(half_turn)
    }

    /// Files of captured motion give twins the same axes but for their signs and order. None if the bones deny that.
    fn with_same_axes(&self, node: usize, twin: usize, turn: Quat) -> Option<Quat> {
        let (own, other) = (self.pose[node].rotation, self.pose[twin].rotation);
        let local = other.conjugate() * turn * own;
        let snapped = nearest_axis_rotation(local);
        let turn = other * snapped * own.conjugate();
        let fits = self.bones(node, twin).iter().all(|&(own, other)| (-(turn * own)).angle_between(other) < SAME_BONE);
        let is_reflection = node != twin || snapped.w.abs() < 1e-3;
        (fits && is_reflection && snapped.angle_between(local) < SAME_AXES).then_some(turn)
    }

    fn map(&self, node: usize, twin: usize, parent_turn: Quat, turn: Quat) -> AxisMap {
        let (rig, pose) = (self.rig, self.pose);
        let parents = [twin, node].map(|own| rig.tree.parent(own).map_or(Similarity::IDENTITY, |parent| pose[parent]));
        let rests: [Transform; 2] = [twin, node].map(|own| rig.model.skeleton().rest()[own]);
        // What a negative scale turns besides the rotation.
        let [twin_flip, own_flip] = rests.map(|rest| Similarity::unmirrored(Quat::IDENTITY, rest.scale));
        let axes = (pose[twin].rotation.conjugate() * turn * pose[node].rotation).normalize();

        let mut translations = rests.map(|rest| rest.translation);
        // A joint that is free to roam, as a loose foot is, may rest in mid-stride.
        let mirror_image = self.pairs.plane.reflect(pose[twin].translation);
        let is_astray = mirror_image.distance(pose[node].translation) > 2.0 * POSED_DISTANCE * self.size;
        if node != twin && is_astray && rig.is_skinned() && !rig.is_below_skin(node) && self.is_in_middle(node) {
            let is_centred = self.pairs.plane.distance(parents[1].translation) < 5.0 * POSED_DISTANCE * self.size;
            translations = match is_centred && rig.tree.parent(node) == rig.tree.parent(twin) {
                true => [Vec3::ZERO; 2],
                false => [translations[0], parents[1].inverse().transform_point(mirror_image)],
            };
        }
        let after = (twin_flip.conjugate() * axes * own_flip).normalize();
        let permutation = Mat3::from_quat(nearest_axis_rotation(after)).abs().transpose();
        let permutation = Mat3::from_cols_array(&permutation.to_cols_array().map(f32::round));
        let is_own_inverse = node != twin || permutation == permutation.transpose();
        AxisMap {
            source: twin,
            before: (parents[1].rotation.conjugate() * parent_turn.conjugate() * parents[0].rotation).normalize(),
            after,
            translations,
            scales: rests.map(|rest| Vec3::select(rest.scale.cmpeq(Vec3::ZERO), Vec3::ONE, rest.scale)),
            units: parents[0].scale / parents[1].scale,
            permutation: if is_own_inverse { permutation } else { Mat3::IDENTITY },
        }
    }

    /// Whether no twin lies above the node.
    fn is_in_middle(&self, node: usize) -> bool {
        self.rig.tree.ancestors(node).skip(1).all(|ancestor| self.pairs.partners[ancestor].is_none())
    }
}

fn half_turn(axis: Vec3) -> Quat {
    Quat::from_vec4(axis.extend(0.0))
}
