//! Decides for each instance whether it is drawn, and at which level of detail.

use glam::{Affine3A, Vec3};

use super::frustum::Frustum;
use crate::lod;
use crate::math::Bounds;
use crate::render::assets::RigBounds;
use crate::scene::Actor;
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
    /// The bits of a distance, which sort as the distance does.
    distance: u32,
}

pub(super) struct Culler {
    pub cull: bool,
    pub simplify: bool,
    pub eye: Vec3,
    pub view: Frustum,
    pub shadow: Option<Frustum>,
    /// The size of a pixel at a distance of 1.
    pub pixel_size: f32,
    pub shadow_texel_size: f32,
}

/// The space that an instance takes in this frame, in model space.
struct InstanceBounds {
    bounds: Bounds,
    /// Whether it is sure to hold every vertex.
    is_conservative: bool,
    /// The diagonal of the pose itself, which a clip may have scaled.
    pose_diagonal: f32,
}

impl Culler {
    /// `rest_diagonal` is that of the bounds of the actor's model at rest.
    pub fn sort_key(&self, actor: &Actor, rig: &RigBounds, rest_diagonal: f32, index: usize) -> SortKey {
        if actor.instances.len() <= MAX_UNCULLED_INSTANCES {
            let distance = actor.instance_bounds(index).centre().distance(self.eye);
            return SortKey { culled: false, level: 0, shadow_only: false, distance: distance.to_bits() };
        }
        let world_from_model = &actor.instances[index].world_from_model;
        let local = instance_bounds(actor, rig, index);
        let bounds = local.bounds.transformed(world_from_model);
        let distance = bounds.distance_to(self.eye);

        let may_cull = self.cull && local.is_conservative;
        let in_view = !may_cull || self.view.intersects(bounds);
        let culled = !in_view && !self.shadow.as_ref().is_some_and(|shadow| shadow.intersects(bounds));

        // A cage bends a mesh in ways that simplifying cannot foresee.
        let level = if self.simplify && actor.deformer().cage().is_none() {
            let diagonal = rest_diagonal.max(local.pose_diagonal / POSE_SIZE_SLACK);
            let max_error = if in_view { distance * self.pixel_size } else { self.shadow_texel_size };
            lod::coarsest_level(diagonal * largest_scale(world_from_model), max_error)
        } else {
            0
        };
        SortKey { culled, level: level as u8, shadow_only: !in_view, distance: distance.to_bits() }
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

fn largest_scale(transform: &Affine3A) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis).length_squared());
    x.max(y).max(z).sqrt()
}
