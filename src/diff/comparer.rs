//! Poses two models alike, and finds where they are furthest apart.

use glam::Affine3A;
use rayon::prelude::*;

use super::joints::{JointPair, JointPairs};
use super::report::{ClipDiff, Diff, Distance, MeshVertex};
use super::skin::{Positions, VertexPairs};
use super::times::sample_times;
use crate::animation::{NodeId, Player};
use crate::model::Model;
use crate::motion::joint_label;
use crate::skinning::{Deformer, Method, Poser};

/// Where the rest poses differ, the vertices may be paired at the start of one of this many clips.
const MAX_PAIRING_CLIPS: usize = 3;

pub(super) struct Comparer<'a> {
    models: [&'a Model; 2],
    deformers: [Deformer; 2],
    joints: JointPairs,
    vertices: Option<VertexPairs>,
    tolerance: f32,
}

/// The largest distances at one time, each with what is that far apart.
struct Sample {
    time: f32,
    /// With indices into the pairs of joints.
    position: Option<(f32, usize)>,
    turn: Option<(f32, usize)>,
    /// With the model and the vertex.
    skin: Option<(f32, usize, usize)>,
}

impl<'a> Comparer<'a> {
    pub fn new(models: [&'a Model; 2], clip_pairs: &[[usize; 2]], tolerance: f32) -> Self {
        let deformers = models.map(|model| Deformer::new(model.clone(), Method::Auto));
        let rest = pose(models, None, 0.0);
        let joints = JointPairs::new(models, rest.each_ref().map(Poser::world));
        let clips = [None].into_iter().chain(clip_pairs.iter().copied().map(Some).take(MAX_PAIRING_CLIPS));
        let posed = clips.map(|clips| positions(&deformers, &pose(models, clips, 0.0)));
        let unposed = std::iter::once_with(|| {
            models.map(|model| model.meshes().iter().flat_map(|mesh| &mesh.vertices.positions).copied().collect())
        });
        let vertices = VertexPairs::new(models, posed.chain(unposed));
        Self { models, deformers, joints, vertices, tolerance }
    }

    /// All but the clips.
    pub fn empty_diff(&self) -> Diff {
        let names = |side: usize| {
            self.joints.unpaired[side].iter().map(|&joint| joint_label(self.models[side], joint)).collect()
        };
        let compares_skin = self.vertices.is_some();
        let is_keyed = |side: usize, joint: NodeId| {
            let tracks = self.models[side].clips().iter().flat_map(|clip| &clip.nodes);
            let mut own = tracks.filter(|tracks| tracks.node == joint);
            own.any(|own| own.rotation.varies() || own.translation.varies())
        };
        let has_keys = |side: usize| self.joints.unpaired[side].iter().any(|&joint| is_keyed(side, joint));
        Diff {
            tolerance: self.tolerance,
            paired_joints: self.joints.pairs.len(),
            unpaired_joints: [0, 1].map(names),
            compares_skin,
            misses_motion: !compares_skin && (self.joints.pairs.is_empty() || has_keys(0) || has_keys(1)),
            rest: self.furthest(None, &[0.0]),
            clips: Vec::new(),
            unpaired_clips: Default::default(),
        }
    }

    pub fn clip(&self, indices: [usize; 2]) -> ClipDiff {
        let clips = [0, 1].map(|side| &self.models[side].clips()[indices[side]]);
        ClipDiff {
            indices,
            names: clips.map(|clip| clip.name.clone()),
            durations: clips.map(|clip| clip.duration),
            furthest: self.furthest(Some(indices), &sample_times(clips)),
        }
    }

    fn furthest(&self, clips: Option<[usize; 2]>, times: &[f32]) -> Option<Distance> {
        let samples: Vec<Sample> = times.par_iter().map(|&time| self.sample(clips, time)).collect();
        let of_joint = |measure: fn(&Sample) -> Option<(f32, usize)>| {
            let found =
                samples.iter().filter_map(|sample| measure(sample).map(|(metres, pair)| (metres, (sample.time, pair))));
            let (metres, (time, pair)) = first_largest(found)?;
            Some(self.distance(clips, metres, time, 0, self.joints.pairs[pair].nodes[0]))
        };
        let on_skin = samples.iter().filter_map(|sample| sample.skin.map(|skin| (skin.0, (sample.time, skin))));
        let of_skin = first_largest(on_skin).map(|(_, (time, (metres, side, vertex)))| {
            let (vertex, joint) = locate(self.models[side], side, vertex);
            Distance {
                vertex: Some(vertex).filter(|_| metres > self.tolerance),
                ..self.distance(clips, metres, time, side, joint)
            }
        });
        let largest = |distances: [Option<Distance>; 2]| {
            first_largest(distances.into_iter().flatten().map(|distance| (distance.metres, distance)))
                .map(|(_, distance)| distance)
        };
        let furthest = largest([of_joint(|sample| sample.position), of_skin]);
        if furthest.as_ref().is_some_and(|furthest| furthest.metres > self.tolerance) {
            return furthest;
        }
        // A joint that turns with no joint or skin beyond it would otherwise go unseen.
        let turn = of_joint(|sample| sample.turn).filter(|turn| turn.metres > self.tolerance);
        largest([furthest, turn])
    }

    fn sample(&self, clips: Option<[usize; 2]>, time: f32) -> Sample {
        let posers = pose(self.models, clips, time);
        let worlds = posers.each_ref().map(Poser::world);
        let pairs = || self.joints.pairs.iter().zip(0..);
        Sample {
            time,
            position: first_largest(pairs().map(|(pair, index)| (pair.distance(worlds), index))),
            turn: first_largest(pairs().map(|(pair, index)| (self.joints.turn_distance(pair, worlds), index))),
            skin: self.vertices.as_ref().map(|pairs| pairs.furthest(&positions(&self.deformers, &posers))),
        }
    }

    /// `node` is of the model `side`.
    fn distance(&self, clips: Option<[usize; 2]>, metres: f32, time: f32, side: usize, node: NodeId) -> Distance {
        let a = self.models[0];
        let in_first = match side {
            0 => Some(node),
            _ => a.skeleton().nodes().find(|own| self.joints.partners[own.index()] == Some(node)),
        };
        let joint = in_first.map_or_else(|| joint_label(self.models[side], node), |node| joint_label(a, node));

        let posers = pose(self.models, clips, time);
        let worlds = posers.each_ref().map(Poser::world);
        let difference = |pair: &JointPair| pair.distance(worlds).max(self.joints.turn_distance(pair, worlds));
        // A turn high up the chain moves its end many times further than it moves a point beside the joint.
        let least = (0.02 * metres).max(0.1 * self.tolerance);
        let ancestors = in_first.into_iter().flat_map(|node| a.skeleton().ancestors(node));
        let pair_of = |node| self.joints.pairs.binary_search_by_key(&node, |pair| pair.nodes[0]).ok();
        let differing = ancestors.filter_map(pair_of).filter(|&pair| difference(&self.joints.pairs[pair]) > least);
        let origin = differing.last().filter(|_| metres > self.tolerance);
        let origin = origin.map(|pair| self.joints.pairs[pair].nodes[0]);
        let (node, origin) = (origin.or(in_first), origin.map(|origin| joint_label(a, origin)));
        Distance { metres, time, joint, node, origin, vertex: None }
    }
}

fn pose(models: [&Model; 2], clips: Option<[usize; 2]>, time: f32) -> [Poser; 2] {
    [0, 1].map(|side| {
        let player = clips.map_or(Player::REST, |clips| Player::once_at(clips[side], time.into()));
        let mut poser = Poser::default();
        poser.play(models[side], &player, Affine3A::IDENTITY);
        poser
    })
}

fn positions(deformers: &[Deformer; 2], posers: &[Poser; 2]) -> Positions {
    [0, 1].map(|side| deformers[side].deformed(posers[side].palette()).iter().map(|vertex| vertex.position).collect())
}

/// The mesh of a vertex that is counted through all meshes, and the node that moves it most.
fn locate(model: &Model, side: usize, mut index: usize) -> (MeshVertex, NodeId) {
    let mut meshes = model.meshes();
    while index >= meshes[0].vertices.len() {
        index -= meshes[0].vertices.len();
        meshes = &meshes[1..];
    }
    let slot = &model.slots()[meshes[0].vertices.influences.of(index)[0].joint as usize];
    (MeshVertex { model: side, mesh: meshes[0].name.clone(), index }, model.joint_of(slot))
}

/// Of those that are as large but for rounding, the first. A distance that is not a number is the largest.
fn first_largest<T>(items: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    let items = items.map(|(metres, item)| (if metres.is_finite() { metres } else { f32::MAX }, item));
    items.reduce(|largest, item| if item.0 > largest.0 * 1.0001 { item } else { largest })
}
