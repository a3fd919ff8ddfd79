//! Finds stray weights: a few vertices that a distant joint moves, cut off from the rest of that joint's skin.

use std::collections::BTreeMap;

use glam::Vec3;

use super::body::Body;
use super::channel::distance_to_segment;
use super::finding::{MotionFinding, Size, to_milliseconds};
use super::weight_islands::{Island, Vertex, islands};
use crate::animation::NodeId;
use crate::model::{Code, Finding, Influence, Place};
use crate::motion::joint_label;
use crate::skinning::{Poser, blend_linear};

// Distances are in body sizes.
/// From the joint's bone. Neighbouring fingers are nearer.
const MIN_DISTANCE: f32 = 0.08;
/// The same for the nearest skin that a joint has, and for a loose piece that follows it alone.
const MIN_DISTANCE_ALONE: f32 = 0.25;
/// The weight times the distance: how far a turn of the joint by 60 degrees pulls the vertex.
const MIN_PULL: f32 = 0.01;
/// A clip that pulls the vertex less than this does not show the fault.
const MIN_SHOWN_PULL: f32 = 0.002;
/// The joints of the skin round it are at least this many bones away.
const MIN_BONES_APART: usize = 3;
/// For each clip.
const MAX_SAMPLES: usize = 120;

struct Stray {
    joint: NodeId,
    /// The one that the joint pulls most.
    vertex: Vertex,
    weight: f32,
    /// In metres, from the joint's bone.
    distance: f32,
    /// How it would be weighted without the joint.
    influences: Vec<Influence>,
    vertex_count: usize,
}

/// One for each mesh and joint.
pub(super) fn find(body: &Body) -> Vec<MotionFinding> {
    let bones = Bones::new(body);
    let mut strays: BTreeMap<(usize, NodeId), Stray> = BTreeMap::new();
    for islands in islands(body).chunk_by(|a, b| a.joint == b.joint) {
        let gaps: Vec<f32> = islands.iter().map(|island| bones.gap(body, island)).collect();
        let nearest = gaps.iter().copied().fold(f32::MAX, f32::min);
        let skin_count: usize = islands.iter().map(|island| island.vertices.len()).sum();
        for (island, gap) in islands.iter().zip(gaps) {
            let min_distance = if gap > nearest { MIN_DISTANCE } else { MIN_DISTANCE_ALONE };
            if gap < min_distance * body.size {
                continue;
            }
            let Some(mut stray) = Stray::new(body, &bones, island, skin_count) else { continue };
            let key = (stray.vertex.mesh, stray.joint);
            if let Some(other) = strays.remove(&key) {
                let vertex_count = stray.vertex_count + other.vertex_count;
                stray = Stray { vertex_count, ..if other.pull() > stray.pull() { other } else { stray } };
            }
            strays.insert(key, stray);
        }
    }
    let strays: Vec<Stray> = strays.into_values().collect();
    strays.iter().zip(worst_moments(body, &strays)).map(|(stray, worst)| stray.finding(body, worst)).collect()
}

/// Each node's bone at rest, as the segments to its children.
struct Bones(Vec<Vec<Vec3>>);

impl Bones {
    fn new(body: &Body) -> Self {
        let skeleton = body.model.skeleton();
        let mut ends: Vec<_> = skeleton.nodes().map(|node| vec![body.rest_position(node)]).collect();
        for node in skeleton.nodes() {
            let parent = skeleton.parent(node).map(|parent| body.model.scale_helper_owner(parent).unwrap_or(parent));
            parent.into_iter().for_each(|parent| ends[parent.index()].push(body.rest_position(node)));
        }
        Self(ends)
    }

    fn distance(&self, joint: NodeId, point: Vec3) -> f32 {
        let ends = &self.0[joint.index()];
        ends.iter().map(|&end| distance_to_segment(point, ends[0], end)).fold(f32::MAX, f32::min)
    }

    /// From an island to its joint's bone.
    fn gap(&self, body: &Body, island: &Island) -> f32 {
        let positions = island.vertices.iter().map(|(vertex, _)| vertex.rest_position(body));
        positions.map(|position| self.distance(island.joint, position)).fold(f32::MAX, f32::min)
    }
}

