//! Retargets joint by joint, between two skeletons of any kind whose joints have been paired.
//!
//! The target's reference pose is first turned, bone by bone, to point as the source's does. Each joint then
//! departs from that pose as its partner departs from its own, so neither axes nor lengths need agree.

use glam::{Quat, Vec3};

use super::baker::{Baker, FramePose, Freedom};
use super::follower::Follower;
use crate::animation::{Clip, NodeId, NodeTracks};
use crate::math::{Bounds, Transform};
use crate::motion::rig::{
    Rig, Sampler, Similarity, Tree, best_fit_rotation, nearest_axis_rotation, percentile, sample_times,
};
use crate::motion::tracks::FrameGrid;

/// A turn that leaves more than this share of a fork's misfit only trades one difference of build for another.
const MAX_RESIDUAL: f32 = 0.4;
/// In radians.
const MAX_AXES_ANGLE: f32 = 0.1;
/// Fewer joints than this fit each other at some turn by chance.
const MIN_CLOUD: usize = 4;
/// A mirror image must fit the joints better by this share of their spread. Flat skeletons fit either way.
const MIN_MIRROR_GAIN: f32 = 0.05;
const FLOOR_SAMPLES: usize = 120;

pub(super) struct PairedRetargeter {
    source_tree: Tree,
    source_rest: Vec<Transform>,
    /// Takes the source's world to the target's.
    pub placement: Similarity,
    /// For each of the target's nodes.
    followers: Vec<Option<Follower>>,
    baker: Baker,
    /// Whether the source is only a part of the target, such as a hand.
    is_part: bool,
}

impl PairedRetargeter {
    /// `partners` has the source's node for each of the target's, and at least one.
    pub fn new(source: &Rig, target: &Rig, partners: &[Option<usize>]) -> Self {
        let pairs: Vec<(usize, usize)> =
            partners.iter().enumerate().filter_map(|(node, partner)| Some((node, (*partner)?))).collect();
        let paired_tree = target.tree.restricted(|node| partners[node].is_some());
        let is_part = target.is_below_skin(pairs[0].0);
        let placement = placement(source, target, &pairs, &paired_tree, is_part);
        let source_reference: Vec<Similarity> = source.reference.iter().map(|&node| placement * node).collect();

        let mut followers = vec![None; partners.len()];
        let mut freedoms = vec![Freedom::None; partners.len()];
        for &(node, partner) in &pairs {
            let parent = match paired_tree.parent(node) {
                Some(parent) => partners[parent],
                None if is_part => source.tree.parent(partner),
                None => None,
            };
            followers[node] = Some(Follower::new(&source_reference, partner, parent));
            freedoms[node] = Freedom::All;
        }
        let mut reference = aligned_reference(target, &source_reference, partners, &paired_tree);
        if !is_part {
            let lift = Vec3::Y * floor_correction(source, &source_reference, placement, &pairs);
            reference.iter_mut().for_each(|node| node.translation += lift);
        }
        // The baker keeps the nodes above the pairs at rest, so the topmost pairs must be placed from there.
        let carried = target.model.skeleton().with_descendants(pairs.iter().map(|&(node, _)| NodeId(node as u32)));
        for node in (0..partners.len()).filter(|&node| !carried[node] && !is_part) {
            reference[node] = target.rest[node];
        }
        Self {
            source_tree: source.tree.clone(),
            source_rest: source.model.skeleton().rest().to_vec(),
            placement,
            followers,
            baker: Baker::new(target, &target.tree, &reference, &freedoms),
            is_part,
        }
    }

    pub fn retarget(&self, clip: &Clip) -> Vec<NodeTracks> {
        let grid = FrameGrid::of(clip);
        let wanted = self.followers.iter().flatten().map(|follower| follower.source);
        let sampler = &Sampler::new(&self.source_tree, &self.source_rest, clip, wanted);
        let mut tracks = self.baker.bake(grid, || {
            let mut source = vec![Similarity::IDENTITY; self.source_tree.len()];
            move |frame, pose: FramePose| {
                sampler.sample(grid.time(frame), self.placement, &mut source);
                pose.solve(|node, world| {
                    self.followers[node].iter().for_each(|follower| follower.apply(&source, world))
                });
            }
        });
        if self.is_part {
            let is_keyed = |follower: Follower| clip.nodes.iter().any(|tracks| tracks.node.index() == follower.source);
            tracks.retain(|tracks| self.followers[tracks.node.index()].is_some_and(is_keyed));
        }
        tracks
    }
}

