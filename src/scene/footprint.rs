//! How large each model is shown and where its floor is, whichever way the instances are laid out.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};

use super::actor::Actor;
use crate::math::Bounds;

/// A model this many times smaller than the largest would be a speck beside it.
const MAX_SIZE_RATIO: f32 = 12.0;

/// What is given of one actor's layout.
#[derive(Clone)]
pub(super) struct Placement {
    pub scale: f32,
    /// The instances that stay where they are put, by index.
    pub places: BTreeMap<usize, Place>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub world_from_model: Affine3A,
    /// Whether a wandering crowd goes round it.
    pub is_obstacle: bool,
}

impl Default for Placement {
    fn default() -> Self {
        Self { scale: 1.0, places: BTreeMap::new() }
    }
}

impl Placement {
    /// How many of the actor's instances are left to lay out.
    pub fn free(&self, actor: &Actor) -> usize {
        actor.instances.len() - self.places.range(..actor.instances.len()).count()
    }
}

pub(super) struct Footprint {
    /// Of the clips in use, from the model's floor up, before scaling.
    pub extent: Bounds,
    /// The most that it fills at one moment, before scaling.
    pub pose_size: Vec3,
    pub scale: f32,
}

impl Footprint {
    /// Under the middle of the model, at the size shown.
    pub fn base(&self) -> Vec3 {
        if self.extent.is_empty() { Vec3::ZERO } else { self.extent.centre().with_y(self.extent.min.y) * self.scale }
    }
}

pub(super) struct Footprints {
    /// For each actor.
    pub each: Vec<Footprint>,
    /// A point of the floor that all stand on.
    pub anchor: Vec3,
    /// The longest side of the first model.
    pub first_size: f32,
    /// Whether all have been made about as large as that.
    pub resized: bool,
}

impl Footprints {
    pub fn new(actors: &[Actor], placements: &[Placement]) -> Self {
        let footprint = |(actor, placement): (&Actor, &Placement)| {
            let (extent, pose_size) = extent_in_use(actor);
            Footprint { extent, pose_size, scale: placement.scale }
        };
        let mut each: Vec<Footprint> = actors.iter().zip(placements).map(footprint).collect();
        let size = |footprint: &Footprint| footprint.pose_size.max_element() * footprint.scale;
        let sizes = || each.iter().map(size).filter(|&size| size > 0.0);
        let first_size = sizes().next().unwrap_or(1.0);
        // Places are given for the models at their own sizes, and for a floor at zero.
        let has_places = actors.iter().zip(placements).any(|(actor, own)| own.free(actor) < actor.instances.len());
        let has_scales = placements.iter().any(|placement| placement.scale != 1.0);
        let resized = !has_places
            && !has_scales
            && sizes().fold(0.0, f32::max) > MAX_SIZE_RATIO * sizes().fold(f32::INFINITY, f32::min);
        for footprint in each.iter_mut().filter(|footprint| resized && footprint.pose_size != Vec3::ZERO) {
            footprint.scale *= first_size / size(footprint);
        }
        // The first model stays where its file put it, and the others come to its floor.
        let anchor = each.first().filter(|_| !has_places).map_or(Vec3::ZERO, Footprint::base);
        Self { each, anchor, first_size, resized }
    }
}

/// All that an actor's clips in use pass through from its floor up, and the most that it fills at one moment.
fn extent_in_use(actor: &Actor) -> (Bounds, Vec3) {
    let clips: BTreeSet<_> = actor.instances.iter().map(|instance| instance.player.clip).collect();
    let extents = || clips.iter().map(|&clip| actor.extent(clip));
    let mut whole: Bounds = extents().map(|extent| extent.whole).collect();
    let size = extents().map(|extent| extent.pose_size).fold(Vec3::ZERO, Vec3::max);
    let floor = extents().map(|extent| extent.floor).fold(f32::INFINITY, f32::min);
    let at_rest = actor.extent(None).floor;
    // A model that stands on y = 0 at rest was animated for that floor, also where it jumps or flies.
    let stands = at_rest.abs() < 0.03 * size.y && (-0.1..1.5).contains(&(floor / size.y));
    whole.min.y = if stands { at_rest } else { floor };
    (whole, size)
}