impl Stray {
    /// `skin_count` is the number of all the vertices that the island's joint moves.
    fn new(body: &Body, bones: &Bones, island: &Island, skin_count: usize) -> Option<Self> {
        let (model, joint) = (body.model, island.joint);
        let pull = |&(vertex, weight): &(Vertex, f32)| weight * bones.distance(joint, vertex.rest_position(body));
        let &(vertex, weight) = island.vertices.iter().max_by(|a, b| pull(a).total_cmp(&pull(b)))?;
        let position = vertex.rest_position(body);
        let distance = bones.distance(joint, position);

        let others = |vertex: Vertex| {
            let influences = model.meshes()[vertex.mesh].vertices.influences.of(vertex.index).iter().copied();
            influences.filter(|influence| model.joint_of(&model.slots()[influence.joint as usize]) != joint)
        };
        let nearest = |candidates: &mut dyn Iterator<Item = Vertex>| {
            let distance = |vertex: &Vertex| vertex.rest_position(body).distance(position);
            candidates.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let mut beside = island.rim.iter().copied().chain([vertex]).filter(|&vertex| others(vertex).next().is_some());
        let (neighbour, min_ratio) = match nearest(&mut beside) {
            Some(neighbour) => (neighbour, 1.5),
            // A loose piece, such as a button, goes by the nearest vertex of its mesh.
            None if distance > MIN_DISTANCE_ALONE * body.size && 10 * island.vertices.len() < skin_count => {
                let all = (0..body.rest_vertices[vertex.mesh].len()).map(|index| Vertex { index, ..vertex });
                (nearest(&mut all.filter(|vertex| vertex.weights(model).all(|(own, _)| own != joint)))?, 4.0)
            }
            None => return None,
        };
        let mut influences: Vec<Influence> = others(neighbour).collect();
        let sum: f32 = influences.iter().map(|influence| influence.weight).sum();
        influences.iter_mut().for_each(|influence| influence.weight /= sum);

        let host = model.joint_of(&model.slots()[influences[0].joint as usize]);
        let is_distant = distance > min_ratio * bones.distance(host, position);
        let is_unrelated = bones_apart(body, joint, host) >= MIN_BONES_APART || distance > 0.4 * body.size;
        let stray = Self { joint, vertex, weight, distance, influences, vertex_count: island.vertices.len() };
        (is_distant && is_unrelated && stray.pull() > MIN_PULL * body.size).then_some(stray)
    }

    fn pull(&self) -> f32 {
        self.weight * self.distance
    }

    fn finding(&self, body: &Body, worst: Option<Moment>) -> MotionFinding {
        let model = body.model;
        let size = Size::from_metres(worst.map_or(self.pull(), |worst| worst.pull));
        let (weight, distance) = (self.weight, Size::from_metres(self.distance));
        let effect = if worst.is_some() { "pulls it" } else { "a turn of 60 degrees would pull it" };
        let mut message = format!("the joint is {distance} away, has a weight of {weight:.2}, and {effect} {size}");
        if self.vertex_count > 1 {
            message += &format!(" (and {} more like it)", self.vertex_count - 1);
        }
        let place = Place {
            clip: worst.map(|worst| model.clips()[worst.clip].name.clone()),
            time: worst.map(|worst| to_milliseconds(worst.time)),
            joint: Some(joint_label(model, self.joint)),
            ..Place::mesh(&model.meshes()[self.vertex.mesh].name).at_vertex(self.vertex.index)
        };
        let finding = Finding::new(Code::StrayWeight, place, message);
        let time = worst.map_or(0.0, |worst| worst.time);
        MotionFinding { finding, clip: worst.map(|worst| worst.clip), time, joint: self.joint, size }
    }
}

/// The number of drawn joints on the way from one to the other, with one of the two.
fn bones_apart(body: &Body, a: NodeId, b: NodeId) -> usize {
    let [a, b] = [a, b].map(|joint| body.ancestors(joint).collect::<Vec<_>>());
    let shared = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let between = a[..a.len() - shared].iter().chain(&b[..b.len() - shared]);
    between.filter(|node| body.is_drawn[node.index()]).count()
}

#[derive(Clone, Copy)]
struct Moment {
    clip: usize,
    time: f32,
    /// In metres.
    pull: f32,
}

/// For each, when a clip pulls its vertex furthest from where it would be without the weight.
fn worst_moments(body: &Body, strays: &[Stray]) -> Vec<Option<Moment>> {
    let mut moments: Vec<Option<Moment>> = vec![None; strays.len()];
    let mut poser = Poser::default();
    for (index, clip) in body.model.clips().iter().enumerate().filter(|_| !strays.is_empty()) {
        let steps = ((clip.duration * 30.0).round() as usize).clamp(1, MAX_SAMPLES);
        for time in (0..=steps).map(|step| clip.duration * step as f32 / steps as f32) {
            body.pose(clip, time, &mut poser);
            for (stray, worst) in strays.iter().zip(&mut moments) {
                let vertices = &body.model.meshes()[stray.vertex.mesh].vertices;
                let [with, without] = [vertices.influences.of(stray.vertex.index), &stray.influences].map(|list| {
                    blend_linear(&poser.palette().bones, list).transform_point3(vertices.positions[stray.vertex.index])
                });
                let pull = with.distance(without);
                if pull > worst.map_or(MIN_SHOWN_PULL * body.size, |worst| worst.pull) {
                    *worst = Some(Moment { clip: index, time, pull });
                }
            }
        }
    }
    moments
}
