//! Finds a model's feet, the points of them that can touch the ground, and the height of its floor.

use std::collections::BTreeSet;

use glam::Vec3;

use super::body::Body;
use crate::animation::{HumanBone, NodeId, Side};
use crate::model::Influence;
use crate::skinning::{Poser, blend_linear};

// Heights are in body sizes.
/// A foot's points this near to its lowest, at rest, are its sole.
const SOLE_HEIGHT: f32 = 0.015;
/// An animal's foot is the part of its leg below this height.
const ANKLE_HEIGHT: f32 = 0.08;
/// A model whose feet rest this near to y = 0 was made to stand there.
const STANDS_ON_ZERO: f32 = 0.05;
/// Clips whose feet keep further than this below or above a level were not made for a floor there.
const NEAR_FLOOR: std::ops::Range<f32> = -0.25..0.12;
/// Of each foot's sole, and of the rest of it.
const MAX_POINTS: usize = 48;
const MAX_FEET: usize = 16;
const FLOOR_SAMPLES: usize = 200;

pub(super) struct Feet<'a> {
    /// Two or more.
    pub feet: Vec<Foot<'a>>,
    /// In metres, upright.
    pub floor: f32,
}

pub(super) struct Foot<'a> {
    pub ankle: NodeId,
    points: Vec<Point<'a>>,
    /// How many of the points, from the first, are on the sole. Zero if the rest pose does not show it.
    pub sole_count: usize,
}

#[derive(Clone, Copy)]
enum Point<'a> {
    Vertex(Vec3, &'a [Influence]),
    /// Of a foot without skin.
    Joint(NodeId),
}

impl Foot<'_> {
    pub fn has_skin(&self) -> bool {
        matches!(self.points[0], Point::Vertex(..))
    }

    /// Where its points are in the pose that `poser` last made.
    pub fn positions(&self, poser: &Poser) -> Vec<Vec3> {
        let position = |point: &Point| match *point {
            Point::Vertex(at, influences) => blend_linear(&poser.palette().bones, influences).transform_point3(at),
            Point::Joint(node) => poser.world()[node.index()].translation.into(),
        };
        self.points.iter().map(position).collect()
    }
}

impl<'a> Feet<'a> {
    /// None for a model that does not stand on feet.
    pub fn find(body: &Body<'a>) -> Option<Self> {
        let points = rest_points(body);
        let ankles = match &body.humanoid {
            Some(humanoid) => {
                let ankle = |side| humanoid.joint(HumanBone::Foot(side)).or(humanoid.joint(HumanBone::LowerLeg(side)));
                Side::BOTH.into_iter().filter_map(ankle).collect()
            }
            None => animal_ankles(body, &points),
        };
        if !(2..=MAX_FEET).contains(&ankles.len()) {
            return None;
        }
        let mut point_sets: Vec<_> = ankles.iter().map(|&ankle| points_below(body, &points, ankle)).collect();
        point_sets.iter_mut().for_each(|points| points.sort_by(|a, b| a.height.total_cmp(&b.height)));
        let bottoms = || point_sets.iter().map(|points| points[0].height);
        let rest_level = bottoms().fold(f32::MAX, f32::min);
        let lowest_other = points.iter().map(|point| point.height).fold(f32::MAX, f32::min);
        let stands = bottoms().all(|bottom| bottom < rest_level + SOLE_HEIGHT * body.size)
            && lowest_other > rest_level - ANKLE_HEIGHT * body.size;

        let foot = |(&ankle, points): (&NodeId, &Vec<RestPoint<'a>>)| {
            let sole_top = points[0].height + SOLE_HEIGHT * body.size;
            let (sole, upper) = points.split_at(points.partition_point(|point| point.height <= sole_top));
            let mut points = thinned(sole);
            let sole_count = if stands && matches!(points[0], Point::Vertex(..)) { points.len() } else { 0 };
            points.extend(thinned(upper));
            Foot { ankle, points, sole_count }
        };
        let feet: Vec<Foot> = ankles.iter().zip(&point_sets).map(foot).collect();
        let floor = floor(body, &feet, stands.then_some(rest_level))?;
        Some(Self { feet, floor })
    }
}

#[derive(Clone, Copy)]
struct RestPoint<'a> {
    point: Point<'a>,
    /// The joint that moves it most.
    joint: NodeId,
    height: f32,
}

