//! A wandering crowd: gives each instance a planned path, and moves it along that.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::field::{Body, Field, Obstacle};
use super::gait::conjugate;
use super::kinds::Kinds;
use super::path::Path;
use super::planner::{self, Plan};
use super::random::Random;
use super::walker::{Kind, Walker};
use crate::animation::Player;
use crate::math::Bounds;
use crate::model::Model;
use crate::scene::actor::{Actor, INSTANCES_PER_TASK};
use crate::scene::footprint::{Footprint, Placement};
use crate::skinning::Instance;

/// About the most paths that are planned. A larger crowd repeats them on further tiles.
const MAX_IN_TILE: usize = 512;
/// What rises less than this share of the shortest body's height is a floor, and is walked over.
const FLOOR_SHARE: f32 = 0.1;
/// No body counts as smaller than this share of the largest, which bounds the work of planning.
const MIN_RADIUS_SHARE: f32 = 0.01;
/// Up to this many are always in frame. Of more, the edges are cropped, down to this share of the field.
const MAX_WHOLLY_FRAMED: f32 = 40.0;
const MIN_FRAMED_SHARE: f32 = 0.66;

pub(crate) struct Crowd {
    kinds: Vec<Kind>,
    paths: Vec<Path>,
    /// In points of a path for each second.
    pace: f64,
    /// For each actor, the model that was measured, and for each instance its walker, unless its place is fixed.
    actors: Vec<(Arc<Model>, Vec<Option<Walker>>)>,
    /// All that the instances ever pass through.
    bounds: Bounds,
    framing_points: Vec<Vec3>,
}

impl Crowd {
    /// The instances with fixed places must be there already. `floor` is the level that the others stand on.
    pub(in crate::scene) fn new(
        actors: &[Actor],
        (placements, footprints): (&[Placement], &[Footprint]),
        floor: f32,
        spacing: Option<f32>,
        seed: u64,
    ) -> Self {
        let leader = leading_player(actors);
        let Kinds { kinds, of_instances } = Kinds::new(actors, footprints, leader.speed, floor);
        let (mut members, mut fixed) = (vec![Vec::new(); kinds.len()], Vec::new());
        for (actor, own) in of_instances.iter().enumerate() {
            for (instance, &kind) in own.iter().enumerate() {
                match placements[actor].places.contains_key(&instance) {
                    true => fixed.push((actor, instance)),
                    false => members[kind as usize].push((actor, instance)),
                }
            }
        }
        let count: usize = members.iter().map(Vec::len).sum();
        let tiles = tiles_for(count);
        let tile_count = tiles.element_product() as usize;
        let in_use = || kinds.iter().zip(&members).filter(|(_, members)| !members.is_empty()).map(|(kind, _)| kind);
        let largest = in_use().map(|kind| kind.gait.radius * kind.scale).fold(1e-6, f32::max);
        let (mut bodies, mut kind_of_body) = (Vec::new(), Vec::new());
        for (index, (kind, members)) in kinds.iter().zip(&members).enumerate() {
            let radius = (kind.gait.radius * kind.scale).max(MIN_RADIUS_SHARE * largest);
            bodies.resize(
                bodies.len() + members.len().div_ceil(tile_count),
                Body { radius, speed: kind.velocity().length() },
            );
            kind_of_body.resize(bodies.len(), index);
        }

        let shortest =
            in_use().map(|kind| kind.gait.heights[1] * kind.scale + kind.lift - floor).fold(f32::MAX, f32::min);
        let tallest = in_use().map(|kind| kind.gait.heights[1] * kind.scale + kind.lift).fold(floor, f32::max);
        let mut bounds = Bounds::EMPTY;
        let (mut obstacles, mut framing_points) = (Vec::new(), Vec::new());
        for &(actor, instance) in &fixed {
            let own = actors[actor].instance_bounds(instance);
            bounds = bounds.union(own);
            if placements[actor].places[&instance].is_obstacle
                && own.max.y > floor + FLOOR_SHARE * shortest
                && own.min.y < tallest
            {
                let kind = &kinds[of_instances[actor][instance] as usize];
                obstacles.push(obstacle(kind, &actors[actor].instances[instance], own));
                framing_points.extend(own.corners());
            }
        }

        let mut random = Random(seed);
        let Plan { routes, field, pace } = planner::plan(&bodies, &obstacles, tiles, spacing, &mut random);
        let mut places = vec![Vec::new(); kinds.len()];
        for (path, (group, route)) in routes.iter().enumerate() {
            for (&body, &offset) in group.members.iter().zip(&group.offsets) {
                let (kind, [min, max]) = (kind_of_body[body], route.bounds());
                let [low, high] = kinds[kind].gait.heights.map(|y| y * kinds[kind].scale + kinds[kind].lift);
                let swept = |min: Vec2, max: Vec2| Bounds {
                    min: (min + offset - bodies[body].radius).extend(low).xzy(),
                    max: (max + offset + bodies[body].radius).extend(high).xzy(),
                };
                bounds = bounds.union(swept(min, max + field.tile_offset(tile_count as u32 - 1)));
                if count as f32 <= MAX_WHOLLY_FRAMED {
                    framing_points.extend(route.0.iter().flat_map(|&point| swept(point, point).corners()));
                }
                for tile in 0..tile_count as u32 {
                    let turn = turn_of(&kinds[kind], offset, &mut random);
                    let offset = offset + field.tile_offset(tile);
                    places[kind].push(Walker { kind: kind as u32, path: path as u32, offset, turn, start: 0.0 });
                }
            }
        }
        if count as f32 > MAX_WHOLLY_FRAMED {
            framing_points
                .extend(framed_ellipse(field, count).flat_map(|point| [floor, tallest].map(|y| point.extend(y).xzy())));
        }

        let mut walkers: Vec<_> = actors.iter().map(|actor| vec![None; actor.instances.len()]).collect();
        for ((kind, members), mut places) in kinds.iter().zip(members).zip(places) {
            random.shuffle(&mut places);
            for ((actor, instance), walker) in members.into_iter().zip(places) {
                let start = actors[actor].instances[instance].player.time - leader.time * f64::from(kind.rate);
                walkers[actor][instance] = Some(Walker { start, ..walker });
            }
        }
        Self {
            kinds,
            pace,
            paths: routes.into_iter().map(|(_, path)| path).collect(),
            actors: actors.iter().map(|actor| actor.deformer().posed_model().clone()).zip(walkers).collect(),
            bounds,
            framing_points,
        }
    }

