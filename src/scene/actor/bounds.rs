//! The space that the instances of an actor fill, for layout, framing and culling.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::clip_extents::ClipExtents;
use super::extent::Extent;
use super::mix_bounds::{ClipRanges, MixBounds};
use super::{Actor, INSTANCES_PER_TASK};
use crate::animation::Mix;
use crate::math::Bounds;
use crate::skinning::Instance;

/// More instances than this are framed by the box round them all.
const MAX_TIGHTLY_FRAMED: usize = 400;

impl Actor {
    /// The space that an instance fills in the course of its clip, as seen at a few moments of it.
    pub fn bounds_of(&self, instance: &Instance) -> Bounds {
        self.extent(instance.player.clip).whole.transformed(&instance.world_from_model)
    }

    /// The space that the instance at this index fills: in its supplied pose, or else as [`bounds_of`](Self::bounds_of)
    /// for its clip and those of its mix. A pose's bounds are those of linear blending, and of the cage if there is one.
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn instance_bounds(&self, instance: usize) -> Bounds {
        let bounds = match self.supplied_pose(instance) {
            Some(supplied) => supplied.bounds,
            None => self.clip_extents(instance).map(|extent| extent.whole).collect(),
        };
        bounds.transformed(&self.instances[instance].world_from_model)
    }

    pub(in crate::scene) fn bounds(&self) -> Bounds {
        if self.instances.len() <= INSTANCES_PER_TASK || !self.follows_players() {
            return (0..self.instances.len()).map(|instance| self.instance_bounds(instance)).collect();
        }
        let of_part = |part: &[Instance]| part.iter().map(|instance| self.bounds_of(instance)).collect();
        self.instances.par_chunks(INSTANCES_PER_TASK).map(of_part).reduce(Bounds::default, Bounds::union)
    }

    /// Points in world space that a picture must hold to show every instance.
    pub(in crate::scene) fn framing_points(&self) -> Vec<Vec3> {
        let corners = |bounds: Bounds| if bounds.is_empty() { Vec::new() } else { bounds.corners().to_vec() };
        if self.instances.len() > MAX_TIGHTLY_FRAMED {
            return corners(self.bounds());
        }
        let mut points = Vec::new();
        for (index, instance) in self.instances.iter().enumerate() {
            let hull = match self.supplied_pose(index) {
                Some(supplied) => corners(supplied.bounds),
                None => self.clip_extents(index).flat_map(|extent| extent.hull.iter().copied()).collect(),
            };
            points.extend(hull.iter().map(|&point| instance.world_from_model.transform_point3(point)));
        }
        points
    }

    pub(crate) fn extent(&self, clip: Option<usize>) -> &Extent {
        match &self.extent_placeholder {
            Some(placeholder) => self.extents.get_or_request(clip, placeholder),
            None => self.extents.measure(clip),
        }
    }

    pub(crate) fn extents(&self) -> &Arc<ClipExtents> {
        &self.extents
    }

    /// From now on, the present extent of its first instance stands for any that has not been measured.
    pub(crate) fn defer_measuring(&mut self) {
        let clip = self.instances.first().and_then(|first| first.player.clip);
        self.extent_placeholder = Some(self.extent(clip).clone());
    }

    /// Measures the rest pose and every clip in use now, even if measuring is deferred.
    pub(in crate::scene) fn measure_extents(&self) {
        let played = (0..self.instances.len()).flat_map(|instance| self.played_clips(instance));
        for clip in played.chain([None]).collect::<BTreeSet<_>>() {
            self.extents.measure(clip);
        }
    }

    /// The clips of the mix and of the player of the instance at this index.
    fn played_clips(&self, instance: usize) -> impl Iterator<Item = Option<usize>> {
        let mixed = self.mix(instance).into_iter().flat_map(Mix::clips).map(Some);
        mixed.chain([self.instances[instance].player.clip])
    }

    /// Of each clip that the instance at this index plays.
    fn clip_extents(&self, instance: usize) -> impl Iterator<Item = &Extent> {
        self.played_clips(instance).map(|clip| self.extent(clip))
    }

    /// What holds the instance at this index at every moment of its mix, if it has one.
    pub(crate) fn mix_bounds(&self, instance: usize) -> Option<MixBounds> {
        let (mixed, model) = (self.mixed(instance)?, self.baked_rig.model());
        let player = &self.instances[instance].player;
        Some(mixed.bounds(player, || {
            let ranges = |clip| self.clip_ranges.get_or_init(clip, |clip| ClipRanges::new(model, clip));
            let pose_diagonal = self.clip_extents(instance).map(|extent| extent.pose_size.length()).fold(0.0, f32::max);
            MixBounds::new(model, self.slot_bounds(), ranges, player, mixed.mix(), pose_diagonal)
        }))
    }
}
