//! Decides for each instance whether it is drawn, and at which level of detail.

use super::frustum::Frustum;
use super::shadows::ShadowPlan;
use crate::lod;
use crate::math::{Bounds, largest_scale};
use crate::render::assets::RigBounds;
use crate::scene::{Actor, CameraView};
use crate::skinning::Instance;

/// So few instances are drawn whole and in full: finding out what to leave out would take longer.
pub(super) const MAX_UNCULLED_INSTANCES: usize = 8;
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
    pub simplify: bool,
    pub view: &'a CameraView,
    pub frustum: Frustum,
    pub shadows: &'a ShadowPlan,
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
    /// `rest_diagonal` is that of the bounds of the actor's model at rest.
    pub fn sort_key(&self, actor: &Actor, rig: &RigBounds, rest_diagonal: f32, index: usize) -> SortKey {
        if actor.instances.len() <= MAX_UNCULLED_INSTANCES {
            let distance = actor.instance_bounds(index).centre().distance(self.view.eye);
            return SortKey {
                culled: false,
                level: 0,
                shadow_only: false,
                cascades: u8::MAX,
                distance: distance.to_bits(),
            };
        }
        let world_from_model = &actor.instances[index].world_from_model;
        let local = instance_bounds(actor, rig, index);
        let bounds = local.bounds.transformed(world_from_model);
        let distance = bounds.distance_to(self.view.eye);

        let may_cull = self.cull && local.is_conservative;
        let in_view = !may_cull || self.frustum.intersects(bounds);
        let cascades = if local.is_conservative { self.shadows.cascades_of(bounds) } else { u8::MAX };
        let culled = !in_view && cascades == 0;

        // A cage bends a mesh in ways that simplifying cannot foresee.
        let level = if self.simplify && actor.deformer().cage().is_none() {
            let diagonal = rest_diagonal.max(local.pose_diagonal / POSE_SIZE_SLACK);
            let max_error = match self.shadows.cascades.get(cascades.trailing_zeros() as usize) {
                Some(finest) if !in_view => finest.texel_size(),
                _ => self.view.half_height(distance) * self.pixel_share,
            };
            lod::coarsest_level(diagonal * largest_scale(world_from_model), max_error)
        } else {
            0
        };
        SortKey { culled, level: level as u8, shadow_only: !in_view, cascades, distance: distance.to_bits() }
    }
}

fn instance_bounds(actor: &Actor, rig: &RigBounds, index: usize) -> InstanceBounds {
    if let Some(supplied) = actor.supplied_pose(index) {
        return InstanceBounds {
            bounds: rig.of_pose(supplied.bounds),
            is_conservative: actor.deformer().cage().is_none(),
            pose_diagonal: supplied.bounds.diagonal(),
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
