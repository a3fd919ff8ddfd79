//! Splits the vertices that each joint moves into islands: the parts that hang together on the surface.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::body::Body;
use crate::animation::NodeId;
use crate::model::Model;

/// A lighter weight joins nothing, since automatic weights leave traces everywhere.
const MIN_WEIGHT: f32 = 0.01;
/// In body sizes. Vertices this near together are one point of the surface, split at a seam.
const WELD_DISTANCE: f32 = 1e-5;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub mesh: usize,
    pub index: usize,
}

impl Vertex {
    /// Its joints with their weights, heaviest first.
    pub fn weights(self, model: &Model) -> impl Iterator<Item = (NodeId, f32)> {
        let influences = model.meshes()[self.mesh].vertices.influences.of(self.index).iter();
        influences.map(|influence| (model.joint_of(&model.slots()[influence.joint as usize]), influence.weight))
    }

    pub fn rest_position(self, body: &Body) -> Vec3 {
        body.rest_vertices[self.mesh][self.index]
    }
}

pub(super) struct Island {
    pub joint: NodeId,
    /// With the joint's weight on each.
    pub vertices: Vec<(Vertex, f32)>,
    /// The vertices next to it, which the joint does not move.
    pub rim: Vec<Vertex>,
}

/// Of the skinned meshes, in the order of their joints.
pub(super) fn islands(body: &Body) -> Vec<Island> {
    let (vertices, neighbours) = surface(body);
    let mut weights: BTreeMap<NodeId, BTreeMap<usize, f32>> = BTreeMap::new();
    for (id, vertex) in vertices.iter().enumerate() {
        for (joint, weight) in vertex.weights(body.model).filter(|&(_, weight)| weight >= MIN_WEIGHT) {
            weights.entry(joint).or_default().insert(id, weight);
        }
    }
    let mut islands = Vec::new();
    let mut reached_by = vec![None; vertices.len()];
    for (joint, mut unvisited) in weights {
        while let Some(seed) = unvisited.pop_first() {
            let mut island = Island { joint, vertices: Vec::new(), rim: Vec::new() };
            reached_by[seed.0] = Some(joint);
            let mut waiting = vec![seed];
            while let Some((id, weight)) = waiting.pop() {
                island.vertices.push((vertices[id], weight));
                for &next in &neighbours[id] {
                    if let Some(entry) = unvisited.remove_entry(&next) {
                        reached_by[next] = Some(joint);
                        waiting.push(entry);
                    } else if reached_by[next] != Some(joint) {
                        island.rim.push(vertices[next]);
                    }
                }
            }
            islands.push(island);
        }
    }
    islands
}

/// The vertices of the skinned meshes, and for each those that share an edge or a position with it.
fn surface(body: &Body) -> (Vec<Vertex>, Vec<Vec<usize>>) {
    let (mut vertices, mut neighbours) = (Vec::new(), Vec::<Vec<usize>>::new());
    let mut first_at = HashMap::new();
    for (mesh_index, mesh) in body.model.meshes().iter().enumerate().filter(|(_, mesh)| mesh.joint_count > 0) {
        let base = vertices.len();
        vertices.extend((0..mesh.vertices.len()).map(|index| Vertex { mesh: mesh_index, index }));
        neighbours.resize(vertices.len(), Vec::new());
        let mut edges = Vec::new();
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| base + index as usize);
            edges.extend([(a, b), (b, c), (c, a)]);
        }
        for (id, position) in (base..).zip(&body.rest_vertices[mesh_index]) {
            let cell = (position / (WELD_DISTANCE * body.size)).round().as_ivec3();
            edges.push((id, *first_at.entry(cell).or_insert(id)));
        }
        for (a, b) in edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
    }
    (vertices, neighbours)
}