    pub(in crate::scene) fn place(&self, actors: &mut [Actor]) {
        for (actor, (_, walkers)) in actors.iter_mut().zip(&self.actors) {
            actor.instances.par_iter_mut().zip(walkers).with_min_len(INSTANCES_PER_TASK).for_each(
                |(instance, walker)| {
                    if let Some(walker) = walker {
                        let (kind, path) = (&self.kinds[walker.kind as usize], &self.paths[walker.path as usize]);
                        instance.world_from_model = walker.world_from_model(kind, path, self.pace, &instance.player);
                    }
                },
            );
        }
    }

    /// Whether the actors still have the models, the instances and the clips that were planned for, and keep one time.
    pub(in crate::scene) fn is_as_planned(&self, actors: &[Actor]) -> bool {
        let time = leading_player(actors).time;
        let keeps_to = |(instance, walker): (&Instance, &Option<Walker>)| {
            walker.is_none_or(|walker| walker.is_as_planned(&self.kinds[walker.kind as usize], &instance.player, time))
        };
        actors.len() >= self.actors.len()
            && actors.iter().zip(&self.actors).all(|(actor, (model, walkers))| {
                Arc::ptr_eq(actor.deformer().posed_model(), model)
                    && actor.instances.len() == walkers.len()
                    && actor.instances.par_iter().zip(walkers).with_min_len(INSTANCES_PER_TASK).all(keeps_to)
            })
    }

    /// With those of the actors that have been added since it was planned.
    pub fn bounds(&self, actors: &[Actor]) -> Bounds {
        actors.iter().skip(self.actors.len()).map(Actor::bounds).fold(self.bounds, Bounds::union)
    }

    pub fn framing_points(&self) -> &[Vec3] {
        &self.framing_points
    }
}

/// The first that is not stopped, if any.
fn leading_player(actors: &[Actor]) -> Player {
    let players = || actors.iter().flat_map(|actor| &actor.instances).map(|instance| instance.player);
    players().find(|player| player.speed != 0.0).or(players().next()).unwrap_or_default()
}

/// Columns and rows that are about as many.
fn tiles_for(count: usize) -> UVec2 {
    let tiles = count.div_ceil(MAX_IN_TILE).max(1) as u32;
    let rows = (tiles as f32).sqrt().round() as u32;
    UVec2::new(tiles.div_ceil(rows), rows)
}

/// `bounds` are the instance's own, which hold a clip's travel too.
fn obstacle(kind: &Kind, instance: &Instance, bounds: Bounds) -> Obstacle {
    if kind.gait.travel.is_some() {
        return Obstacle { centre: bounds.centre().xz(), radius: 0.5 * bounds.size().xz().length() };
    }
    let centre = instance.world_from_model.transform_point3(kind.gait.centre.extend(0.0).xzy()).xz();
    Obstacle { centre, radius: kind.gait.radius * instance.world_from_model.x_axis.length() }
}

/// Those who stand together face the middle of their group, more or less. A model faces +Z.
fn turn_of(kind: &Kind, offset: Vec2, random: &mut Random) -> Vec2 {
    if let Some(direction) = kind.velocity().try_normalize() {
        return conjugate(direction);
    }
    let facing = (random.direction() * 0.5 - offset.normalize_or_zero()).normalize_or(Vec2::Y);
    facing.rotate(conjugate(Vec2::Y))
}

/// Points round the part of the field that is framed: the larger the crowd, the more of it runs off the picture.
fn framed_ellipse(field: Field, count: usize) -> impl Iterator<Item = Vec2> {
    const POINTS: u8 = 24;
    let share = (1.2 * (MAX_WHOLLY_FRAMED / count as f32).powf(0.2)).max(MIN_FRAMED_SHARE);
    let radii = 0.5 * share * field.side * field.tiles.as_vec2();
    (0..POINTS).map(move |index| radii * Vec2::from_angle(std::f32::consts::TAU * f32::from(index) / f32::from(POINTS)))
}
