//! Decides for each instance whether it is drawn, and at which level of detail. `shaders/cull.comp` does the same.

use std::ops::RangeInclusive;

use super::frustum::Frustum;
use super::shadows::ShadowPlan;
use super::survey::Survey;
use crate::lod::{self, LodBuilder};
use crate::math::{Bounds, largest_scale};
use crate::render::assets::RigBounds;
use crate::scene::{Actor, CameraView};
use crate::skinning::Instance;

/// Up to this many instances, a clip is measured only when an instance seems to be out of view.
pub const FEW_INSTANCES: usize = 8;
/// A pose can be this much larger than the rest pose without counting as scaled up.
const POSE_SIZE_SLACK: f32 = 1.5;

/// Sorts as instances are drawn: by batch, and then from near to far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    pub culled: bool,
    pub level: u8,
    pub shadow_only: bool,
    /// A bit for each cascade that it casts a shadow in.
    pub cascades: u8,
    /// The bits of a distance, which sort as the distance does.
    distance: u32,
}

pub(super) struct Culler<'a> {
    pub cull: bool,
    /// Otherwise one of few instances counts as in view until its clip has been measured.
    pub waits: bool,
    pub simplify: bool,
    pub view: &'a CameraView,
    pub frustum: Frustum,
    pub shadows: &'a ShadowPlan,
    /// About the space that all instances fill.
    pub scene: Bounds,
    /// The size of a pixel, as a share of half the picture's height.
    pub pixel_share: f32,
}

/// The space that an instance takes in this frame, in model space.
struct InstanceBounds {
    bounds: Bounds,
    /// Whether it is sure to hold every vertex.
    is_conservative: bool,
    /// The diagonal of the pose itself, which a clip may have scaled.
    pose_diagonal: f32,
}

impl Culler<'_> {
    pub fn sort_key(&self, actor: &Actor, model: &LodBuilder, rig: &RigBounds, index: usize) -> SortKey {
        let world_from_model = &actor.instances[index].world_from_model;
        let estimate = (actor.instances.len() <= FEW_INSTANCES).then(|| actor.instance_bounds(index));
        let (bounds, is_conservative, pose_diagonal) = match estimate {
            Some(bounds) if self.frustum.intersects(bounds) || self.unmeasured_clip(actor, rig, index).is_some() => {
                (bounds, false, actor.extent(actor.instances[index].player.clip).pose_size.length())
            }
            _ => {
                let local = instance_bounds(actor, rig, index);
                (local.bounds.transformed(world_from_model), local.is_conservative, local.pose_diagonal)
            }
        };
        let distance = bounds.distance_to(self.view.eye);

        let in_view = !self.cull || !is_conservative || self.frustum.intersects(bounds);
        let cascades = match is_conservative {
            true if in_view || self.frustum.intersects(self.shadows.reach.of(bounds)) => {
                self.shadows.cascades_of(bounds)
            }
            true => 0,
            false => u8::MAX,
        };
        let max_error = match self.shadows.cascades.get(cascades.trailing_zeros() as usize) {
            Some(finest) if !in_view => finest.texel_size(),
            _ => self.pixel_size(distance),
        };
        let diagonal = shown_diagonal(model, pose_diagonal) * largest_scale(world_from_model);
        SortKey {
            culled: !in_view && cascades == 0,
            level: self.level(actor, diagonal, max_error) as u8,
            shadow_only: !in_view,
            cascades,
            distance: distance.to_bits(),
        }
    }

    /// A clip that the instance could be culled by, if this frame does not wait for it to be measured.
    pub fn unmeasured_clip(&self, actor: &Actor, rig: &RigBounds, index: usize) -> Option<Option<usize>> {
        let player = &actor.instances[index].player;
        let mut clips = std::iter::once(player.clip).chain(player.fade.map(|fade| fade.clip));
        let is_missed = |&clip: &Option<usize>| {
            !self.waits && !rig.is_measured(clip) && !self.frustum.intersects(actor.instance_bounds(index))
        };
        clips.find(is_missed)
    }

    /// The levels that any of the surveyed instances may need.
    pub fn levels(&self, actor: &Actor, model: &LodBuilder, survey: &Survey) -> RangeInclusive<usize> {
        let diagonals = || survey.clips().map(|clip| shown_diagonal(model, actor.extent(clip).pose_size.length()));
        let smallest = diagonals().fold(f32::INFINITY, f32::min) * survey.min_scale;
        let largest = diagonals().fold(0.0, f32::max) * survey.max_scale;
        // The bounds that an instance is culled by can reach past the scene's.
        let nearest = (self.scene.distance_to(self.view.eye) - largest).max(0.0);
        let farthest =
            self.scene.corners().map(|corner| corner.distance(self.view.eye)).into_iter().fold(0.0, f32::max);
        let texels = self.shadows.cascades.iter().map(|cascade| cascade.texel_size());
        let least_error = texels.clone().fold(self.pixel_size(nearest), f32::min);
        let greatest_error = texels.fold(self.pixel_size(farthest), f32::max);
        let finest = self.level(actor, largest, least_error);
        finest..=self.level(actor, smallest, greatest_error).max(finest)
    }

    fn pixel_size(&self, distance: f32) -> f32 {
        self.view.half_height(distance) * self.pixel_share
    }

    fn level(&self, actor: &Actor, diagonal: f32, max_error: f32) -> usize {
        // A cage bends a mesh in ways that simplifying cannot foresee.
        let may_simplify = self.simplify && actor.deformer().cage().is_none();
        if may_simplify { lod::coarsest_level(diagonal, max_error) } else { 0 }
    }
}

/// The size by which a level is chosen, for a pose that has this diagonal.
pub fn shown_diagonal(model: &LodBuilder, pose_diagonal: f32) -> f32 {
    model.diagonal().max(pose_diagonal / POSE_SIZE_SLACK)
}

fn instance_bounds(actor: &Actor, rig: &RigBounds, index: usize) -> InstanceBounds {
    if let Some(supplied) = actor.supplied_pose(index) {
        return InstanceBounds {
            bounds: rig.of_pose(supplied.bounds),
            is_conservative: actor.deformer().cage().is_none(),
            pose_diagonal: supplied.bounds.diagonal(),
        };
    }
    if let Some(mixed) = actor.mix_bounds(index) {
        return InstanceBounds {
            bounds: rig.of_pose(mixed.bounds),
            is_conservative: actor.deformer().cage().is_none(),
            pose_diagonal: mixed.pose_diagonal,
        };
    }
    let Instance { player, .. } = &actor.instances[index];
    let playing = rig.of_clip(player.clip);
    let mut bounds = playing.at(player);
    if let Some(old) = player.fading_out() {
        bounds = bounds.union(rig.of_clip(old.clip).at(&old));
    }
    InstanceBounds {
        bounds,
        // A blend of two poses can reach where neither does, and a fade is soon over.
        is_conservative: playing.is_conservative && player.fade.is_none(),
        pose_diagonal: actor.extent(player.clip).pose_size.length(),
    }
}