impl RestPoint<'_> {
    fn of_joint(body: &Body, joint: NodeId) -> Self {
        Self { point: Point::Joint(joint), joint, height: body.rest_position(joint).y }
    }
}

/// Every vertex; or every joint of a bare skeleton.
fn rest_points<'a>(body: &Body<'a>) -> Vec<RestPoint<'a>> {
    let model = body.model;
    if model.meshes().is_empty() {
        return body.drawn_nodes().map(|joint| RestPoint::of_joint(body, joint)).collect();
    }
    let mut points = Vec::new();
    for (mesh, at_rest) in model.meshes().iter().zip(&body.rest_vertices) {
        for (vertex, influences) in mesh.vertices.influences.iter().enumerate() {
            let joint = model.joint_of(&model.slots()[influences[0].joint as usize]);
            let point = Point::Vertex(mesh.vertices.positions[vertex], influences);
            points.push(RestPoint { point, joint, height: at_rest[vertex].y });
        }
    }
    points
}

/// At least the ankle itself.
fn points_below<'a>(body: &Body, points: &[RestPoint<'a>], ankle: NodeId) -> Vec<RestPoint<'a>> {
    let is_below = body.model.skeleton().with_descendants([ankle]);
    let own: Vec<_> = points.iter().filter(|point| is_below[point.joint.index()]).copied().collect();
    if own.is_empty() { vec![RestPoint::of_joint(body, ankle)] } else { own }
}

fn thinned<'a>(points: &[RestPoint<'a>]) -> Vec<Point<'a>> {
    points.iter().step_by(points.len().div_ceil(MAX_POINTS).max(1)).map(|point| point.point).collect()
}

/// The ends of the limbs that reach down to y = 0 at rest, from a body above.
fn animal_ankles(body: &Body, points: &[RestPoint]) -> Vec<NodeId> {
    let lowest = points.iter().map(|point| point.height).fold(f32::MAX, f32::min);
    if lowest.abs() > STANDS_ON_ZERO * body.size {
        return Vec::new();
    }
    let touching = points.iter().filter(|point| point.height < lowest + SOLE_HEIGHT * body.size);
    let touching: BTreeSet<NodeId> = touching.map(|point| point.joint).collect();
    let is_limb = |node: &NodeId| 3 * body.drawn_below[node.index()] <= body.drawn_count;
    let is_low = |node: &NodeId| body.rest_position(*node).y < lowest + ANKLE_HEIGHT * body.size;
    let ankle = |joint: NodeId| {
        let low_ancestors = body.ancestors(joint).skip(1).take_while(|node| is_limb(node) && is_low(node));
        low_ancestors.last().unwrap_or(joint)
    };
    let hangs_from_above = |&ankle: &NodeId| body.ancestors(ankle).skip(1).any(|node| !is_low(&node));
    let ankles: BTreeSet<NodeId> = touching.into_iter().filter(is_limb).map(ankle).filter(hangs_from_above).collect();
    let is_topmost = |&ankle: &NodeId| body.ancestors(ankle).skip(1).all(|node| !ankles.contains(&node));
    ankles.iter().copied().filter(is_topmost).collect()
}

/// Zero, or where the model stands at rest. If its clips keep far from both, the level at which they stand.
fn floor(body: &Body, feet: &[Foot], rest_level: Option<f32>) -> Option<f32> {
    if let Some(level) = rest_level.filter(|level| level.abs() < STANDS_ON_ZERO * body.size) {
        return Some(level.min(0.0));
    }
    let clips = body.model.clips();
    let count = (FLOOR_SAMPLES / clips.len().max(1)).max(1);
    let (mut poser, mut levels) = (Poser::default(), Vec::new());
    for clip in clips {
        for sample in 0..count {
            body.pose(clip, clip.duration * (sample as f32 + 0.5) / count as f32, &mut poser);
            levels.push(feet.iter().flat_map(|foot| foot.positions(&poser)).map(|at| at.y).fold(f32::MAX, f32::min));
        }
    }
    levels.sort_by(f32::total_cmp);
    let standing = *levels.get(levels.len() / 3)?;
    let known = [Some(0.0), rest_level].into_iter().flatten();
    let mut near = known.filter(|level| NEAR_FLOOR.contains(&((standing - level) / body.size)));
    Some(near.next().unwrap_or(standing))
}