/// The turn and the size that bring the source to the target. A whole skeleton turns only from axis to axis,
/// since its rest pose may lean.
fn placement(source: &Rig, target: &Rig, pairs: &[(usize, usize)], paired_tree: &Tree, is_part: bool) -> Similarity {
    let points =
        |&(node, partner): &(usize, usize)| (source.reference[partner].translation, target.reference[node].translation);
    let partner_of = |node: usize| pairs[pairs.partition_point(|pair| pair.0 < node)].1;
    // Unskinned roots and controls lie anywhere.
    let carries_skin = |node: usize| !target.is_skinned() || target.has_skin(node);
    let bones = pairs.iter().filter_map(|pair| {
        let parent = paired_tree.parent(pair.0).filter(|&parent| carries_skin(parent))?;
        let ((from, to), (parent_from, parent_to)) = (points(pair), points(&(parent, partner_of(parent))));
        Some((from - parent_from, to - parent_to))
    });
    let bones: Vec<(Vec3, Vec3)> = bones.collect();
    let [source_length, target_length] =
        [0, 1].map(|side| bones.iter().map(|bone| [bone.0, bone.1][side].length()).sum::<f32>());
    let scale = Some(target_length / source_length).filter(|scale| scale.is_normal()).unwrap_or(1.0);

    // The joints as a cloud about its middle, which a limb in another pose moves less than it does the bones.
    let cloud: Vec<(Vec3, Vec3)> = pairs.iter().filter(|pair| carries_skin(pair.0)).map(points).collect();
    let middle = cloud.iter().fold((Vec3::ZERO, Vec3::ZERO), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    let centred =
        |point: &(Vec3, Vec3)| (point.0 - middle.0 / cloud.len() as f32, point.1 - middle.1 / cloud.len() as f32);
    let cloud: Vec<(Vec3, Vec3)> = cloud.iter().map(centred).map(|(from, to)| (from * scale, to)).collect();
    if is_part {
        return Similarity { scale, ..Similarity::from_rotation(best_fit_rotation(&cloud)) };
    }

    let (source_heading, target_heading) = (heading(source, pairs[0].1), heading(target, pairs[0].0));
    let with_sign = |sign: f32| -> Vec<(Vec3, Vec3)> {
        cloud
            .iter()
            .map(|&(from, to)| (source_heading.inverse() * from * sign, target_heading.inverse() * to))
            .collect()
    };
    let best_misfit = |cloud: &[(Vec3, Vec3)]| misfit(cloud, best_fit_rotation(cloud));
    let size: f32 = cloud.iter().map(|point| point.1.length()).sum();
    let [as_it_is, mirrored] = [1.0, -1.0].map(|sign| best_misfit(&with_sign(sign)));
    let is_mirrored = mirrored < as_it_is - MIN_MIRROR_GAIN * size;
    let sign = if is_mirrored { -1.0 } else { 1.0 };
    let rotation = target_heading * whole_rotation(&with_sign(sign)) * source_heading.inverse();
    Similarity { rotation, translation: Vec3::ZERO, scale: sign * scale }
}

/// What the node that places a skeleton adds to its quarter turns about the vertical. That is no lean of a rest pose.
fn heading(rig: &Rig, top: usize) -> Quat {
    let node = rig.tree.parent(top).unwrap_or(top);
    let turn = rig.rest[node].rotation * nearest_axis_rotation(rig.rest[node].rotation).inverse();
    let is_level = (turn * Vec3::Y).y > 0.9999;
    if is_level && !rig.animated[node] && !rig.has_skin(node) { turn } else { Quat::IDENTITY }
}

/// How far the first vector of each pair is from the second, once it is turned.
fn misfit(pairs: &[(Vec3, Vec3)], turn: Quat) -> f32 {
    pairs.iter().map(|&(from, to)| (turn * from).distance(to)).sum()
}

/// Both files are taken to have Y up and to face the same way, unless their joints clearly say otherwise.
fn whole_rotation(cloud: &[(Vec3, Vec3)]) -> Quat {
    let turn = level_rotation(best_fit_rotation(cloud));
    if cloud.len() >= MIN_CLOUD && misfit(cloud, turn) < 0.7 * misfit(cloud, Quat::IDENTITY) {
        turn
    } else {
        Quat::IDENTITY
    }
}

/// From up axis to up axis, and then about the vertical: by quarter turns, unless it is far from any.
fn level_rotation(fit: Quat) -> Quat {
    let snapped = nearest_axis_rotation(fit);
    let heading = (fit * snapped.inverse()) * Vec3::Z;
    let yaw = heading.x.atan2(heading.z);
    if yaw.abs() > 15f32.to_radians() { Quat::from_rotation_y(yaw) * snapped } else { snapped }
}

/// The target's reference pose, with each paired joint turned so that its paired children lie as the source's do.
fn aligned_reference(
    target: &Rig,
    source: &[Similarity],
    partners: &[Option<usize>],
    paired_tree: &Tree,
) -> Vec<Similarity> {
    let shares_axes = shares_axes(target, source, partners, paired_tree);
    let mut aligned = target.reference.clone();
    for &node in target.tree.order() {
        if let Some(parent) = target.tree.parent(node) {
            aligned[node] = aligned[parent] * target.reference[parent].inverse() * target.reference[node];
        }
        let Some(partner) = partners[node] else { continue };
        if shares_axes {
            aligned[node].rotation = source[partner].rotation;
        }
        let carried = aligned[node] * target.reference[node].inverse();
        let offsets = paired_tree.children(node).iter().filter_map(|&child| {
            let own = carried.transform_point(target.reference[child].translation) - aligned[node].translation;
            let wanted = source[partners[child]?].translation - source[partner].translation;
            // Only the direction counts, and only where both have one.
            let is_bone = (0.2..5.0).contains(&(wanted.length() / own.length()));
            is_bone.then(|| (own, wanted.normalize() * own.length()))
        });
        let offsets: Vec<(Vec3, Vec3)> = offsets.collect();
        let turn = best_fit_rotation(&offsets);
        // A root on the floor points at the hips, wherever those happen to be.
        let is_bare_root = target.is_skinned() && !target.has_skin(node) && !target.is_below_skin(node);
        if misfit(&offsets, turn) < MAX_RESIDUAL * misfit(&offsets, Quat::IDENTITY)
            && !(is_bare_root && offsets.len() < 2)
        {
            aligned[node].rotation = (turn * aligned[node].rotation).normalize();
        }
    }
    aligned
}

/// Whether the two rigs give their joints the same axes. Then the source's rotations show how its rest pose is
/// twisted, which directions cannot. Only a fork fixes all three of a joint's axes, so there must be some.
fn shares_axes(target: &Rig, source: &[Similarity], partners: &[Option<usize>], paired_tree: &Tree) -> bool {
    let local = |pose: &[Similarity], parent: usize, child: usize| {
        pose[parent].inverse().transform_point(pose[child].translation)
    };
    let turn_between_axes = |node: usize| {
        let partner = partners[node]?;
        let offsets = paired_tree.children(node).iter().filter_map(|&child| {
            Some((local(&target.reference, node, child), local(source, partner, partners[child]?)))
        });
        Some(best_fit_rotation(&offsets.collect::<Vec<_>>()).angle_between(Quat::IDENTITY))
    };
    let skinned = || (0..partners.len()).filter(|&node| !target.is_skinned() || target.has_skin(node));
    let forks = || skinned().filter(|&node| paired_tree.children(node).len() >= 2);
    forks().count() >= 2
        && forks().filter_map(turn_between_axes).all(|angle| angle < MAX_AXES_ANGLE)
        && percentile(skinned().filter_map(turn_between_axes), 0.9).is_some_and(|angle| angle < MAX_AXES_ANGLE)
}

/// What to add to the target's height where the source's rest pose is not on its clips' floor, as a BVH file's is not.
fn floor_correction(source: &Rig, reference: &[Similarity], placement: Similarity, pairs: &[(usize, usize)]) -> f32 {
    let heights = |world: &[Similarity]| pairs.iter().map(|pair| world[pair.1].translation).collect::<Bounds>();
    let mut world = reference.to_vec();
    let mut lowest = Vec::new();
    for (clip, times) in sample_times(source.model.clips(), FLOOR_SAMPLES) {
        let sampler = Sampler::new(&source.tree, source.model.skeleton().rest(), clip, pairs.iter().map(|pair| pair.1));
        for time in times {
            sampler.sample(time, placement, &mut world);
            lowest.push(heights(&world).min.y);
        }
    }
    let at_rest = heights(reference);
    let is_below_ground = at_rest.min.y < -0.25 * at_rest.size().y;
    percentile(lowest, 0.1).filter(|_| is_below_ground).map_or(0.0, |floor| (at_rest.min.y - floor).min(0.0))
}
