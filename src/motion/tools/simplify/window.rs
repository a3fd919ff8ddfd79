//! Simplifies one stretch of a clip, track by track from the roots down, within a bound on the whole pose.
//!
//! A busy joint is fitted to where the original has it in the world. So it makes up for what its parents lost, and
//! they answer only for their own vertices and for where it starts.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat};

use super::changes::{KeyChanges, Target};
use super::decimator::Decimator;
use super::probes::Probes;
use crate::animation::{Clip, Interpolation, Key, Keyable, Pose, Track};
use crate::math::{Transform, largest_scale};
use crate::model::Model;
use crate::motion::tracks::{Channel, TrackTable};

/// The share of the tolerance that a track may use where others are still to come.
const SHARED: f32 = 0.75;
/// The most that a translation uses by itself, if its node also turns.
const TRANSLATION_SHARE: f32 = 0.55;
/// A joint is busy if its keys bend the path of its vertices by this share of the tolerance, on average.
const BUSY: f32 = 0.05;

/// A pose, with the world transform of each node.
#[derive(Clone, Default)]
struct Frame {
    pose: Pose,
    world: Vec<Affine3A>,
}

/// A node that a track answers for.
struct Checked {
    node: usize,
    limit: f32,
    only_origin: bool,
}

pub(super) struct Window<'a> {
    table: &'a TrackTable,
    probes: &'a Probes,
    times: &'a [f32],
    tolerance: f32,
    /// For each time: with all keys, and with those that are left.
    exact: Vec<Frame>,
    current: Vec<Frame>,
    /// For each node, whether its rotation makes up for its parents'.
    is_busy: Vec<bool>,
    /// For each node, the number of its tracks that are still to be simplified; and of the morphs that move it.
    tracks_to_come: Vec<usize>,
    morphs_to_come: Vec<usize>,
    changes: KeyChanges,
}

impl<'a> Window<'a> {
    /// `table` holds the tracks of `clip`.
    pub fn new(
        model: &Model,
        (clip, table): (&Clip, &'a TrackTable),
        probes: &'a Probes,
        times: &'a [f32],
        tolerance: f32,
    ) -> Self {
        let frame = |&time: &f32| {
            let mut frame = Frame::default();
            clip.sample(time, model.rest_pose(), &mut frame.pose);
            model.skeleton().to_world(&frame.pose.locals, Affine3A::IDENTITY, &mut frame.world);
            frame
        };
        let exact: Vec<Frame> = times.iter().map(frame).collect();
        let lengths = table.nodes.iter().map(|own| [own.translation.len(), own.rotation.len(), own.scale.len()]);
        let mut window = Self {
            table,
            probes,
            times,
            tolerance,
            current: exact.clone(),
            exact,
            is_busy: Vec::new(),
            tracks_to_come: lengths.map(|lengths| lengths.iter().filter(|&&keys| keys > 2).count()).collect(),
            morphs_to_come: probes.morphs.iter().map(Vec::len).collect(),
            changes: KeyChanges::new(),
        };
        window.is_busy = (0..table.nodes.len()).map(|node| window.is_busy(node)).collect();
        window
    }

    pub fn simplify(mut self) -> KeyChanges {
        let table = self.table;
        for (node, tracks) in table.nodes.iter().enumerate() {
            self.decimate(Target::Translation(node), &tracks.translation, |pose| &mut pose.locals[node].translation);
            self.decimate(Target::Rotation(node), &tracks.rotation, |pose| &mut pose.locals[node].rotation);
        }
        // No rotation makes up for these, so they take what is left.
        for (node, tracks) in table.nodes.iter().enumerate() {
            self.decimate(Target::Scale(node), &tracks.scale, |pose| &mut pose.locals[node].scale);
        }
        for (morph, track) in table.morphs.iter().enumerate() {
            self.decimate(Target::Morph(morph), track, |pose| &mut pose.morph_weights[morph]);
        }
        self.changes
    }

    fn is_busy(&self, node: usize) -> bool {
        let (rotation, tree) = (&self.table.nodes[node].rotation, &self.probes.tree);
        let is_covered = |times: &[f32], interpolation: Interpolation| {
            let has_key = |time: &f32| rotation.times().binary_search_by(|own| own.total_cmp(time)).is_ok();
            times.len() <= 1
                || interpolation == Interpolation::Linear
                    && times.is_sorted_by(|a, b| a < b)
                    && times.iter().all(has_key)
        };
        // It needs a key wherever a parent has one, and axes that no uneven scale has skewed.
        let can_follow = |own: usize| {
            let (tracks, scale) = (&self.table.nodes[own], self.exact[0].pose.locals[own].scale.abs());
            is_covered(tracks.translation.times(), tracks.translation.interpolation)
                && is_covered(tracks.rotation.times(), tracks.rotation.interpolation)
                && (own == node || tracks.scale.len() <= 1 && scale.max_element() < 1.001 * scale.min_element())
        };
        if rotation.len() <= 2 || !tree.ancestors(node).all(can_follow) {
            return false;
        }
        let world = &self.exact[0].world;
        let corners = |own: usize| self.probes.corners[own].iter().map(move |&at| world[own].transform_point3a(at));
        let reaches = tree.subtree(node).into_iter().flat_map(corners).map(|at| at.distance(world[node].translation));
        let bends = rotation
            .values()
            .array_windows()
            .map(|&[a, b, c]| (a.aligned_with(b) + c.aligned_with(b) - b * 2.0).length());
        let mean_bend = 2.0 * bends.sum::<f32>() / rotation.len() as f32;
        mean_bend * reaches.fold(0.0, f32::max) > BUSY * self.tolerance
    }

    fn decimate<T: Channel>(&mut self, target: Target, track: &Track<T>, value_in: impl Fn(&mut Pose) -> &mut T) {
        if track.len() <= 2 {
            return;
        }
        let checked = self.checked_nodes(target);
        let (first, last) = (self.times[0], self.times[self.times.len() - 1]);
        let indices =
            track.times().partition_point(|&time| time < first)..track.times().partition_point(|&time| time <= last);
        let mut keys: BTreeMap<usize, Key<T>> = indices.clone().map(|index| (index, track.key(index))).collect();
        let mut goals: Vec<T> = self.current.iter_mut().map(|frame| *value_in(&mut frame.pose)).collect();
        let mut own_limit = f32::INFINITY;
        match target {
            Target::Rotation(node) if self.is_busy[node] => {
                goals =
                    (0..goals.len()).map(|sample| T::from_vec4(self.following_rotation(node, sample).into())).collect();
                for key in keys.values_mut().filter(|key| first < key.time && key.time < last) {
                    key.value = goals[self.times.partition_point(|&time| time < key.time)];
                }
            }
            Target::Translation(node) if self.table.nodes[node].rotation.len() > 2 => {
                let units =
                    self.probes.tree.parent(node).map_or(1.0, |parent| largest_scale(&self.exact[0].world[parent]));
                own_limit = TRANSLATION_SHARE * self.tolerance / units;
            }
            _ => {}
        }

        let decimator = Decimator { interpolation: track.interpolation, keys, times: self.times, goals: &goals };
        let kept = decimator.run(|sample, value| {
            *value_in(&mut self.current[sample].pose) = value;
            self.error(&checked, sample).max(value.to_vec4().distance(goals[sample].to_vec4()) / own_limit)
        });

        let outside = (0..indices.start).next_back().into_iter().chain((indices.end..track.len()).next());
        let mut left: Vec<(usize, Key<T>)> =
            outside.map(|index| (index, track.key(index))).chain(kept.clone()).collect();
        left.sort_by_key(|&(index, _)| index);
        let simpler = Track::from_keys(track.interpolation, left.into_iter().map(|(_, key)| key));
        for (sample, goal) in goals.into_iter().enumerate() {
            *value_in(&mut self.current[sample].pose) = simpler.sample(self.times[sample]).unwrap_or(goal);
            self.update(&checked, sample);
        }
        self.changes.extend(indices.map(|index| ((target, index), kept.get(&index).map(|key| key.value.to_vec4()))));
    }

    /// The nodes that a track moves, parents first, as far as the busy ones. It no longer counts as one to come.
    fn checked_nodes(&mut self, target: Target) -> Vec<Checked> {
        let tree = &self.probes.tree;
        let mut nodes: Vec<(usize, bool)> = match target {
            Target::Morph(morph) => {
                let moved = (0..tree.len()).filter(|&node| self.probes.morphs[node].iter().any(|own| own.0 == morph));
                moved.inspect(|&node| self.morphs_to_come[node] -= 1).map(|node| (node, false)).collect()
            }
            Target::Translation(node) | Target::Rotation(node) | Target::Scale(node) => {
                self.tracks_to_come[node] -= 1;
                // Its own rotation is still to be made up.
                vec![(node, target == Target::Translation(node) && self.is_busy[node])]
            }
        };
        let mut next = 0;
        while let Some(&(node, only_origin)) = nodes.get(next).filter(|_| !matches!(target, Target::Morph(_))) {
            let stops = |child: usize| self.is_busy[child] && !matches!(target, Target::Scale(_));
            nodes.extend(tree.children(node).iter().filter(|_| !only_origin).map(|&child| (child, stops(child))));
            next += 1;
        }
        let checked = |(node, only_origin): (usize, bool)| {
            let is_last =
                self.morphs_to_come[node] == 0 && tree.ancestors(node).all(|own| self.tracks_to_come[own] == 0);
            // The morphs of one face share what is left among them as they come.
            let share = if is_last || matches!(target, Target::Scale(_) | Target::Morph(_)) { 1.0 } else { SHARED };
            Checked { node, limit: share * self.tolerance, only_origin }
        };
        nodes.into_iter().map(checked).collect()
    }

    /// The rotation that turns the node as the original does in the world, under its parent as that now is.
    fn following_rotation(&self, node: usize, sample: usize) -> Quat {
        let (exact, current) = (&self.exact[sample], &self.current[sample]);
        let Some(parent) = self.probes.tree.parent(node) else { return exact.pose.locals[node].rotation };
        let lost = current.world[parent].inverse() * exact.world[parent];
        let correction = if lost.is_finite() { Transform::from_affine(lost).rotation } else { Quat::IDENTITY };
        (correction * exact.pose.locals[node].rotation).aligned_with(exact.pose.locals[node].rotation).normalized()
    }

    /// The largest error of these nodes, as a share of its limit.
    fn error(&mut self, checked: &[Checked], sample: usize) -> f32 {
        self.update(checked, sample);
        let frames = [&self.exact[sample], &self.current[sample]];
        let error = |&Checked { node, limit, only_origin }: &Checked| {
            let [exact, own] = frames.map(|frame| &frame.world[node]);
            let metres = match only_origin {
                true => exact.translation.distance(own.translation),
                false => self.probes.error(node, [exact, own], frames.map(|frame| &frame.pose.morph_weights[..])),
            };
            metres / limit
        };
        checked.iter().map(error).fold(0.0, f32::max)
    }

    fn update(&mut self, checked: &[Checked], sample: usize) {
        let Frame { pose, world } = &mut self.current[sample];
        for &Checked { node, .. } in checked {
            let parent = self.probes.tree.parent(node).map_or(Affine3A::IDENTITY, |parent| world[parent]);
            world[node] = parent * pose.locals[node].to_affine();
        }
    }
}
